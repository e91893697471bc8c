"""An output in the making, which remembers how each of its tokens was chosen."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nmt.backends.litert.engine import Arrays
from nmt.text.tokens import END, START

Offer = tuple[int, float]  # a token, and its probability

_LEAST = float(np.finfo(np.float32).tiny)


def log(chance: float) -> float:
    return math.log(chance or _LEAST)


@dataclass(slots=True, eq=False)
class Hypothesis:
    """`ids` are those of the one `before` and one more. That token had this `chance` in `row` of a
    step, whose `maps` also hold its likeliest tokens. `score` is the log probability of all."""

    row: int
    before: "Hypothesis | None" = None
    ids: tuple[int, ...] = ()
    chance: float = 0.0
    score: float = 0.0
    done: bool = False
    maps: Arrays = field(default_factory=dict)

    @property
    def last(self) -> int:
        return self.ids[-1] if self.ids else START

    @property
    def was_ending(self) -> bool:
        """Whether the end marker was the likeliest token in place of the last one."""
        return bool(self.ids) and self.maps["map.top_ids"][self.row, 0, 0] == END

    def path(self) -> list["Hypothesis"]:
        """The hypothesis after each token, from the first."""
        found, now = [], self
        while now.before:
            found.append(now)
            now = now.before
        return found[::-1]


def stacked(path: list[Hypothesis], name: str) -> NDArray[np.float32] | None:
    """The steps' maps of that name as one, [..., token, key], if the network has them."""
    if (name := f"map.{name}") not in path[0].maps:
        return None
    rows: list[Any] = [each.maps[name][each.row] for each in path]
    if name != "map.decoder":
        return np.concatenate(rows, -2)
    whole = np.zeros((*rows[0].shape[:2], len(path), len(path)), np.float32)
    for place, row in enumerate(rows):
        whole[:, :, place, :place] = row[:, :, 0, :place]
        whole[:, :, place, place] = row[:, :, 0, -1]
    return whole
