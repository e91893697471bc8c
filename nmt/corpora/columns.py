"""Decides which two columns of a table are the source and the target."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from nmt.corpora.header import find_header
from nmt.corpora.labels import Meaning, meaning
from nmt.corpora.tables import Table
from nmt.errors import NazarError

_NUMBER = regex.compile(r"[\d.,:/ -]+$")
_CREDIT = regex.compile(r"CC.BY.*|.*Attribution: .*")
_MOST_LISTED = 12


class UnclearColumnsError(NazarError):
    """More than two columns could be the source and the target."""


@dataclass(frozen=True)
class Columns:
    """A table's columns. `header` is the number of the row that names them, or 0 if none does.

    A column without a name has "" in `labels`. `body` is a sample of the rows below the header.
    """

    name: str
    header: int
    labels: list[str]
    body: list[list[str]]

    @classmethod
    def of(cls, table: Table, header: int | None, wanted: Sequence[str] = ()) -> "Columns":
        """Read a table's columns. If `header` is None, the header row is detected."""
        if table.labels:
            return cls(table.name, 0, list(table.labels), list(table.sample.values()))
        header = find_header(table, wanted) if header is None else header
        if header and header not in table.sample:
            raise NazarError(f"Row {header} of {table.name} is not a row of names at its start.")
        names = table.sample.get(header, [])
        rows = [row for number, row in table.sample.items() if number > header and row[1:]]
        if not (rows or names):
            raise NazarError(f"No row at the start of {table.name} has two columns.")
        widths = Counter(map(len, rows))
        width = min(widths, key=lambda each: (-widths[each], each), default=0)
        # Sentences contain commas, so in a CSV file a cell beyond the header is the rest of a
        # sentence.
        width = len(names) if names[1:] and table.separator == "," else max(width, len(names))
        body = [_padded(row, width) for row in [r for r in rows if len(r) <= width] or rows]
        return cls(table.name, header, _padded(names, width), body)

    def title(self, column: int) -> str:
        return self.labels[column] or f"column {column + 1}"

    def with_text(self) -> list[int]:
        """Return the columns that could be one side of the pair.

        Those are the ones with text or a name. Licence credits are left out, and so are numbers if
        two other columns remain.
        """
        found = [
            column
            for column, label in enumerate(self.labels)
            if any(is_text(row[column]) for row in self.body)
            or (label and not any(row[column] for row in self.body))
        ]
        numbers = list(filter(self._is_numbers, found))
        # Then the numbers are one side, unless their name says that they are ids.
        if len(found) - len(numbers) < 2:
            numbers = [c for c in numbers if self._meaning(c).role == "note"]
        return [column for column in found if column not in numbers]

    def pair(self, wanted: Sequence[str] = ()) -> tuple[int, int]:
        """Return the indices of the source and the target columns.

        `wanted` gives their names, or their numbers counted from 1.
        """
        if wanted:
            return self._named(wanted)
        text = self.with_text()
        if len(text) < 2:
            raise NazarError(f"{self.name} has fewer than two columns of text. {self._listed()}")
        meanings = {column: self._meaning(column) for column in text}

        def those(test: Callable[[Meaning], object]) -> list[int]:
            return [column for column in text if test(meanings[column])]

        sources, targets = those(lambda m: m.role == "source"), those(lambda m: m.role == "target")
        if len(sources) == len(targets) == 1:
            return sources[0], targets[0]
        no_notes = those(lambda m: m.role != "note")
        # Next to a column named after a language, "source" may mean where a sentence was found.
        named = those(lambda m: m.role in ("text", "target") or m.language)
        for chosen in (text, no_notes, [] if sources else named, self._before_remarks(no_notes)):
            if len(chosen) == 2:
                first, second = chosen
                backwards = first in targets or second in sources
                alike = meanings[first].role == meanings[second].role
                return (second, first) if backwards and not alike else (first, second)
        raise UnclearColumnsError(
            f"Choose which two columns of {self.name} are the source and the target. "
            + self._listed(),
            "--columns A,B with their names or numbers",
        )

    def _before_remarks(self, columns: list[int]) -> list[int]:
        """Return the first two columns, if they are mostly filled and the rest are mostly empty."""
        full = [c for c in columns if 2 * sum(bool(row[c]) for row in self.body) >= len(self.body)]
        return full if full == columns[:2] else []

    def _meaning(self, column: int) -> Meaning:
        return meaning(self.labels[column]) or Meaning("")

    def _is_numbers(self, column: int) -> bool:
        cells = [row[column] for row in self.body if row[column]]
        return 2 * sum(bool(_NUMBER.match(cell)) for cell in cells) > len(cells)

    def _named(self, wanted: Sequence[str]) -> tuple[int, int]:
        numbers = [str(column + 1) for column in range(len(self.labels))]
        labels = [label.lower() for label in self.labels]
        languages = [self._meaning(column).language for column in range(len(labels))]

        def find(name: str) -> int | None:
            lists = [numbers] if set(wanted) <= set(numbers) else [labels, numbers, languages]
            return next((each.index(name) for each in lists if each.count(name) == 1), None)

        found = [find(name.lower()) for name in wanted]
        if len(found) != 2 or found[0] is None or found[1] is None or found[0] == found[1]:
            raise NazarError(f"Choose two different columns of {self.name}. {self._listed()}")
        return found[0], found[1]

    def _listed(self) -> str:
        titles = [self.title(column)[:40] for column in range(len(self.labels))[:_MOST_LISTED]]
        more = " and more" if len(titles) < len(self.labels) else ""
        return f"It has: {', '.join(titles)}{more}."


def is_text(cell: str) -> bool:
    return bool(cell) and not _CREDIT.fullmatch(cell)


def _padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]
