"""What every model offers, Nazar's own or a Hugging Face one."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import overload

from nmt import limits
from nmt.results import alignment, scores
from nmt.results.model_info import ModelInfo
from nmt.results.paragraph import join
from nmt.results.result import Translation
from nmt.text.scripts import check_sides
from nmt.text.sentences import split_sentences


@dataclass(frozen=True)
class Strategy:
    beam: int = 1
    temperature: float = 0.0
    seed: int | None = None


class Translator(ABC):
    """Safe to share: a request keeps nothing on it."""

    info: ModelInfo

    @abstractmethod
    def _translate(self, sentences: list[str], strategy: Strategy) -> list[Translation]: ...

    @abstractmethod
    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        """`score` for many (source, target) pairs."""

    def describe(self) -> ModelInfo:
        return self.info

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
        texts = limits.as_texts(text)
        return list(map(join, texts, self._apart(texts, self._strategy(beam, temperature, seed))))

    def sentences(
        self, text: str, beam: int | None = None, temperature: float = 0.0, seed: int | None = None
    ) -> list[Translation]:
        """`translate(text).sentences`."""
        return self._apart([text], self._strategy(beam, temperature, seed))[0]

    def score(self, source: str, target: str) -> Translation:
        """The model's attention and probabilities when it is made to write `target`."""
        began = time.perf_counter()
        (result,) = self.score_pairs([(source, target)])
        return replace(result, seconds=time.perf_counter() - began)

    def align(self, source: str, target: str) -> list[alignment.Link]:
        """(source word, target word) links between the space-separated words, counted from 0."""
        return alignment.links(self.score(source, target))

    def test(
        self, pairs: Sequence[tuple[str, str]], beam: int | None = None
    ) -> list[scores.ScoredSentence]:
        """Each source's output, with its confidence and its chrF against the reference."""
        pairs = list(limits.each_pair(pairs))
        results = self.translate([source for source, _ in pairs], beam=beam)
        return [
            scores.ScoredSentence.of(r, pair[1]) for r, pair in zip(results, pairs, strict=True)
        ]

    def evaluate(self, pairs: Iterable[tuple[str, str]], beam: int | None = None) -> scores.Report:
        """Corpus scores on (source, reference) pairs."""
        lines: list[scores.ScoredSentence] = []
        loss, tokens, waiting = 0.0, 0, limits.each_pair(pairs)
        while part := list(islice(waiting, 1000)):
            if not lines:
                check_sides(part, self.info.languages)
            lines += self.test(part, beam)
            for result in self.score_pairs(part):
                loss, tokens = loss - result.log_probability, tokens + len(result.probabilities)
        return scores.report(lines, loss / max(tokens, 1), chat=self.info.task == "chat")

    def _apart(self, texts: list[str], strategy: Strategy) -> list[list[Translation]]:
        for text in texts:
            limits.check_text(text)
        began = time.perf_counter()
        split = [split_sentences(t) if self.info.task == "translation" else [t] for t in texts]
        found = self._translate([each for sentences in split for each in sentences], strategy)
        seconds = (time.perf_counter() - began) / max(len(found), 1)
        results = (replace(result, seconds=seconds) for result in found)
        return [list(islice(results, len(sentences))) for sentences in split]

    def _strategy(
        self, beam: int | None, temperature: float = 0.0, seed: int | None = None
    ) -> Strategy:
        if beam is None:
            beam = 1 if temperature else self.info.beam
        limits.check_search(beam, temperature, seed)
        return Strategy(beam, temperature, seed)
