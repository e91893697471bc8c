"""Spreadsheets: Excel's and LibreOffice's own files."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from nmt.corpora.files import TextFile
from nmt.corpora.tables import Table, as_text
from nmt.errors import NazarError
from nmt.limits import MAX_CELLS

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_workbook(file: TextFile, name: str) -> Table:
    """The sheet of that `name`, which may be left out if only one could hold pairs."""
    found = sheets(file)
    if not found:
        raise NazarError(f"No sheet of {file.name} has two columns.")
    chosen = [sheet for sheet in found if name.lower() in ("", sheet.name.lower())]
    if len(chosen) != 1:
        listed = ", ".join(sheet.name for sheet in found)
        raise NazarError(f"Choose one sheet of {file.name}. It has: {listed}.", "--sheet NAME")
    (sheet,) = chosen
    if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
        raise NazarError(
            f"The sheet {sheet.name} spans more than the limit of {MAX_CELLS:,} cells. Copy the "
            "two columns to a new workbook."
        )
    with _reading(file):
        values = sheet.to_python(skip_empty_area=False)  # so that rows keep their numbers
    return Table(file.name, lambda: (list(map(as_text, row)) for row in values))


def sheets(file: TextFile) -> list["CalamineSheet"]:
    """Those that a person can see, and that have two columns or more."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    file.check_whole(unpacked_size(file))
    with _reading(file), load_workbook(io.BytesIO(file.whole())) as book:
        shown = (
            book.get_sheet_by_name(about.name, load_merged_cells=False)
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
        )
        return [sheet for sheet in shown if sheet.width > 1]


def unpacked_size(file: TextFile) -> int:
    """Every kind of workbook but the old .xls is a zip."""
    data = file.whole()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        return len(data)


@contextmanager
def _reading(file: TextFile) -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except CalamineError as error:
        raise NazarError(f"Cannot read {file.name} as a workbook: {error}.") from error
