"""The record of a search, from which any hypothesis can be read back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nmt.networks.backend import Arrays
from nmt.text.tokens import PAD

NEVER = -1e9

Place = tuple[int, int]  # a step and a row


@dataclass(frozen=True)
class Hypothesis:
    """One output for one source. `others` are [T, RUNNERS_UP + 1], the likeliest first."""

    ids: list[int]
    log_probabilities: NDArray[np.float32]
    others: NDArray[np.int32]
    other_log_probabilities: NDArray[np.float32]
    maps: Arrays


@dataclass(frozen=True)
class Log:
    """`found` is [step, row, ...]. Each sentence has `beam` rows, the best first."""

    found: Arrays
    beam: int
    source_lengths: list[int]

    def best(self, sentence: int) -> Hypothesis:
        return self.follow(int(self.found["steps"]) - 1, sentence * self.beam)

    def follow(self, last: int, row: int) -> Hypothesis:
        """The hypothesis that stood in `row` at step `last`."""
        found, sentence = self.found, row // self.beam
        rows = np.empty(last + 1, np.int32)
        for step in range(last, -1, -1):
            rows[step], row = row, found["parent"][step, row]
        steps = np.flatnonzero(found["id"][np.arange(last + 1), rows] != PAD)
        # A token is logged in its own row, and what was computed to choose it in its parent's.
        rows = rows[steps]
        parents = found["parent"][steps, rows]

        def path(name: str, keys: int) -> NDArray[Any]:
            return np.moveaxis(found[name][steps, parents, ..., :keys], 0, 2)

        length = self.source_lengths[sentence]
        sizes = {"cross": length, "decoder": len(steps)}
        maps = {name: path(name, keys) for name, keys in sizes.items() if name in found}
        if "encoder" in found:
            maps["encoder"] = found["encoder"][sentence, :, :, :length, :length].copy()
        if "summary" in found:
            maps["summary"] = found["summary"][sentence].copy()
        return Hypothesis(
            found["id"][steps, rows].tolist(),
            found["log_p"][steps, rows],
            found["others"][steps, parents],
            found["others_log_p"][steps, parents],
            maps,
        )

    def branches(self) -> Iterator[tuple[Place, Place | None]]:
        """Each token that entered the first sentence's beam, and the token before it."""
        found = self.found
        alive = [True] + [False] * (self.beam - 1)
        for step in range(int(found["steps"])):
            parents = found["parent"][step, : self.beam].tolist()
            alive = [
                alive[parent]
                and found["id"][step, row] != PAD
                and found["log_p"][step, row] > NEVER / 2
                for row, parent in enumerate(parents)
            ]
            for row in np.flatnonzero(alive).tolist():
                yield (step, row), (step - 1, parents[row]) if step else None
