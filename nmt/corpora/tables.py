"""The table of text that every corpus format is read into."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

Cells = list[str] | str  # This is a row's cells, or the reason why a line gave no row.

SAMPLE = 500


@dataclass(frozen=True)
class Table:
    """A corpus as rows of cells. Each call of `rows` starts again from the top.

    A format that names its own columns provides `labels`. In any other format, one of the rows may
    be a header. `separator` is the character between the cells of a text file.
    """

    name: str
    rows: Callable[[], Iterator[Cells]]
    labels: tuple[str, ...] = ()
    separator: str = ""
    encodings: tuple[str, ...] = ()

    @cached_property
    def sample(self) -> dict[int, list[str]]:
        """The first rows that hold any text, by their row number, counted from 1."""
        numbered = enumerate(self.rows(), 1)
        filled = ((n, row) for n, row in numbered if isinstance(row, list) and any(row))
        return dict(islice(filled, SAMPLE))


def as_text(value: object) -> str:
    """Return a cell's value as the user would have typed it, so 15.0 becomes "15"."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()
