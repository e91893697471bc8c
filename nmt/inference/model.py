"""A loaded model: text in, `Translation` out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import overload

import numpy as np
from numpy.typing import NDArray

from nmt import limits
from nmt.inference.search import NEVER, RUNNERS_UP, Hypothesis, Search, Strategy
from nmt.networks.base import Network
from nmt.networks.build import build_network
from nmt.results import alignment
from nmt.results.translation import RunnerUp, Translation, join
from nmt.store.folder import ModelFolder
from nmt.store.settings import ModelSettings
from nmt.store.weights import Weights
from nmt.text import blocklist
from nmt.text.sentences import split_sentences
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import END, Tokenized

# Source tokens × beam in one batch. The log of self-attention grows with the square of a length.
BATCH_TOKENS = 1024


class Model:
    """Safe to share: a request keeps nothing on it."""

    def __init__(
        self, settings: ModelSettings, source: Tokenizer, target: Tokenizer, network: Network
    ) -> None:
        self.settings, self.source, self.target, self.network = settings, source, target, network
        self._search = Search(network, _rules(tuple(target.spellings), settings.task == "chat"))
        self._pieces = [s.decode(errors="ignore") or "…" for s in target.spellings]
        self._pieces[END] = ""

    @classmethod
    def load(cls, folder: ModelFolder) -> "Model":
        weights = folder.weights()
        network = build_network(folder.settings.network, len(folder.source), len(folder.target))
        network.import_weights(weights)
        return cls(folder.settings, folder.source, folder.target, network)

    def import_weights(self, weights: Weights) -> None:
        self.network.import_weights(weights)
        self._search.refresh()

    @overload
    def translate(  # type: ignore[overload-overlap]
        self, text: str, *, beam: int | None = ..., temperature: float = ..., seed: int | None = ...
    ) -> Translation: ...

    @overload
    def translate(
        self,
        text: Iterable[str],
        *,
        beam: int | None = ...,
        temperature: float = ...,
        seed: int | None = ...,
    ) -> list[Translation]: ...

    def translate(
        self,
        text: str | Iterable[str],
        *,
        beam: int | None = None,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> Translation | list[Translation]:
        """Translate, or reply to, one text or several.

        A translation model takes a paragraph a sentence at a time; see `Translation.sentences`.
        A `temperature` above 0 samples, and the same `seed` gives the same sample.
        """
        if isinstance(text, str):
            return self.translate([text], beam=beam, temperature=temperature, seed=seed)[0]
        if beam is None:
            beam = 1 if temperature else self.settings.beam
        limits.check_search(beam, temperature, seed)
        texts = list(text)
        for each in texts:
            limits.check_text(each)
        split = [split_sentences(t) if self.settings.task == "translation" else [t] for t in texts]
        sources = [_read(self.source, sentence) for sentences in split for sentence in sentences]
        results = iter(self._decode(sources, Strategy(beam, temperature, seed)))
        return [join(t, list(islice(results, len(s)))) for t, s in zip(texts, split, strict=True)]

    def score(self, source: str, target: str) -> Translation:
        """The model's attention and probabilities when it is made to write `target`."""
        return self.score_pairs([(source, target)])[0]

    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        """`score` for many (source, target) pairs, in batches."""
        sources = [_read(self.source, source) for source, _ in pairs]
        return self._decode(sources, Strategy(), [_read(self.target, t) for _, t in pairs])

    def align(self, source: str, target: str) -> list[alignment.Link]:
        """(source word, target word) links between the space-separated words, counted from 0."""
        return alignment.links(self.score(source, target))

    def _decode(
        self, sources: list[Tokenized], strategy: Strategy, targets: list[Tokenized] | None = None
    ) -> list[Translation]:
        ids = [source.ids for source in sources]
        # Nothing in, nothing out: an empty source must not make the model invent a sentence.
        forced = [t.ids for t in targets] if targets else [[END] * (len(i) == 1) for i in ids]
        longest = [len(f) or self._longest_output(len(i)) for i, f in zip(ids, forced, strict=True)]
        results = {}
        sizes = [max(len(i), len(f)) for i, f in zip(ids, forced, strict=True)]
        for batch in _batches(sizes, BATCH_TOKENS // strategy.beam):
            found = self._search(
                [ids[i] for i in batch],
                [longest[i] for i in batch],
                strategy,
                [forced[i] for i in batch],
            )
            for i, best in zip(batch, found, strict=True):
                target = targets[i] if targets else self.target.decode(best.ids)
                results[i] = self._result(sources[i], target, best)
        return [results[i] for i in range(len(sources))]

    def _longest_output(self, source_tokens: int) -> int:
        source, target = self.settings.source, self.settings.target
        if self.settings.task == "chat":
            return min(2 * target.longest + 1, limits.MAX_TOKENS)
        growth = 10 if target.tokens == "characters" != source.tokens else 2
        unrelated = target.longest + 1 if self.settings.task == "sequence" else 0
        return min(max(growth * source_tokens + 12, unrelated), limits.MAX_TOKENS)

    def _result(self, source: Tokenized, target: Tokenized, best: Hypothesis) -> Translation:
        chances = np.exp(best.other_log_probabilities).tolist()
        allowed = (best.other_log_probabilities > NEVER / 2).sum(1).tolist()
        runners_up = [
            [
                RunnerUp(self._pieces[id_], chance)
                for id_, chance in zip(others[:count], row, strict=False)
                if id_ != chosen
            ][:RUNNERS_UP]
            for chosen, others, row, count in zip(
                best.ids, best.others.tolist(), chances, allowed, strict=True
            )
        ]
        return Translation(
            source,
            target,
            np.exp(best.log_probabilities),
            runners_up,
            best.maps.get("cross"),
            best.maps.get("encoder"),
            best.maps.get("decoder"),
            self.settings.default_head,
        )


def _read(tokenizer: Tokenizer, text: str) -> Tokenized:
    limits.check_text(text)
    side = tokenizer.encode(text)
    limits.check_sentence(text, len(side.tokens))
    return side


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
