"""From sources to results: batches for the search, and its hypotheses as results."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from nmt.backends.base import Backend, Trace
from nmt.decoding.guards import Guard, Rules
from nmt.decoding.hypothesis import Hypothesis, stacked
from nmt.decoding.search import Beam, Reranker, Strategy, search
from nmt.results.model_info import Ability
from nmt.results.result import Result
from nmt.results.runners_up import RunnersUp
from nmt.results.view import Floats
from nmt.text.tokens import Tokenized

StartReranker = Callable[[Backend, Sequence[Sequence[int]]], AbstractContextManager[Reranker]]


class Searcher:
    """Searches on a back end, within its `rules`. A `reranker` takes part in greedy search."""

    def __init__(
        self, backend: Backend, rules: Rules, reranker: StartReranker | None = None
    ) -> None:
        self.backend, self.rules, self._reranker = backend, rules, reranker

    def write(self, sources: Sequence[Tokenized], strategy: Strategy) -> list[Result]:
        def write_batch(batch: list[int]) -> list[Result]:
            beams = [self._beam(sources[index], strategy, place=index) for index in batch]
            self._search(beams, strategy)
            return [self.result(sources[i], beam) for i, beam in zip(batch, beams, strict=True)]

        return self._in_batches(sources, strategy.beam, write_batch)

    def force(self, sources: Sequence[Tokenized], targets: Sequence[Tokenized]) -> list[Result]:
        """Teacher forcing: the results of making the model write `targets`."""

        def force_batch(batch: list[int]) -> list[Result]:
            beams = [self._beam(sources[index], Strategy(), targets[index].ids) for index in batch]
            if self.backend.info.can(Ability.WHOLE_PASS):
                traces = [self.backend.whole_pass(beam.source, beam.forced) for beam in beams]
            else:
                self._search(beams, Strategy())
                traces = [_trace(beam, beam.kept[0]) for beam in beams]
            return [
                self._assembled(sources[index], targets[index], trace, beam.guard, forced=True)
                for index, trace, beam in zip(batch, traces, beams, strict=True)
            ]

        return self._in_batches(sources, 1, force_batch)

    def searched(
        self,
        source: Tokenized,
        strategy: Strategy,
        forced: Sequence[int] = (),
        override: Floats | None = None,
    ) -> Beam:
        """The whole search for one source, whose output begins with `forced`."""
        beam = self._beam(source, strategy, forced)
        self._search([beam], strategy, override)
        return beam

    def result(
        self,
        source: Tokenized,
        beam: Beam,
        found: Hypothesis | None = None,
        override: Floats | None = None,
    ) -> Result:
        """The result of the hypothesis `found`, by default the beam's best."""
        found = found or beam.kept[0]
        if self.backend.info.can(Ability.WHOLE_PASS):
            trace = self.backend.whole_pass(beam.source, found.ids, override)
        else:
            trace = _trace(beam, found)
        target = self.backend.detokenize(found.ids, source)
        return self._assembled(source, target, trace, beam.guard)

    def _assembled(
        self, source: Tokenized, target: Tokenized, trace: Trace, guard: Guard, forced: bool = False
    ) -> Result:
        pieces = self.backend.pieces(source)
        return self.backend.result_type(
            self.backend.info,
            source,
            target,
            trace.probabilities,
            RunnersUp(target.ids, trace.top_ids, trace.top, pieces, guard.allows),
            trace.attention,
            trace.encoder_attention,
            trace.decoder_attention,
            trace.summary,
            forced=forced,
        )

    def _beam(
        self, source: Tokenized, strategy: Strategy, forced: Sequence[int] = (), place: int = 0
    ) -> Beam:
        """`place` is that of the source in the caller's list, and gives it noise of its own."""
        ids, bounds = source.ids, self.backend.bounds(source)
        forced = forced or bounds.opening
        limit = min(strategy.max_new_tokens or len(forced) + bounds.usual_limit, bounds.limit)
        beam = Beam(ids, self.rules.guard(ids), self.backend.end_ids, limit, forced)
        if strategy.temperature:
            seed = None if strategy.seed is None else [strategy.seed, place]
            beam.rng = np.random.default_rng(seed)
        return beam

    def _search(
        self, beams: list[Beam], strategy: Strategy, override: Floats | None = None
    ) -> None:
        """Most outputs meet their constraints anyway, so only the others are searched for again."""
        sources = [beam.source for beam in beams]
        greedy = strategy.beam == 1 and not strategy.temperature
        reranking: AbstractContextManager[Reranker | None] = nullcontext()
        if self._reranker and greedy and not all(beam.is_all_forced for beam in beams):
            reranking = self._reranker(self.backend, sources)
        with self.backend.start(sources) as session, reranking as reranker:
            search(session, beams, strategy, reranker, override)
        for beam in beams:
            if not beam.is_all_forced and (unmet := beam.guard.unmet(beam.kept[0].ids)):
                beam.constraints = unmet
                with self.backend.start([beam.source]) as session:
                    search(session, [beam], strategy, None, override)

    def _in_batches(
        self, sources: Sequence[Tokenized], width: int, run: Callable[[list[int]], list[Result]]
    ) -> list[Result]:
        """`run` takes the indices of equally long sources, so that none needs padding."""
        by_length, batches = defaultdict(list), []
        for index, source in enumerate(sources):
            by_length[len(source.tokens)].append(index)
        for length, indices in sorted(by_length.items(), reverse=True):
            size = max(self.backend.batch_tokens // (length * width), 1)
            batches += [indices[first : first + size] for first in range(0, len(indices), size)]
        if len(batches) == 1:
            return run(batches[0])
        results: dict[int, Result] = {}
        with ThreadPoolExecutor(self.backend.threads) as threads:
            for batch, found in zip(batches, threads.map(run, batches), strict=True):
                results.update(zip(batch, found, strict=True))
        return [results[index] for index in range(len(sources))]


def _trace(beam: Beam, found: Hypothesis) -> Trace:
    """From the tensors that the steps of `found` captured."""
    path = found.path()
    top_ids, top = stacked(path, "top_ids"), stacked(path, "top")
    assert top_ids is not None and top is not None
    return Trace(
        np.array([each.probability for each in path], np.float32),
        top_ids,
        top,
        stacked(path, "cross"),
        beam.encoded.get("map.encoder"),
        stacked(path, "decoder"),
        beam.encoded.get("map.summary"),
    )
