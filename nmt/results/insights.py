"""What a model answers when it is asked how, or why, it wrote something."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nmt import notebook
from nmt.results.result import Result
from nmt.results.view import Floats


class Edit(NamedTuple):
    """Greedy search without and with an edit of the attention."""

    before: Result
    after: Result

    def _repr_html_(self) -> str:
        return notebook.as_html(self)


class Branch(NamedTuple):
    """A token that entered the beam. `parent` indexes the branches, and `hypothesis` is the best
    of those that go through it."""

    step: int
    parent: int | None
    text: str
    probability: float
    hypothesis: int


@dataclass(frozen=True)
class BeamTree:
    """`hypotheses` has one for each leaf: the winner, the others that ended, then the dropped."""

    branches: list[Branch]
    hypotheses: list[Result]


@dataclass(frozen=True)
class Steps:
    """Attention inside a recurrent decoder, for T target tokens and S source tokens."""

    states: Floats  # [S, width]
    queries: Floats  # [T, units]
    scores: Floats  # [T, S]
    weights: Floats  # [T, S]
    contexts: Floats  # [T, width]


@dataclass(frozen=True)
class Attribution:
    """How much each source word adds to each output word's log probability, as [row, source word].

    `rows` are the words of the target that were worked out. The baseline is the source with every
    word's embedding at zero and the end marker kept. `gain` is the log probability minus the
    baseline's, which each row of `integrated_gradients` should sum to.
    """

    result: Result
    unit: str
    rows: list[int]
    integrated_gradients: Floats
    leave_one_out: Floats
    gain: Floats

    def _repr_html_(self) -> str:
        return notebook.as_html(self)

    @classmethod
    def joined(cls, parts: Sequence["Attribution"]) -> "Attribution":
        return replace(
            parts[0],
            rows=[row for part in parts for row in part.rows],
            integrated_gradients=np.concatenate([part.integrated_gradients for part in parts]),
            leave_one_out=np.concatenate([part.leave_one_out for part in parts]),
            gain=np.concatenate([part.gain for part in parts]),
        )

    @property
    def error(self) -> float:
        """How far the rows' sums are from the gains, as a share of the gains."""
        missed = np.abs(self.integrated_gradients.sum(1) - self.gain).sum()
        return float(missed / max(np.abs(self.gain).sum(), 1e-9))


def rank_agreement(first: Floats, second: Floats) -> float | None:
    """Spearman's correlation of each pair of rows, averaged; None if no row has an order."""

    def centred_ranks(rows: Floats) -> Floats:
        ranks: Floats = np.sign(rows[:, :, None] - rows[:, None, :]).sum(2)
        return ranks

    a, b = centred_ranks(first), centred_ranks(second)
    sizes = np.sqrt((a * a).sum(1) * (b * b).sum(1))
    return float(((a * b).sum(1)[sizes > 0] / sizes[sizes > 0]).mean()) if sizes.any() else None
