"""The table of text that every format is read as."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

Cells = list[str] | str  # a row, or the reason why a line gave none

SAMPLE = 500


@dataclass(frozen=True)
class Table:
    """`rows` starts from the top each time that it is called.

    A format that names its columns itself gives `labels`. In any other, a row may be a header.
    `separator` is what stands between the cells of a text file.
    """

    name: str
    rows: Callable[[], Iterator[Cells]]
    labels: tuple[str, ...] = ()
    separator: str = ""
    encodings: tuple[str, ...] = ()

    @cached_property
    def sample(self) -> dict[int, list[str]]:
        """The first rows that hold any text, by their number from 1."""
        numbered = enumerate(self.rows(), 1)
        filled = ((n, row) for n, row in numbered if isinstance(row, list) and any(row))
        return dict(islice(filled, SAMPLE))


def as_text(value: object) -> str:
    """A typed cell as a person would have written it: 15, and not 15.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()
