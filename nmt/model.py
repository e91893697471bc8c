"""One of Nazar's own models, loaded: text in, `Translation` out, and questions about one."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from nmt import limits
from nmt.analysis import what_if
from nmt.backends.litert.engine import CORES, Engine
from nmt.backends.litert.graphs import Shape
from nmt.decoding.searcher import Decoder
from nmt.errors import NazarError
from nmt.inference.translator import Strategy, Translator
from nmt.results.insights import Attribution, BeamTree, Edit, Steps
from nmt.results.model_info import ModelInfo
from nmt.results.result import Translation
from nmt.results.runners_up import RunnerUp
from nmt.store.folder import info_of
from nmt.store.settings import ModelSettings
from nmt.store.weights import Stored, all_in_float
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import Tokenized

if TYPE_CHECKING:
    from nmt.analysis.attribution import Attributor
    from nmt.networks.base import Network


class Model(Translator):
    """Where a method takes the number of a word, it counts the labels of `unit` from 0."""

    def __init__(
        self,
        settings: ModelSettings,
        source: Tokenizer,
        target: Tokenizer,
        weights: Stored,
        info: ModelInfo | None = None,
    ) -> None:
        self.settings, self.source, self.target, self._weights = settings, source, target, weights
        self.info = info or info_of(settings, len(source), len(target))
        runs = CORES * (2 if settings.task == "chat" else 1)  # a second for the anti-LM term
        engine = Engine(Shape(settings.network, len(source), len(target)), weights, runs)
        self._decode = Decoder(self.info, settings, source, target, engine)
        self._building = threading.Lock()

    @cached_property
    def network(self) -> "Network":
        """A copy in Keras. Only gradients need it, and it takes seconds to import."""
        from nmt.networks.build import build_network

        network = build_network(self.settings.network, len(self.source), len(self.target))
        network.import_weights(all_in_float(self._weights))
        return network

    @cached_property
    def _attribution(self) -> "Attributor":
        from nmt.analysis.attribution import Attributor

        return Attributor(self.network)

    def score_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        pairs = list(limits.each_pair(pairs))
        sources = [_read(self.source, source) for source, _ in pairs]
        targets = [_read(self.target, p[1], s) for p, s in zip(pairs, sources, strict=True)]
        return self._decode(sources, Strategy(), targets)

    def go_on(
        self,
        result: Translation,
        word: int,
        choice: str | RunnerUp,
        *,
        unit: str = "words",
        beam: int | None = None,
    ) -> Translation:
        """Keep the output before `word`, write `choice` in its place, and let the model go on."""
        return what_if.go_on(
            self._decode, self._own(result), word, choice, unit, self._strategy(beam)
        )

    def edit(
        self, text: str, word: int, look_at: int, share: float = 1.0, *, unit: str = "words"
    ) -> Edit:
        """Decode greedily, and again with `share` of the attention moved to the source word
        `look_at`, in every cross-attention head, at the steps that wrote `word`."""
        return what_if.edit(self._decode, _read(self.source, text), word, look_at, share, unit)

    def beam_tree(self, text: str, beam: int | None = None) -> BeamTree:
        """Everything that the search tried for one sentence."""
        return what_if.beam_tree(self._decode, _read(self.source, text), self._strategy(beam))

    def attribute(
        self, result: Translation, rows: Sequence[int] | None = None, *, unit: str = "words"
    ) -> Attribution:
        """Integrated gradients and leave-one-word-out, for these output words or for all."""
        limits.check_attribution(max(len(self._own(result).source.ids), len(result.target.ids)))
        with self._building:
            attribute = self._attribution
        return attribute(result, rows, unit)

    def steps(self, result: Translation) -> Steps:
        """The queries, scores, weights and contexts with which a recurrent model wrote `result`."""
        return what_if.steps(self._decode, self._own(result))

    def _translate(self, sentences: list[str], strategy: Strategy) -> list[Translation]:
        return self._decode([_read(self.source, sentence) for sentence in sentences], strategy)

    def _own(self, result: Translation) -> Translation:
        if not isinstance(result, Translation):
            raise NazarError(f"Give a result of translate or score, not {type(result).__name__}.")
        if result.sentences[1:]:
            raise NazarError("This result has several sentences. Give one of result.sentences.")
        if result.model.address != self.info.address:
            raise NazarError(f"This result is from {result.model.name}. Use this model's score.")
        return result


def _read(tokenizer: Tokenizer, text: str, source: Tokenized | None = None) -> Tokenized:
    limits.check_text(text)
    side = tokenizer.encode(text, source)
    limits.check_sentence(text, len(side.tokens))
    return side
