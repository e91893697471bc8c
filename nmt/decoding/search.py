"""One beam search for every back end.

Greedy search is a beam of one. Sampling adds noise to the candidates' scores. Scoring a given
output forces every token.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Protocol

import numpy as np

from nmt.backends.base import Arrays, Session
from nmt.decoding.constraints import Constraints, allocate
from nmt.decoding.guards import Guard
from nmt.decoding.hypothesis import Candidate, Hypothesis, log
from nmt.errors import NazarError
from nmt.results.view import Floats

SAMPLE_FROM = 40  # the likeliest tokens, as in top-k sampling


@dataclass(frozen=True)
class Strategy:
    """A `temperature` above 0 samples. Without `max_new_tokens` the back end sets the limit."""

    beam: int = 1
    temperature: float = 0.0
    seed: int | None = None
    max_new_tokens: int | None = None


class Reranker(Protocol):
    """Adds a bonus to the log probabilities of the likeliest few `candidates` of each row."""

    candidates: int

    def step(self, parents: list[int], tokens: list[int]) -> None: ...

    def bonuses(self, row: int, candidates: list[Candidate]) -> list[float] | None: ...


@dataclass
class Beam:
    """The search for one source.

    The output begins with `forced`, ends with one of `end_ids`, and has at most `limit` tokens.
    With `constraints` it cannot end before they are met, and with `rng` it is sampled. Afterwards
    `kept` has the last hypotheses, the best first, and `tried` has all that were ever kept.
    """

    source: Sequence[int]
    guard: Guard
    end_ids: Collection[int]
    limit: int
    forced: Sequence[int] = ()
    rng: np.random.Generator | None = None
    constraints: Constraints | None = None
    kept: list[Hypothesis] = field(default_factory=list)
    tried: list[Hypothesis] = field(default_factory=list)
    encoded: Arrays = field(default_factory=dict)

    @property
    def is_all_forced(self) -> bool:
        return bool(self.forced) and self.forced[-1] in self.end_ids


def search(
    session: Session,
    beams: Sequence[Beam],
    strategy: Strategy,
    reranker: Reranker | None = None,
    override: Floats | None = None,
) -> None:
    """Fill `beams`, one for each source of `session`. `override` [step, K] edits the attention."""
    count = reranker.candidates if reranker else strategy.beam
    if strategy.temperature:
        count = SAMPLE_FROM
    for row, beam in enumerate(beams):
        beam.kept, beam.tried = [Hypothesis(row, session.first_tokens[row])], []
        beam.encoded = session.encoded[row]
    position = 0
    while live := [each for beam in beams for each in beam.kept if not each.done]:
        parents, tokens = [each.row for each in live], [each.token for each in live]
        rows = iter(session.step(parents, tokens, None if override is None else override[position]))
        if reranker:
            reranker.step(parents, tokens)
        step = _Step(session, count, reranker)
        beams = [beam for beam in beams if _advance(beam, step, rows, strategy)]
        position += 1


class _Step:
    """The network's prediction for each row, from which `count` candidates a row are taken."""

    def __init__(self, session: Session, count: int, reranker: Reranker | None) -> None:
        self._session, self._count, self.reranker = session, count, reranker
        self.captured = session.captured()
        self._top_ids, self._top = (self.captured[n][:, 0].tolist() for n in ("top_ids", "top"))
        if not all(row[-1] >= 0 for row in self._top):
            raise NazarError("This model's weights are damaged: its scores are not numbers.")

    @cached_property
    def probabilities(self) -> Floats:
        """[row, V]. Most steps need only the likeliest few, so these are fetched when asked for."""
        return self._session.probabilities()

    def candidates(self, row: int, beam: Beam, parent: Hypothesis) -> list[Candidate]:
        """The tokens that may come after `parent`."""
        written = parent.ids
        if len(written) < len(beam.forced):
            return self._with_probabilities(row, [beam.forced[len(written)]])
        found = self._likeliest_allowed(row, beam.guard, written)
        found = found or self._with_probabilities(row, [min(beam.end_ids)])
        if not beam.constraints:
            return found
        offered, room = [token for token, _ in found], beam.limit - len(written)
        was_ending = parent.likeliest_token in beam.end_ids
        return self._with_probabilities(
            row, beam.constraints.tokens(written, offered, room, was_ending)
        )

    def _with_probabilities(self, row: int, tokens: list[int]) -> list[Candidate]:
        return [(token, self.probabilities.item(row, token)) for token in tokens]

    def _likeliest_allowed(self, row: int, guard: Guard, written: Sequence[int]) -> list[Candidate]:
        for ranked in (zip(self._top_ids[row], self._top[row], strict=True), self._ranked(row)):
            found = []
            for candidate in ranked:
                if guard.allows(written, candidate[0]):
                    found.append(candidate)
                    if len(found) == self._count:
                        return found
        return found

    def _ranked(self, row: int) -> Iterator[Candidate]:
        """The whole vocabulary, the likeliest first. Few are ever taken, so it is not sorted."""
        left = self.probabilities[row].copy()
        for _ in left:
            best = int(left.argmax())
            yield best, left.item(best)
            left[best] = -1


def _advance(beam: Beam, step: _Step, rows: Iterator[int], strategy: Strategy) -> bool:
    """Extend the beam by one token, and return whether it goes on.

    Hypotheses compete on their mean log probability, so that short ones are not favoured.
    """
    # Each entry is a rank, a hypothesis, and its extension: a row, a token, a probability and a
    # score. A hypothesis that is done has none. They are tuples because there are very many.
    ranked: list[tuple[float, Hypothesis, tuple[int, int, float, float] | None]] = []
    for parent in beam.kept:
        length = len(parent.ids)
        if parent.done:
            ranked.append((parent.score / length, parent, None))
            continue
        row = next(rows)
        candidates = step.candidates(row, beam, parent)
        bonuses = step.reranker and step.reranker.bonuses(row, candidates)
        if beam.rng:  # The largest of score + temperature × Gumbel noise is a sample.
            size = max(len(candidates), SAMPLE_FROM)
            bonuses = beam.rng.gumbel(0, strategy.temperature, size).tolist()
        for place, (token, probability) in enumerate(candidates):
            score = parent.score + log(probability)
            rank = (score + bonuses[place] if bonuses else score) / (length + 1)
            ranked.append((rank, parent, (row, token, probability, score)))
    ranked.sort(key=itemgetter(0), reverse=True)
    best = ranked[: strategy.beam]
    if beam.constraints:
        outputs = ((*each.ids, more[1]) if more else each.ids for _, each, more in ranked)
        best = allocate(ranked, list(map(beam.constraints.bank, outputs)), strategy.beam)
    beam.kept = []
    for _, kept, extension in best:
        if extension:
            row, token, probability, score = extension
            ids = (*kept.ids, token)
            done = token in beam.end_ids or len(ids) >= beam.limit
            kept = Hypothesis(row, token, kept, ids, probability, score, done, step.captured)
            beam.tried.append(kept)
        beam.kept.append(kept)
    return any(not each.done for each in beam.kept)
