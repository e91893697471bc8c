"""Chooses the reader for a corpus's files."""

from collections.abc import Sequence

from nmt.corpora import workbooks
from nmt.corpora.delimited import read_delimited
from nmt.corpora.files import TextFile, text_files
from nmt.corpora.records import JSON_LINES, parquet_batches, read_json, read_parquet
from nmt.corpora.tables import Table
from nmt.corpora.tmx import read_tmx
from nmt.corpora.two_files import ONE_OR_TWO, read_cornell, read_parallel
from nmt.corpora.workbooks import WORKBOOKS, read_workbook
from nmt.errors import NazarError

_JSON, _TMX, _PARQUET = (".json", *JSON_LINES), (".tmx", ".xml"), (".parquet",)


def read_table(paths: Sequence[str], columns: Sequence[str] = (), sheet: str = "") -> Table:
    files = text_files(paths)
    named = {file.name.lower(): file for file in files}
    if "movie_lines.txt" in named or "movie_conversations.txt" in named:
        if not ("movie_lines.txt" in named and "movie_conversations.txt" in named):
            raise NazarError("Give movie_lines.txt and movie_conversations.txt together.")
        return read_cornell(named["movie_lines.txt"], named["movie_conversations.txt"])
    if len(files) == 2:
        for file in files:
            if file.suffix in (*_JSON, *_TMX, *_PARQUET, *WORKBOOKS):
                raise NazarError(f"{file.name} has columns of its own. {ONE_OR_TWO}")
        return read_parallel(*files)
    if len(files) != 1:
        names = ", ".join(file.name for file in files[:8]) or "no data file"
        raise NazarError(f"A corpus is one file, or two parallel files. Found: {names}.")
    (file,) = files
    if file.suffix in WORKBOOKS:
        return read_workbook(file, sheet)
    if file.suffix in _TMX:
        return read_tmx(file, columns)
    if file.suffix in _PARQUET:
        return read_parquet(file)
    return read_json(file) if file.suffix in _JSON else read_delimited(file)


def sheet_names(paths: Sequence[str]) -> list[str]:
    files = text_files(paths)
    if len(files) != 1 or files[0].suffix not in WORKBOOKS:
        return []
    return [sheet.name for sheet in workbooks.sheets(files[0])]


def unpacks_to_more(paths: Sequence[str], limit: int) -> bool:
    """Return whether the files unpack to over `limit` bytes, without unpacking more than that."""
    for file in text_files(paths):
        limit -= _size(file, limit)
        if limit < 0:
            return True
    return False


def _size(file: TextFile, enough: int) -> int:
    with file.opened() as stream:
        size = len(stream.read(enough + 1))
    if size <= enough and file.suffix in WORKBOOKS:
        return workbooks.unpacked_size(file)
    if size <= enough and file.suffix in _PARQUET:
        size = 0
        for batch in parquet_batches(file):
            if (size := size + batch.nbytes) > enough:
                break
    return size
