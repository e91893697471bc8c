"""A loaded model: text in, a result out, and questions about one. It works on any back end."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import overload

from nmt import limits
from nmt.analysis import attribution, what_if
from nmt.backends.base import Backend, Messages
from nmt.decoding.guards import Rules
from nmt.decoding.search import Strategy
from nmt.decoding.searcher import Searcher, StartReranker
from nmt.errors import NazarError
from nmt.results import alignment, scores
from nmt.results.insights import Attribution, BeamTree, Edit, Steps
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.paragraph import join
from nmt.results.result import Result
from nmt.results.runners_up import RunnerUp
from nmt.text.scripts import check_sides
from nmt.text.tokens import Tokenized

# A text, a list of chat messages, or the `source` of an earlier result.
Prompt = str | Messages | Tokenized


class Model:
    """Threads may share it, because a request keeps nothing on it.

    Where a method takes the number of a word, it counts the labels of `unit` from 0.
    """

    def __init__(
        self, backend: Backend, rules: Rules | None = None, reranker: StartReranker | None = None
    ) -> None:
        self.backend, self.info = backend, backend.info
        self.searcher = Searcher(backend, rules or Rules(), reranker)

    def describe(self) -> ModelInfo:
        return self.info

    @overload
    def translate(  # type: ignore[overload-overlap]
        self, text: str, *, beam: int | None = ..., temperature: float = ..., seed: int | None = ...
    ) -> Result: ...

    @overload
    def translate(
        self,
        text: Iterable[str],
        *,
        beam: int | None = ...,
        temperature: float = ...,
        seed: int | None = ...,
    ) -> list[Result]: ...

    def translate(
        self,
        text: str | Iterable[str],
        *,
        beam: int | None = None,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> Result | list[Result]:
        """Translate, reply to or continue one text or several, as the model's task has it.

        A translation model takes a paragraph a sentence at a time; see `Result.sentences`.
        A `temperature` above 0 samples, and the same `seed` gives the same sample.

        >>> nmt.load("en-hi/transformer").translate("I know.").text
        """
        if isinstance(text, str):
            return self.translate([text], beam=beam, temperature=temperature, seed=seed)[0]
        texts = limits.as_texts(text)
        strategy = self._strategy(beam, temperature, seed)
        found = self._write(list(map(self._sentence_sources, texts)), strategy)
        if not self.info.translates:
            return [whole for (whole,) in found]
        return list(map(join, texts, found))

    def generate(
        self,
        prompt: Prompt,
        *,
        max_new_tokens: int | None = None,
        beam: int | None = None,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> Result:
        """Write after one prompt, taken whole: a text, or a list of chat messages.

        >>> lm = nmt.load("hf:HuggingFaceTB/SmolLM2-135M-Instruct")
        >>> lm.generate("The capital of France is", max_new_tokens=5).text
        >>> lm.generate([{"role": "user", "content": "Hello!"}]).text
        """
        limits.check_new_tokens(max_new_tokens)
        strategy = replace(self._strategy(beam, temperature, seed), max_new_tokens=max_new_tokens)
        return self._write([[self._source(prompt)]], strategy)[0][0]

    def read(self, text: str, second: str = "") -> Result:
        """An encoder's self-attention over one text or a pair, with any mask filled in.

        >>> nmt.load("hf:google-bert/bert-base-uncased").read("Paris is a [MASK].").text
        """
        self._require(Ability.READ)
        limits.check_text(text)
        limits.check_text(second)
        began = time.perf_counter()
        result = self.backend.read(text, second)
        if result.seconds or result.sentences[1:]:  # a saved result keeps its own time
            return result
        return replace(result, seconds=time.perf_counter() - began)

    def sentences(
        self,
        text: str,
        beam: int | None = None,
        temperature: float = 0.0,
        seed: int | None = None,
        history: Sequence[str] = (),
    ) -> list[Result]:
        """Whatever this model makes of a typed text, with a result for each figure.

        A model that only reads takes two lines as a pair. `history` is the conversation so far,
        a person's turn first, for a model that can see it.
        """
        limits.check_text(text)
        if self.info.can(Ability.READ):
            first, _, second = text.strip().partition("\n")
            return list(self.read(first, second.strip()).sentences)
        strategy = self._strategy(beam, temperature, seed)
        return self._write([self._sentence_sources(text, history)], strategy)[0]

    def score(self, source: str, target: str) -> Result:
        """The model's attention and probabilities when it is made to write `target`."""
        began = time.perf_counter()
        (result,) = self.score_pairs([(source, target)])
        return replace(result, seconds=time.perf_counter() - began)

    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Result]:
        """`score` for many (source, target) pairs."""
        self._require(Ability.WRITE)
        sources, targets = [], []
        for source, target in limits.each_pair(pairs):
            sources.append(self._message_source(source))
            targets.append(self.backend.tokenize_output(target, sources[-1]))
        return self.searcher.force(sources, targets)

    def align(self, source: str, target: str) -> list[alignment.Link]:
        """(source word, target word) links between the space-separated words, counted from 0."""
        return alignment.links(self.score(source, target))

    def test(
        self, pairs: Sequence[tuple[str, str]], beam: int | None = None
    ) -> list[scores.ScoredSentence]:
        """Each source's output, with its confidence and its chrF against the reference."""
        pairs = list(limits.each_pair(pairs))
        results = self.translate([source for source, _ in pairs], beam=beam)
        return [scores.ScoredSentence.of(r, p[1]) for r, p in zip(results, pairs, strict=True)]

    def evaluate(self, pairs: Iterable[tuple[str, str]], beam: int | None = None) -> scores.Report:
        """Corpus scores on (source, reference) pairs."""
        lines: list[scores.ScoredSentence] = []
        loss, tokens, waiting = 0.0, 0, limits.each_pair(pairs)
        while part := list(islice(waiting, 1000 if self.backend.batch_tokens else 10)):
            if not lines:
                check_sides(part, self.info.languages)
            lines += self.test(part, beam)
            for result in self.score_pairs(part):
                loss, tokens = loss - result.log_probability, tokens + len(result.probabilities)
        return scores.report(lines, loss / max(tokens, 1), chat=self.info.chats)

    def go_on(
        self,
        result: Result,
        word: int,
        choice: str | RunnerUp,
        *,
        unit: str = "words",
        beam: int | None = None,
    ) -> Result:
        """Keep the output before `word`, write `choice` in its place, and let the model go on."""
        strategy = self._strategy(beam)
        return what_if.go_on(self.searcher, self._own(result), word, choice, unit, strategy)

    def edit(
        self, text: Prompt, word: int, look_at: int, share: float = 1.0, *, unit: str = "words"
    ) -> Edit:
        """Decode greedily, and again with `share` of the attention moved to the source word
        `look_at`, in every head that sees the source, at the steps that wrote `word`."""
        if not self.info.attends:
            raise NazarError("This model has no attention to edit.")
        self._require(Ability.EDIT_ATTENTION)
        return what_if.edit(self.searcher, self._as_translated(text), word, look_at, share, unit)

    def beam_tree(
        self, text: Prompt, beam: int | None = None, *, max_new_tokens: int | None = None
    ) -> BeamTree:
        """Everything that the search tried for one sentence."""
        limits.check_new_tokens(max_new_tokens)
        strategy = replace(self._strategy(beam), max_new_tokens=max_new_tokens)
        return what_if.beam_tree(self.searcher, self._as_translated(text), strategy)

    def attribute(
        self, result: Result, rows: Sequence[int] | None = None, *, unit: str = "words"
    ) -> Attribution:
        """Integrated gradients and leave-one-word-out, for these output words or for all."""
        self._require(Ability.GRADIENTS)
        return attribution.attribute(self.backend, self._own(result), rows, unit)

    def steps(self, result: Result) -> Steps:
        """The queries, scores, weights and contexts with which a recurrent model wrote `result`."""
        self._require(Ability.RECURRENT_STEPS)
        return what_if.steps(self.searcher, self._own(result))

    def _write(self, texts: list[list[Tokenized]], strategy: Strategy) -> list[list[Result]]:
        """For each text, a result for each of its sources. All are searched together."""
        began = time.perf_counter()
        found = self.searcher.write([source for text in texts for source in text], strategy)
        seconds = (time.perf_counter() - began) / max(len(found), 1)
        results = (replace(result, seconds=seconds) for result in found)
        return [list(islice(results, len(text))) for text in texts]

    def _sentence_sources(self, text: str, history: Sequence[str] = ()) -> list[Tokenized]:
        limits.check_text(text)
        if self.info.translates:
            return self.backend.tokenize_sentences(text)
        return [self._message_source(text, history)]

    def _message_source(self, text: str, history: Sequence[str] = ()) -> Tokenized:
        """To a model with a chat template, a typed text is a person's message."""
        if not self.info.can(Ability.CONVERSE):
            return self.backend.tokenize(text)
        turns = zip(("user", "assistant") * (len(history) + 1), (*history, text), strict=False)
        return self._source([{"role": role, "content": content} for role, content in turns])

    def _as_translated(self, text: Prompt) -> Tokenized:
        """A text is read as `translate` reads it, so that an analysis explains that same run."""
        return self._message_source(text) if isinstance(text, str) else self._source(text)

    def _source(self, prompt: Prompt) -> Tokenized:
        if isinstance(prompt, Tokenized):
            return prompt
        if isinstance(prompt, str):
            return self.backend.tokenize(prompt)
        is_list = isinstance(prompt, Sequence) and len(prompt) > 0
        if not (is_list and all(_is_message(each) for each in prompt)):
            raise NazarError(
                "A prompt is a str, or a list of messages that each have a 'role' and a 'content', "
                f"not {prompt!r:.60}."
            )
        for message in prompt:
            limits.check_text(message["content"])
        self._require(Ability.CONVERSE)
        return self.backend.tokenize_messages(prompt)

    def _strategy(
        self, beam: int | None, temperature: float = 0.0, seed: int | None = None
    ) -> Strategy:
        self._require(Ability.WRITE)
        if beam is None:
            beam = 1 if temperature else self.info.beam
        limits.check_search(beam, temperature, seed)
        return Strategy(beam, temperature, seed)

    def _require(self, ability: Ability) -> None:
        if not self.info.can(ability):
            raise NazarError(f"{self.info.name or 'This model'} cannot {ability}.")

    def _own(self, result: Result) -> Result:
        if not isinstance(result, Result):
            raise NazarError(f"Give a result of translate or score, not {type(result).__name__}.")
        if result.sentences[1:]:
            raise NazarError("This result has several sentences. Give one of result.sentences.")
        # A saved result has only its model's name, so that the file gives away no path.
        if result.model.address not in (self.info.address, self.info.name):
            raise NazarError(f"This result is from {result.model.name}. Use this model's score.")
        return result


def _is_message(message: object) -> bool:
    return isinstance(message, Mapping) and {"role", "content"} <= message.keys()
