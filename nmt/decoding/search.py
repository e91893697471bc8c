"""One search for every network. Greedy search is a beam of one; sampling adds noise to the
candidates' scores; scoring forces every token."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from nmt.backends.litert.engine import Arrays, Engine, Run
from nmt.chat import anti_lm
from nmt.decoding.constraints import Constraints, allocate
from nmt.decoding.guards import Guard
from nmt.decoding.hypothesis import Hypothesis, Offer, log
from nmt.decoding.search import Strategy
from nmt.errors import NazarError
from nmt.text.tokens import END

SAMPLE_FROM = 40


@dataclass
class Beam:
    """The search for one source. The output begins with `forced`, and has at most `limit` tokens.

    With `constraints` it cannot end before they are met, and with `rng` it samples. Afterwards
    `kept` has the last hypotheses, the best first, and `tried` all that were ever kept.
    """

    source: Sequence[int]
    guard: Guard
    limit: int
    forced: Sequence[int] = ()
    rng: np.random.Generator | None = None
    constraints: Constraints | None = None
    kept: list[Hypothesis] = field(default_factory=list)
    tried: list[Hypothesis] = field(default_factory=list)
    encoded: Arrays = field(default_factory=dict)


class _Step:
    """What the network made of each row, and what is added to its offers' scores."""

    def __init__(self, run: Run, offered: int, anyway: NDArray[np.float32] | None) -> None:
        self._run, self._offered, self._anyway = run, offered, anyway
        self.maps = run.maps()
        self._top_ids, self._top = (self.maps[n][:, 0].tolist() for n in ("map.top_ids", "map.top"))
        if not all(row[-1] >= 0 for row in self._top):
            raise NazarError("This model's weights are damaged: its scores are not numbers.")

    @cached_property
    def chances(self) -> NDArray[np.float32]:
        return self._run.chances()

    def offers(self, row: int, guard: Guard, written: Sequence[int]) -> list[Offer]:
        """The likeliest tokens that may come next."""
        for likeliest in (zip(self._top_ids[row], self._top[row], strict=True), self._all(row)):
            found = []
            for offer in likeliest:
                if guard.allows(written, offer[0]):
                    found.append(offer)
                    if len(found) == self._offered:
                        return found
        return found or [(END, self.chances.item(row, END))]

    def _all(self, row: int) -> Iterator[Offer]:
        left = self.chances[row].copy()
        for _ in left:
            best = int(left.argmax())
            yield best, left.item(best)
            left[best] = -1

    def nudges(self, row: int, offers: list[Offer]) -> list[float] | None:
        return None if self._anyway is None else anti_lm.bonus(offers, self._anyway[row])


def search(
    engine: Engine,
    beams: Sequence[Beam],
    strategy: Strategy,
    chat: bool,
    override: NDArray[np.float32] | None = None,
) -> None:
    """Fills `beams`, whose sources are equally long. `override` [step, S] edits the attention."""
    free = any(END not in beam.forced for beam in beams)
    against = chat and free and strategy.beam == 1 and not strategy.temperature
    offered = anti_lm.CANDIDATES if against else strategy.beam
    if strategy.temperature:
        offered = SAMPLE_FROM
    with engine.run() as run, engine.run() if against else nullcontext() as unprompted:
        for row, encoded in enumerate(run.begin([beam.source for beam in beams])):
            beams[row].kept, beams[row].encoded = [Hypothesis(row)], encoded
        if unprompted:  # of the same length, so that both runs give a hypothesis the same row
            unprompted.begin([anti_lm.no_message(len(beam.source)) for beam in beams])
        position = 0
        while live := [each for beam in beams for each in beam.kept if not each.done]:
            parents, tokens = [each.row for each in live], [each.last for each in live]
            rows = run.step(parents, tokens, None if override is None else override[position])
            anyway = None
            if unprompted and position < anti_lm.FIRST_TOKENS:
                unprompted.step(parents, tokens)
                anyway = unprompted.chances()
            step, waiting = _Step(run, offered, anyway), iter(rows)
            beams = [beam for beam in beams if _advance(beam, step, waiting, strategy)]
            position += 1


def _advance(beam: Beam, step: _Step, rows: Iterator[int], strategy: Strategy) -> bool:
    """Whether the beam goes on. Hypotheses compete on their mean log probability, so that short
    ones are not favoured."""
    # A rank, a hypothesis, and how it would go on: its row, token, probability and new score.
    ranked: list[tuple[float, Hypothesis, tuple[int, int, float, float] | None]] = []
    for before in beam.kept:
        length = len(before.ids)
        if before.done:
            ranked.append((before.score / length, before, None))
            continue
        row = next(rows)
        if length < len(beam.forced):
            ways = [(beam.forced[length], step.chances.item(row, beam.forced[length]))]
        else:
            ways = step.offers(row, beam.guard, before.ids)
            if beam.constraints:
                offered, room = [token for token, _ in ways], beam.limit - length
                tokens = beam.constraints.tokens(before.ids, offered, room, before.was_ending)
                ways = [(token, step.chances.item(row, token)) for token in tokens]
        nudges = step.nudges(row, ways)
        if beam.rng:  # The largest of score + temperature × Gumbel noise is a sample.
            nudges = beam.rng.gumbel(0, strategy.temperature, max(len(ways), SAMPLE_FROM)).tolist()
        for place, (token, chance) in enumerate(ways):
            score = before.score + log(chance)
            rank = (score + nudges[place] if nudges else score) / (length + 1)
            ranked.append((rank, before, (row, token, chance, score)))
    ranked.sort(key=itemgetter(0), reverse=True)
    best = ranked[: strategy.beam]
    if beam.constraints:
        outputs = ((*before.ids, way[1]) if way else before.ids for _, before, way in ranked)
        best = allocate(ranked, list(map(beam.constraints.bank, outputs)), strategy.beam)
    beam.kept = []
    for _, hypothesis, way in best:
        if way:
            row, token, chance, score = way
            ids = (*hypothesis.ids, token)
            done = token == END or len(ids) >= beam.limit
            hypothesis = Hypothesis(row, hypothesis, ids, chance, score, done, step.maps)
            beam.tried.append(hypothesis)
        beam.kept.append(hypothesis)
    return any(not each.done for each in beam.kept)
