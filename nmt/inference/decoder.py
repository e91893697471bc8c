"""From tokens to a `Translation`: batches for the search, and its hypotheses as results."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nmt import limits
from nmt.inference.log import NEVER, Hypothesis
from nmt.inference.search import Search
from nmt.inference.translator import RUNNERS_UP, Strategy
from nmt.networks.base import Network
from nmt.results.listing import Listing
from nmt.results.translation import RunnerUp, Translation
from nmt.store.settings import ModelSettings
from nmt.text import blocklist
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import END, Tokenized

# Source tokens × beam in one batch. The log of self-attention grows with the square of a length.
BATCH_TOKENS = 1024


class Decoder:
    def __init__(
        self, listing: Listing, settings: ModelSettings, target: Tokenizer, network: Network
    ) -> None:
        self.listing, self.settings, self.target = listing, settings, target
        self.rules = _rules(tuple(target.spellings), settings.task == "chat")
        self.search = Search(network, self.rules)
        self.pieces = [s.decode(errors="ignore") or "…" for s in target.spellings]
        self.pieces[END] = ""

    def __call__(
        self, sources: list[Tokenized], strategy: Strategy, targets: list[Tokenized] | None = None
    ) -> list[Translation]:
        ids = [source.ids for source in sources]
        # Nothing in, nothing out: an empty source must not make the model invent a sentence.
        forced = [t.ids for t in targets] if targets else [[END] * (len(i) == 1) for i in ids]
        longest = [len(f) or self.longest_output(len(i)) for i, f in zip(ids, forced, strict=True)]
        results = {}
        sizes = [max(len(i), len(f)) for i, f in zip(ids, forced, strict=True)]
        for batch in _batches(sizes, BATCH_TOKENS // strategy.beam):
            log = self.search(
                [ids[i] for i in batch],
                [longest[i] for i in batch],
                strategy,
                [forced[i] for i in batch],
            )
            for row, i in enumerate(batch):
                results[i] = self.result(sources[i], log.best(row), targets[i] if targets else None)
        return [results[i] for i in range(len(sources))]

    def longest_output(self, source_tokens: int) -> int:
        source, target = self.settings.source, self.settings.target
        if self.settings.task == "chat":
            return min(2 * target.longest + 1, limits.MAX_TOKENS)
        growth = 10 if target.tokens == "characters" != source.tokens else 2
        unrelated = target.longest + 1 if self.settings.task == "sequence" else 0
        return min(max(growth * source_tokens + 12, unrelated), limits.MAX_TOKENS)

    def result(
        self, source: Tokenized, found: Hypothesis, target: Tokenized | None = None
    ) -> Translation:
        chances = np.exp(found.other_log_probabilities).tolist()
        allowed = (found.other_log_probabilities > NEVER / 2).sum(1).tolist()
        runners_up = [
            [
                RunnerUp(self.pieces[id_], chance, id_)
                for id_, chance in zip(others[:count], row, strict=False)
                if id_ != chosen
            ][:RUNNERS_UP]
            for chosen, others, row, count in zip(
                found.ids, found.others.tolist(), chances, allowed, strict=True
            )
        ]
        return Translation(
            self.listing,
            source,
            target or self.target.decode(found.ids),
            np.exp(found.log_probabilities),
            runners_up,
            found.maps.get("cross"),
            found.maps.get("encoder"),
            found.maps.get("decoder"),
            found.maps.get("summary"),
        )


def _batches(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices of similar size, each batch within `budget` once padded."""
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@lru_cache(maxsize=4)
def _rules(spellings: tuple[bytes, ...], block_words: bool) -> NDArray[np.int16]:
    """What may be written: no marker but the end, no control character, and no blocked word."""
    if block_words:
        rules = blocklist.transitions(spellings, blocklist.blocked_words())
    else:
        rules = np.zeros((1, len(spellings)), np.int16)
    unwritten = [i for i, s in enumerate(spellings) if i != END and (s < b" " or s == b"\x7f")]
    rules[:, unwritten] = blocklist.BLOCKED
    return rules
