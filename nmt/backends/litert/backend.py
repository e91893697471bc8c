"""The back end of Nazar's own networks: LiteRT for decoding, and Keras for gradients."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from nmt import limits
from nmt.backends.base import Backend, OutputBounds, Session
from nmt.backends.litert.engine import CORES, Engine
from nmt.backends.litert.graphs import Shape
from nmt.errors import NazarError
from nmt.isolation import require_tensorflow
from nmt.results.model_info import ModelInfo
from nmt.results.result import Result
from nmt.results.view import Floats
from nmt.store.folder import info_of
from nmt.store.settings import ModelSettings
from nmt.store.weights import Stored, all_in_float
from nmt.text.carried import MARKS
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import END, UNKNOWN, Tokenized

if TYPE_CHECKING:
    from nmt.backends.keras_gradients import Gradients
    from nmt.networks.base import Network


class LiteRTBackend(Backend):
    end_ids = frozenset({END})
    threads = CORES
    batch_tokens = 1024  # larger batches are no faster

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
        self.spellings = target.spellings
        self._pieces = [each.decode(errors="ignore") or "…" for each in target.spellings]
        self._pieces[END] = ""
        sessions = 2 * CORES if self.info.chats else CORES  # the anti-LM term takes a second one
        self.engine = Engine(Shape(settings.network, len(source), len(target)), weights, sessions)
        self._building = threading.Lock()

    def tokenize(self, text: str) -> Tokenized:
        return _within_limits(self.source, text)

    def tokenize_output(self, text: str, source: Tokenized) -> Tokenized:
        return _within_limits(self.target, text, source)

    def ids_after(self, written: Sequence[int], text: str, source: Tokenized) -> list[int]:
        ids = self.target.encode(text, source).ids[:-1]
        before, after = (self.detokenize([*written, *more], source).text for more in ([], ids))
        if len(after.replace(" ", "")) != len(f"{before}{text}".replace(" ", "")):
            ids = self.target.ids(text)[:-1]  # its stand-in is used up, so it is spelled out
        if not ids or UNKNOWN in ids:
            raise NazarError(f"The model's vocabulary cannot spell '{text}'.")
        return ids

    def detokenize(self, ids: Sequence[int], source: Tokenized) -> Tokenized:
        return self.target.decode(ids, source)

    def bounds(self, source: Tokenized) -> OutputBounds:
        opening: Sequence[int] = ()
        if source.is_all_copied:  # with nothing to translate, the model would invent a sentence
            opening = self.target.encode(source.text, source).ids if source.carried else [END]
        return OutputBounds(opening, self._usual_limit(len(source.tokens)), limits.MAX_TOKENS)

    def _usual_limit(self, source_tokens: int) -> int:
        source, target = self.settings.source, self.settings.target
        if self.settings.task == "chat":
            return 2 * target.longest + 1
        spells_out = target.tokens == "characters" and source.tokens != "characters"
        limit = (10 if spells_out else 2) * source_tokens + 12
        return max(limit, target.longest + 1) if self.settings.task == "sequence" else limit

    def start(self, sources: Sequence[Sequence[int]]) -> AbstractContextManager[Session]:
        return self.engine.start(sources)

    def pieces(self, source: Tokenized) -> Sequence[str]:
        """A stand-in shows the first text that it stands for."""
        if not source.carried:
            return self._pieces
        pieces = self._pieces.copy()
        for item in reversed(source.carried):
            if item.mark:
                pieces[self._stand_ins[item.mark]] = item.text
        return pieces

    @cached_property
    def _stand_ins(self) -> dict[str, int]:
        return dict(zip(MARKS, self.target.stand_ins(MARKS), strict=True))

    def scaled_scores(
        self, result: Result, positions: list[int], scale: Floats
    ) -> tuple[Floats, Floats]:
        with self._building:
            gradients = self._gradients
        return gradients(result.source.ids, result.target.ids, positions, scale)

    @cached_property
    def network(self) -> "Network":
        """A copy in Keras. Only gradients need it, and it takes seconds to import."""
        require_tensorflow("A model's Keras network")
        from nmt.networks.build import build_network

        network = build_network(self.settings.network, len(self.source), len(self.target))
        network.import_weights(all_in_float(self._weights))
        return network

    @cached_property
    def _gradients(self) -> "Gradients":
        require_tensorflow("Attribution")
        network = self.network  # first, so that Keras is imported with Nazar's settings
        from nmt.backends.keras_gradients import Gradients

        return Gradients(network)


def _within_limits(tokenizer: Tokenizer, text: str, source: Tokenized | None = None) -> Tokenized:
    limits.check_text(text)
    side = tokenizer.encode(text, source)
    limits.check_sentence(text, len(side.tokens))
    return side
