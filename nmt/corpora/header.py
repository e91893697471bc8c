"""Finds the row of a table that names its columns, if there is one."""

from collections import Counter
from collections.abc import Sequence

import regex

from nmt.corpora.labels import meaning
from nmt.corpora.tables import Table
from nmt.errors import NazarError
from nmt.text.scripts import word_counts

_LOOKED_AT, _COMPARED = 8, 50
_SENTENCE_END = regex.compile(r"[.!?؟।]\W*$")


def find_header(table: Table, wanted: Sequence[str]) -> int:
    """Return the header's row number, counted from 1, or 0 if there is none.

    Titles may stand above a header, but sentence pairs may not.
    """
    wide = [(number, row) for number, row in table.sample.items() if sum(map(bool, row)) > 1]
    for place, (number, row) in enumerate(wide[:_LOOKED_AT]):
        if not _names_columns(row, wanted):
            continue
        above = [row for _, row in wide[:place]]
        below = [row for _, row in wide[place + 1 :][:_COMPARED]]
        if above and all(_is_written_like(each, below) for each in above):
            raise NazarError(
                f"Row {number} of {table.name} looks like a header, but the rows above it look "
                "like pairs. Say which row is the header, or that there is none.",
                f"--header {number} or --header 0",
            )
        return number
    if wide and _stands_out(wide[0][1], [row for _, row in wide[1:][:_COMPARED]]):
        return wide[0][0]
    return 0


def _names_columns(row: list[str], wanted: Sequence[str]) -> bool:
    """Return whether a row names two different things, as a header does.

    "Arabic" beside "العربية" is one thing and its translation, so it is a sentence pair.
    """
    cells = [cell.lower() for cell in row]
    if wanted and all(name.lower() in cells and not name.isdigit() for name in wanted):
        return True
    beside_english = bool({"en", "eng"} & set(cells))
    meanings = set(filter(None, (meaning(cell, beside_english) for cell in cells)))
    # Without a language's name, "score" and "الهدف" may be just a pair of words.
    if not any(each.language for each in meanings):
        meanings = {each for each in meanings if each.role != "note"}
    return len(meanings) > 1


def _stands_out(first: list[str], rest: list[list[str]]) -> bool:
    """Return whether a first row of unknown words differs from the rest as only a header would."""
    filled = [cell for cell in first if cell]
    if first[0].lower() == "id" and len(first) > 2:
        return True
    if len(rest) < 3 or len(set(filled)) < len(filled):
        return False
    # This is how pandas numbers its columns.
    if filled == [str(number) for number in range(len(filled))]:
        return not any(cell.isdigit() for row in rest for cell in row[-2:])
    if any(_SENTENCE_END.search(c.lower().removesuffix("no.")) or c.count(" ") > 4 for c in filled):
        return False
    for column, cell in enumerate(first):
        if _script(cell) and _usual_script(rest, column) not in (None, _script(cell)):
            return True
    sentences = sum(any(map(_SENTENCE_END.search, row)) for row in rest)
    return any(map(meaning, filled)) and sentences >= 0.9 * len(rest)


def _is_written_like(row: list[str], rest: list[list[str]]) -> bool:
    return all(
        _usual_script(rest, column) in (None, _script(cell)) and not cell.endswith(":")
        for column, cell in enumerate(row)
    )


def _usual_script(rows: list[list[str]], column: int) -> str | None:
    """Return the script of at least nine in ten of a column's cells, if there is one."""
    scripts = Counter(_script(row[column]) for row in rows if row[column:] and row[column])
    if 2 * scripts.total() < len(rows):
        return None
    return next((name for name, count in scripts.items() if count >= 0.9 * scripts.total()), None)


def _script(cell: str) -> str:
    """Return a cell's script, or "" if it has no letters.

    Latin words appear in every language, so any other script takes priority.
    """
    counts = word_counts(cell)
    if regex.search(r"[^\P{L}\p{Latin}]", cell):
        return next((code for code in ("ar", "hi") if counts[code]), "other")
    return "en" if counts["en"] else ""
