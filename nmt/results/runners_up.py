"""What a model nearly wrote."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

RUNNERS_UP = 4
FORBIDDEN = -1e8  # a log probability below this marks a token that may not be written


class RunnerUp(NamedTuple):
    """A token that the model could have written in place of the one it wrote."""

    text: str
    probability: float
    id: int


@dataclass(frozen=True, repr=False, eq=False)
class RunnersUp(Sequence[list[RunnerUp]]):
    """A list for each token, made when it is asked for: in a batch, few ever are.

    `others` and `log_probabilities` are [token, RUNNERS_UP + 1], the likeliest first.
    """

    chosen: Sequence[int]
    others: NDArray[Any]
    log_probabilities: NDArray[Any]
    pieces: Sequence[str] | Mapping[int, str]

    def __len__(self) -> int:
        return len(self.chosen)

    def __getitem__(self, step: Any) -> Any:
        if isinstance(step, slice):
            return list(self)[step]
        offered = zip(
            self.others[step].tolist(), self.log_probabilities[step].tolist(), strict=True
        )
        return [
            RunnerUp(self.pieces[id_], math.exp(log_p), id_)
            for id_, log_p in offered
            if id_ != self.chosen[step] and log_p > FORBIDDEN
        ][:RUNNERS_UP]

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # and not the whole vocabulary
