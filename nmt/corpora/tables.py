"""Pairs from delimited text: TSV, CSV, Tatoeba's exports, and what spreadsheets make of them."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import regex

from nmt.corpora.columns import is_header, two_columns
from nmt.corpora.files import TextFile
from nmt.errors import NazarError

Row = tuple[str, str] | str  # a pair, or the reason why a line gave none

SAMPLE = 500
_DELIMITERS = "\t;,|"
_CELL = r'(?:"(?:[^"\t]|"")*+"|[^"\t\n]*+)'
_QUOTED_RECORD = regex.compile(rf"{_CELL}(?:\t{_CELL})*+\n?")
_NUMBER = regex.compile(r"[\d.,-]+$")
_CREDIT = regex.compile(r"CC.BY.*|.*Attribution: .*")


class _Layout(NamedTuple):
    first: int  # the first row of data
    header: list[str] | None
    width: int
    text: list[int]  # the columns that hold sentences
    source: int
    target: int


def read_table(file: TextFile, columns: Sequence[str]) -> Iterator[Row]:
    delimiter = _delimiter(file)
    quoted = delimiter != "\t" or _follows_quoting(file)

    def rows() -> Iterator[list[str]]:
        return _cells(file.lines(), delimiter, quoted, file.name)

    layout = _layout(list(islice(rows(), SAMPLE)), columns, file.name)
    for number, row in enumerate(rows()):
        spilled = (cell for i, cell in enumerate(row) if i not in layout.text)
        if not row:
            yield "empty"
        elif number < layout.first or row == layout.header:
            yield "a title or a header"
        elif len(row) <= max(layout.source, layout.target):
            yield "one side is missing"
        elif len(row) > layout.width and any(map(_is_filled, spilled)):
            yield "more columns than the other rows"
        else:
            yield row[layout.source], row[layout.target]


def unquoted(cell: str) -> str:
    """A TAB-separated cell without a spreadsheet's quoting, if that moves none of its words."""
    inner = cell[1:-1].replace('""', '"')
    quoted = cell.startswith('"') and _QUOTED_RECORD.fullmatch(cell)
    return inner if quoted and len(inner.split()) == len(cell.split()) else cell


def _is_filled(cell: str) -> bool:
    return bool(cell) and not _CREDIT.fullmatch(cell)


def _cells(
    lines: Iterable[str], delimiter: str, quoted: bool, name: str, strict: bool = True
) -> Iterator[list[str]]:
    """Each row, without the empty cells that a spreadsheet pads it with."""
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            yield cells
    except csv.Error as error:
        raise NazarError(
            f"Line {reader.line_num} of {name} has a quotation mark out of place ({error}). Put "
            "the whole cell in quotes and double the ones inside it, or separate cells with TABs."
        ) from error


def _delimiter(file: TextFile) -> str:
    """The one that cuts the most rows into the same number of cells, two or more."""
    sample = [line for line in islice(file.lines(), SAMPLE) if line.strip()]

    if not sample:
        raise NazarError(f"{file.name} is empty.")

    def agreeing(delimiter: str) -> int:
        rows = _cells(sample, delimiter, delimiter != "\t", file.name, strict=False)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    if 2 * sum("\t" in line for line in sample) > len(sample):
        return "\t"
    best = max(_DELIMITERS, key=agreeing)
    filled = sum(bool(line.strip(_DELIMITERS + " \n")) for line in sample)
    if 2 * agreeing(best) < max(filled, 1):
        raise NazarError(
            f"{file.name} has no two columns separated by TABs, commas or semicolons. If it holds "
            "one language, give the other language's file with it."
        )
    return best


def _follows_quoting(file: TextFile) -> bool:
    """A spreadsheet quotes TAB-separated cells; in Tatoeba's files a quotation mark is text."""
    record = ""
    for line in file.lines():
        if record or '"' in line:
            record += line
            if record.count('"') % 2 and record.count("\n") < 20:
                continue
            if not _QUOTED_RECORD.fullmatch(record):
                return False
            record = ""
    return not record


def _layout(sample: list[list[str]], columns: Sequence[str], name: str) -> _Layout:
    widths = Counter(len(row) for row in sample if len(row) > 1)
    if not widths:
        raise NazarError(f"No row at the start of {name} has two columns.")
    wide = [number for number, row in enumerate(sample) if len(row) > 1]
    found = next((n for n in wide[:5] if is_header(sample[n], columns, first=n == wide[0])), None)
    first, header = (wide[0], None) if found is None else (found + 1, sample[found])
    width = max(widths.most_common(1)[0][0], len(header or []))
    body = [row + [""] * width for row in sample[first:] if len(row) > 1]

    def mostly(test: Callable[[str], object], column: int) -> bool:
        return 2 * sum(bool(test(row[column])) for row in body) >= len(body)

    text = [column for column in range(width) if mostly(_is_filled, column)]
    if len(text) > 2:  # then numbers are ids or scores, and not one side of the pair
        text = [column for column in text if not mostly(_NUMBER.match, column)]
    labels = header or [str(column + 1) for column in range(width)]
    return _Layout(first, header, width, text, *two_columns(labels, text, columns, name))
