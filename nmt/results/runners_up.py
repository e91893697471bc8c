"""What a model nearly wrote."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

RUNNERS_UP = 4


class RunnerUp(NamedTuple):
    """A token that the model could have written in place of the one it wrote."""

    text: str
    probability: float
    id: int


@dataclass(frozen=True, repr=False, eq=False)
class RunnersUp(Sequence[list[RunnerUp]]):
    """A list for each token, made when it is asked for: in a batch, few ever are.

    `others` and `probabilities` have the likeliest few of each step, the likeliest first. Those
    that were not `allowed` after the tokens before are left out.
    """

    chosen: Sequence[int]
    others: NDArray[Any]
    probabilities: NDArray[Any]
    pieces: Sequence[str] | Mapping[int, str]
    allowed: Callable[[Sequence[int], int], bool] | None = None

    def __len__(self) -> int:
        return len(self.chosen)

    def __getitem__(self, step: Any) -> Any:
        if isinstance(step, slice):
            return list(self)[step]
        offered = zip(self.others[step].tolist(), self.probabilities[step].tolist(), strict=True)
        return [
            RunnerUp(self.pieces[id_], probability, id_)
            for id_, probability in offered
            if id_ != self.chosen[step]
            and (not self.allowed or self.allowed(self.chosen[:step], id_))
        ][:RUNNERS_UP]

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # and not the whole vocabulary
