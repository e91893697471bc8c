"""From tokens to a `Translation`: batches for the search, and its hypotheses as results."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from nmt import limits
from nmt.backends.litert.engine import CORES, Engine
from nmt.decoding.guards import Guard, Rules
from nmt.decoding.hypothesis import Hypothesis, stacked
from nmt.decoding.search import Beam, Strategy, search
from nmt.results.model_info import ModelInfo
from nmt.results.result import Translation
from nmt.results.runners_up import RunnersUp
from nmt.store.settings import ModelSettings
from nmt.text.carried import MARKS
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import END, Tokenized

# Source tokens × beam in one batch. Larger batches are no faster.
BATCH_TOKENS = 1024


class Decoder:
    def __init__(
        self,
        info: ModelInfo,
        settings: ModelSettings,
        source: Tokenizer,
        target: Tokenizer,
        engine: Engine,
    ) -> None:
        self.info, self.settings, self.target, self.engine = info, settings, target, engine
        self.rules = Rules(settings, source, target)
        self.pieces = [s.decode(errors="ignore") or "…" for s in target.spellings]
        self.pieces[END] = ""

    def __call__(
        self, sources: list[Tokenized], strategy: Strategy, targets: list[Tokenized] | None = None
    ) -> list[Translation]:
        by_length, batches = defaultdict(list), []
        for index, source in enumerate(sources):
            by_length[len(source.tokens)].append(index)
        for length, indices in sorted(by_length.items(), reverse=True):
            size = max(BATCH_TOKENS // (length * strategy.beam), 1)
            batches += [indices[first : first + size] for first in range(0, len(indices), size)]
        results: dict[int, Translation] = {}

        def run(batch: list[int]) -> None:
            beams = [self.beam(sources[i], targets[i].ids if targets else ()) for i in batch]
            self._search(beams, batch, strategy)
            for i, beam in zip(batch, beams, strict=True):
                results[i] = self.result(sources[i], beam, target=targets[i] if targets else None)

        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(CORES) as threads:
                list(threads.map(run, batches))
        return [results[i] for i in range(len(sources))]

    def beam(self, source: Tokenized, forced: Sequence[int] = ()) -> Beam:
        ids = source.ids
        # A source with nothing to translate must not make the model invent a sentence.
        if not forced and source.is_all_copied:
            forced = self.target.encode(source.text, source).ids if source.carried else [END]
        limit = min(len(forced) + self.longest_output(len(ids)), limits.MAX_TOKENS)
        return Beam(ids, Guard(self.rules, ids), limit, forced)

    def searched(
        self,
        source: Tokenized,
        strategy: Strategy,
        forced: Sequence[int] = (),
        override: NDArray[np.float32] | None = None,
    ) -> Beam:
        beam = self.beam(source, forced)
        self._search([beam], [0], strategy, override)
        return beam

    def _search(
        self,
        beams: list[Beam],
        places: list[int],
        strategy: Strategy,
        override: NDArray[np.float32] | None = None,
    ) -> None:
        """`places` are those of the sources in the caller's list, and give each its own noise.

        Most outputs have all their stand-ins anyway, so only the others get a constrained search.
        """
        for beam, place in zip(beams, places, strict=True):
            if strategy.temperature:
                seed = None if strategy.seed is None else [strategy.seed, place]
                beam.rng = np.random.default_rng(seed)
        search(self.engine, beams, strategy, self.rules.chat, override)
        for beam in beams:
            if END not in beam.forced and (unmet := beam.guard.unmet(beam.kept[0].ids)):
                beam.constraints, beam.tried = unmet, []
                search(self.engine, [beam], strategy, self.rules.chat, override)

    def longest_output(self, source_tokens: int) -> int:
        source, target = self.settings.source, self.settings.target
        if self.settings.task == "chat":
            return min(2 * target.longest + 1, limits.MAX_TOKENS)
        growth = 10 if target.tokens == "characters" != source.tokens else 2
        unrelated = target.longest + 1 if self.settings.task == "sequence" else 0
        return min(max(growth * source_tokens + 12, unrelated), limits.MAX_TOKENS)

    def pieces_for(self, source: Tokenized) -> Sequence[str]:
        """What to show for each id. A stand-in shows the first text that it stands for."""
        if not source.carried:
            return self.pieces
        pieces, stand_ins = self.pieces.copy(), list(self.rules.stand_ins)
        for item in reversed(source.carried):
            if item.mark:
                pieces[stand_ins[MARKS.index(item.mark)]] = item.text
        return pieces

    def result(
        self,
        source: Tokenized,
        beam: Beam,
        found: Hypothesis | None = None,
        target: Tokenized | None = None,
    ) -> Translation:
        """Of `found`, by default the beam's best."""
        found = found or beam.kept[0]
        path = found.path()
        others, chances = stacked(path, "top_ids"), stacked(path, "top")
        assert others is not None and chances is not None
        return Translation(
            self.info,
            source,
            target or self.target.decode(found.ids, source),
            np.array([each.chance for each in path], np.float32),
            RunnersUp(found.ids, others, chances, self.pieces_for(source), beam.guard.allows),
            stacked(path, "cross"),
            beam.encoded.get("map.encoder"),
            stacked(path, "decoder"),
            beam.encoded.get("map.summary"),
            forced=target is not None,
        )
