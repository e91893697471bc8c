"""An output in the making, which remembers how each of its tokens was chosen."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nmt.backends.base import Arrays

Candidate = tuple[int, float]  # a token that could come next, and its probability

_SMALLEST = float(np.finfo(np.float32).tiny)


def log(probability: float) -> float:
    return math.log(probability or _SMALLEST)


@dataclass(slots=True, eq=False)
class Hypothesis:
    """`ids` are the parent hypothesis's token ids, plus this step's `token`.

    The token had this `probability` in this `row` of the step, and `captured` holds all that step's
    tensors. `score` is the log probability of all the ids. The first hypothesis has no parent and
    no ids, and its token is the one that the decoder reads first.
    """

    row: int
    token: int
    parent: "Hypothesis | None" = None
    ids: tuple[int, ...] = ()
    probability: float = 0.0
    score: float = 0.0
    done: bool = False
    captured: Arrays = field(default_factory=dict)

    @property
    def likeliest_token(self) -> int | None:
        """The token that the model liked best in place of the last one."""
        return int(self.captured["top_ids"][self.row, 0, 0]) if self.ids else None

    def path(self) -> list["Hypothesis"]:
        """The hypothesis after each token, from the first."""
        found, now = [], self
        while now.parent:
            found.append(now)
            now = now.parent
        return found[::-1]


def stacked(path: list[Hypothesis], name: str) -> NDArray[Any] | None:
    """The steps' tensors of that name as one, [..., token, key], if the network captures it."""
    if name not in path[0].captured:
        return None
    rows: list[Any] = [each.captured[name][each.row] for each in path]
    if name != "decoder":
        return np.concatenate(rows, -2)
    # A step's self-attention has a column for each slot of the KV cache, and then its own.
    whole = np.zeros((*rows[0].shape[:2], len(path), len(path)), np.float32)
    for place, row in enumerate(rows):
        whole[:, :, place, :place] = row[:, :, 0, :place]
        whole[:, :, place, place] = row[:, :, 0, -1]
    return whole
