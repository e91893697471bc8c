"""Reads delimited text: TSV, CSV, Tatoeba's exports, and what spreadsheets make of them."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

import regex

from nmt.corpora.files import TextFile
from nmt.corpora.tables import SAMPLE, Table
from nmt.errors import NazarError

_SEPARATORS = "\t;,|"
# A quoted cell may hold TABs or line breaks. If it seems to hold both, its quotation marks are
# really those of a speech that runs over several rows.
_CELL = r'(?: *"(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)" *|[^"\t\n]*+)'
_QUOTED_RECORD = regex.compile(rf"{_CELL}(?:\t{_CELL})*+\n?")
_OPEN_RECORD = regex.compile(rf'(?:{_CELL}\t)*+ *"(?:[^"\t]|"")*+')
_QUOTES_AS_WORDS = regex.compile(r'(?:^|\t)" [^"]* "(?:\t|$)')
_LINES_IN_A_CELL, _LINES_TO_JUDGE_BY = 20, 20_000


def read_delimited(file: TextFile) -> Table:
    sample = first_lines(file)
    if not sample:
        raise NazarError(f"{file.name} is empty.")
    if not (separator := find_separator(sample)):
        raise NazarError(
            f"{file.name} has no two columns separated by TABs, commas or semicolons. If it holds "
            "one language, give the other language's file with it."
        )
    quoted = separator == "\t" and follows_quoting(file)

    def rows() -> Iterator[list[str]]:
        if separator == "\t":
            return tab_rows(file.lines(), quoted)
        return _csv_rows(file, separator)

    return Table(file.name, rows, separator=separator, encodings=(file.encoding,))


def first_lines(file: TextFile) -> list[str]:
    return list(islice(filter(str.strip, file.lines()), SAMPLE))


def find_separator(lines: list[str]) -> str | None:
    """Return the separator that cuts the most rows into the same number of cells.

    Return None unless it does so for at least half of the rows.
    """

    def agreeing(separator: str) -> tuple[int, int]:
        """Return how many rows have the most common number of cells, and the total of rows."""
        quote = None if separator == "\t" else '"'
        try:
            rows = list(csv.reader(lines, delimiter=separator, quotechar=quote))
        except csv.Error:  # A quotation mark is never closed.
            rows = [line.split(separator) for line in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0), len(rows)

    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    counts = {separator: agreeing(separator) for separator in _SEPARATORS}
    best = max(counts, key=lambda separator: counts[separator][0])
    return best if 2 * counts[best][0] >= max(counts[best][1], 1) else None


def follows_quoting(file: TextFile) -> bool:
    """Return whether the quotation marks in a TAB-separated file enclose cells.

    They do if a spreadsheet saved it, but in Tatoeba's files they are part of the text. The rows
    with quotation marks vote, so that one odd row does not change how the others are read.
    """
    records = _records(islice(file.lines(), _LINES_TO_JUDGE_BY))
    votes = Counter(is_quoted(record) for record in records if '"' in record)
    return votes[True] >= votes[False]


def is_quoted(record: str) -> bool:
    """Return whether a record's quotation marks enclose cells. In `" I know "` they are text."""
    return bool(_QUOTED_RECORD.fullmatch(record)) and not _QUOTES_AS_WORDS.search(record)


def tab_rows(lines: Iterable[str], quoted: bool) -> Iterator[list[str]]:
    for record in _records(lines) if quoted else lines:
        if quoted and '"' in record and _can_be_unquoted(record):
            cells = next(csv.reader([record], delimiter="\t", skipinitialspace=True))
        else:
            cells = record.split("\t")
        yield [cell.strip() for cell in cells]


def _can_be_unquoted(record: str) -> bool:
    return len(record) < csv.field_size_limit() and bool(_QUOTED_RECORD.fullmatch(record))


def _records(lines: Iterable[str]) -> Iterator[str]:
    """Yield each record: one line, or several lines that a quoted cell holds together."""
    rest, ahead = iter(lines), deque[str]()
    while line := ahead.popleft() if ahead else next(rest, ""):
        if '"' in line and _OPEN_RECORD.fullmatch(line):
            ahead.extend(islice(rest, _LINES_IN_A_CELL - len(ahead)))
            record, taken = line, 0
            while taken < len(ahead) and _OPEN_RECORD.fullmatch(record):
                record, taken = record + ahead[taken], taken + 1
            if _can_be_unquoted(record):
                line = "".join([line, *(ahead.popleft() for _ in range(taken))])
        yield line


def _csv_rows(file: TextFile, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(file.lines(), delimiter=separator, skipinitialspace=True, strict=True)
    first_line = 1
    try:
        for row in reader:
            yield [cell.strip() for cell in row]
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise NazarError(
            f"Line {first_line} of {file.name} has a quotation mark out of place. Put the whole "
            "cell in quotes and double the ones inside it, or separate cells with TABs."
        ) from error
