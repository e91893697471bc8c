"""Pairs from delimited text: TSV, CSV, Tatoeba's exports, and what spreadsheets make of them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import regex

from nmt.corpora.columns import is_header, two_columns
from nmt.corpora.files import TextFile
from nmt.errors import NazarError

Row = tuple[str, str] | str  # a pair, or the reason why a line gave none

SAMPLE = 500
_DELIMITERS = "\t;,|"
_CELL = r'(?:"(?:[^"\t]|"")*+"|[^"\t\n]*+)'
_QUOTED_RECORD = regex.compile(rf"{_CELL}(?:\t{_CELL})*+\n?")
_NOT_TEXT = regex.compile(r"\s*(?:\d+|CC.BY.*|.*Attribution.*|)\s*")


def read_table(file: TextFile, columns: Sequence[str]) -> Iterator[Row]:
    delimiter = _delimiter(file)
    quoted = delimiter != "\t" or _follows_quoting(file)

    def rows() -> Iterator[list[str]]:
        return _cells(file.lines(), delimiter, quoted, file.name)

    first, names, (source, target), width = _layout(
        list(islice(rows(), SAMPLE)), columns, file.name
    )
    for number, row in enumerate(rows()):
        if not row:
            yield "empty"
        elif number < first or row == names:
            yield "a title or a header"
        elif len(row) <= max(source, target):
            yield "one side is missing"
        elif not all(_NOT_TEXT.fullmatch(cell) for cell in row[width:]) and delimiter != "\t":
            yield "more columns than the other rows"
        else:
            yield row[source], row[target]


def _cells(lines: Iterable[str], delimiter: str, quoted: bool, name: str) -> Iterator[list[str]]:
    """Each row, without the empty cells that a spreadsheet pads it with."""
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=bool(name),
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

    def agreeing(delimiter: str) -> int:
        rows = _cells(sample, delimiter, delimiter != "\t", "")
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


def _layout(
    sample: list[list[str]], columns: Sequence[str], name: str
) -> tuple[int, list[str] | None, tuple[int, int], int]:
    """The first row of data, the header if there is one, the two columns, and the row width."""
    widths = Counter(len(row) for row in sample if len(row) > 1)
    if not widths:
        raise NazarError(f"No row at the start of {name} has two columns.")
    width = widths.most_common(1)[0][0]
    wide = [number for number, row in enumerate(sample) if len(row) > 1]
    header = next((n for n in wide[:5] if is_header(sample[n], columns, first=n == wide[0])), None)
    first = wide[0] if header is None else header + 1
    names = None if header is None else sample[header]
    width = max(width, len(names or []))
    body = [row for row in sample[first:] if len(row) > 1]
    text = [
        column
        for column in range(width)
        if 2 * sum(len(r) > column and not _NOT_TEXT.fullmatch(r[column]) for r in body) > len(body)
    ]
    labels = names or [str(column + 1) for column in range(width)]
    return first, names, two_columns(labels, [0, 1] if width == 2 else text, columns, name), width
