"""Reads a corpus in any format as a stream of sentence pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from nmt.corpora.columns import Columns, is_text
from nmt.corpora.damage import check_undamaged, damage
from nmt.corpora.formats import read_table
from nmt.corpora.generated import TASKS, generate
from nmt.corpora.tables import Table
from nmt.limits import MAX_CHARACTERS

Pair = tuple[str, str]

HEADER, ONE_SIDE = "a title or a header", "one side is missing"
SPILT = "more columns than the other rows"


class Row(NamedTuple):
    """One row of a file. If it gives no pair, `fault` says why."""

    source: str = ""
    target: str = ""
    fault: str = ""


class Corpus(msgspec.Struct, frozen=True):
    """Where a corpus is and how to read it. `paths` are one or two files, or a generated task.

    `columns` picks the source and the target, and `sheet` picks a workbook's sheet. `header` is the
    number of the row that names the columns. It is 0 if there is none, and None to detect it.
    """

    paths: tuple[str, ...]
    swap: bool = False
    columns: tuple[str, ...] = ()
    header: int | None = None
    sheet: str = ""

    @classmethod
    def of(
        cls,
        paths: Sequence[str],
        swap: bool,
        columns: str,
        header: int | None = None,
        sheet: str = "",
    ) -> "Corpus":
        """Make a `Corpus` from `columns` as a user types them: "1,2" or "Arabic, English"."""
        named = tuple(filter(None, map(str.strip, columns.split(","))))
        return cls(tuple(paths), swap, named, header, sheet)

    @property
    def generated(self) -> bool:
        return len(self.paths) == 1 and self.paths[0] in TASKS

    def open(self) -> "OpenCorpus":
        if self.generated:
            (task,) = self.paths
            return OpenCorpus(
                self, Table(task, lambda: map(list, generate(task)), ("input", "output"))
            )
        return OpenCorpus(self, read_table(self.paths, self.columns, self.sheet))

    def pairs(self, dropped: Counter[str] | None = None) -> Iterator[Pair]:
        """Yield every usable pair, with single spaces. `dropped` counts other lines by reason."""
        yield from self.open().pairs(dropped)


class OpenCorpus:
    """An opened corpus, whose header and two columns have been chosen."""

    def __init__(self, corpus: Corpus, table: Table) -> None:
        self.table, self._generated = table, corpus.generated
        self.columns = Columns.of(table, corpus.header, corpus.columns)
        source, target = self.columns.pair(corpus.columns)
        self.source, self.target = (target, source) if corpus.swap else (source, target)
        sample = [(row[source], row[target]) for row in self.columns.body]
        check_undamaged([pair for pair in sample if all(pair)], table.name)

    def notes(self) -> list[str]:
        """Return what was inferred about the file, for the user to check."""
        columns = self.columns
        legacy = {name for name in self.table.encodings if not name.lower().startswith("utf")}
        notes = [f"The text is read as {name}." for name in sorted(legacy)]
        if columns.header:
            notes.append(f"Row {columns.header} is the header.")
        if (any(columns.labels) and not self._generated) or len(columns.with_text()) > 2:
            source, target = map(columns.title, (self.source, self.target))
            notes.append(f"The source is '{source}' and the target is '{target}'.")
        return notes

    def rows(self) -> Iterator[Row]:
        """Yield a `Row` for each row of the file, in order."""
        columns, source, target = self.columns, self.source, self.target
        width, expected = len(columns.labels), {source, target, *columns.with_text()}
        names = self.table.sample.get(columns.header)
        for number, cells in enumerate(self.table.rows(), 1):
            if isinstance(cells, str):
                yield Row(fault=cells)
            elif not any(cells):
                yield Row(fault="empty")
            elif number <= columns.header or cells == names:
                # Files that were joined together repeat their header.
                yield Row(fault=HEADER)
            elif len(cells) <= max(source, target):
                yield Row(fault=ONE_SIDE)
            else:
                others = (cell for i, cell in enumerate(cells) if i not in expected)
                spilt = len(cells) > width and any(map(is_text, others))
                yield Row(cells[source], cells[target], SPILT if spilt else "")

    def pairs(self, dropped: Counter[str] | None = None) -> Iterator[Pair]:
        dropped = Counter() if dropped is None else dropped
        for row in self.rows():
            source, target = _tidied(row.source), _tidied(row.target)
            if reason := row.fault or _unusable(source, target):
                dropped[reason] += 1
            else:
                yield source, target


def _tidied(side: str) -> str:
    return " ".join(side.replace("\ufeff", "").replace("\0", "").split())


def _unusable(source: str, target: str) -> str | None:
    if not (source and target):
        return ONE_SIDE if source or target else "empty"
    if max(len(source), len(target)) > MAX_CHARACTERS:
        return f"over {MAX_CHARACTERS:,} characters"
    return damage((source, target))
