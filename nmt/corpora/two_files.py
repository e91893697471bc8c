"""Reads corpora in two files: one for each language, or Cornell's lines and conversations."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

import regex

from nmt.corpora.delimited import find_separator, first_lines, follows_quoting, tab_rows
from nmt.corpora.files import TextFile
from nmt.corpora.records import parsed
from nmt.corpora.tables import Cells, Table
from nmt.errors import NazarError

_CORNELL = " +++$+++ "
_PART = regex.compile(r"(?<![a-z])(?:train(?:ing)?|test|dev|val(?:id(?:ation)?)?)(?![a-z])")
ONE_OR_TWO = "Give one such file, or two text files with one language each."


def read_parallel(source: TextFile, target: TextFile) -> Table:
    for file, other in ((source, target), (target, source)):
        if _has_columns(file, other):
            raise NazarError(f"{file.name} has columns of its own. {ONE_OR_TWO}")
    parts = [_PART.findall(file.name.lower()) for file in (source, target)]
    if all(parts) and parts[0] != parts[1]:
        raise NazarError(
            f"By their names, {source.name} and {target.name} are two parts of a corpus and not "
            "its two languages. Give the two languages of one part."
        )
    lengths = [
        max((n for n, line in enumerate(_sentences(file), 1) if line), default=0)
        for file in (source, target)
    ]
    if lengths[0] != lengths[1]:
        raise NazarError(
            f"{source.name} has {lengths[0]:,} lines and {target.name} has {lengths[1]:,}. "
            "Parallel files must match line for line."
        )
    return Table(
        f"{source.name} and {target.name}",
        lambda: map(list, zip_longest(_sentences(source), _sentences(target), fillvalue="")),
        encodings=(source.encoding, target.encoding),
    )


def _sentences(file: TextFile) -> Iterator[str]:
    """Yield a file's lines, unquoted: a spreadsheet quotes cells with commas even in one column."""
    if file.suffix in (".csv", ".tsv"):
        return (" ".join(row).strip() for row in tab_rows(file.lines(), follows_quoting(file)))
    return map(str.strip, file.lines())


def _has_columns(file: TextFile, other: TextFile) -> bool:
    lines = [line.strip() for line in first_lines(file)]
    if lines and all(isinstance(parsed(line), dict | list) for line in lines[:5]):
        return True
    separator = find_separator(lines)
    if separator is None:
        return False
    if separator == "\t":
        return 2 * sum("\t" in line for line in lines) > len(lines)
    # In a sentence, a comma has a space after it or stands inside a number.
    between_cells = regex.compile(rf"(?<!\d)[{separator}]\S|[{separator}][^\s\d]")
    if 2 * sum(bool(between_cells.search(line)) for line in lines) > len(lines):
        return file.suffix == ".csv" or find_separator(first_lines(other)) == separator
    return file.suffix == ".csv" and all(separator in line for line in lines)


def read_cornell(lines: TextFile, conversations: TextFile) -> Table:
    """Pair each line of a conversation with the next.

    The original's few stray bytes are replaced.
    """
    fields = (line.split(_CORNELL, 4) for line in lines.lines("replace"))
    said = {
        parts[0].strip(): regex.sub(r"</?[biuBIU]>", "", parts[4]).strip()
        for parts in fields
        if len(parts) == 5
    }

    def rows() -> Iterator[Cells]:
        for line in conversations.lines("replace"):
            turns = regex.findall(r"L\d+", line.split(_CORNELL)[-1])
            if len(turns) < 2:
                yield "not a conversation" if line.strip() else "empty"
            for first, second in pairwise(turns):
                yield [said.get(first, ""), said.get(second, "")]

    return Table(lines.name, rows, ("prompt", "reply"))
