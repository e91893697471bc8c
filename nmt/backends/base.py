"""The one protocol that every way of running a model implements.

A back end turns text into tokens and runs a network. The search, the analyses and the figures are
written once, above it. It declares what it can do in `info.abilities`, and implements only the
methods of those abilities. In shapes, S is the source's length, T the target's, K the number of
tokens that the target looks at, and V the size of the vocabulary.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, NamedTuple, Protocol

from numpy.typing import NDArray

from nmt.results.model_info import ModelInfo
from nmt.results.result import Result, Translation
from nmt.results.view import Floats
from nmt.text.sentences import split_sentences
from nmt.text.tokens import Tokenized

Arrays = dict[str, NDArray[Any]]
Messages = Sequence[Mapping[str, str]]  # each has a "role" and a "content"


class Session(Protocol):
    """A batch of sources being decoded, one token at a time. Each hypothesis has a row."""

    # For each source: the token that the decoder reads first, and what the encoder captured.
    first_tokens: list[int]
    encoded: list[Arrays]

    def step(
        self, parents: list[int], tokens: list[int], override: Floats | None = None
    ) -> list[int]:
        """Read each token after its parent, which is a row of the step before or, at first, a
        source. Returns the row of each.

        `override` [K] takes its sum as a share of every head's attention, and gives it to those
        tokens.
        """

    def probabilities(self) -> Floats:
        """[row, V] for the next token."""

    def captured(self) -> Arrays:
        """The last step's tensors by name, rows first. "top_ids" and "top" [row, 1, few] are the
        likeliest tokens and their probabilities. A back end without a whole pass adds its
        attention, as "cross" and "decoder"."""


class OutputBounds(NamedTuple):
    """The tokens that an output must begin with, and how many it may have by default and at all."""

    opening: Sequence[int]
    usual_limit: int
    limit: int


class Trace(NamedTuple):
    """What a network did for one source and target. The fields are those of a `Result`."""

    probabilities: Floats  # [T]
    top_ids: NDArray[Any]  # [T, few]
    top: Floats  # [T, few]
    attention: Floats | None
    encoder_attention: Floats | None = None
    decoder_attention: Floats | None = None
    summary: Floats | None = None


class Backend(ABC):
    info: ModelInfo

    @abstractmethod
    def tokenize(self, text: str) -> Tokenized:
        """A source, or a NazarError if it is past the model's limit."""

    def tokenize_sentences(self, text: str) -> list[Tokenized]:
        return list(map(self.tokenize, split_sentences(text)))

    # Ability.READ

    def read(self, text: str, second: str = "") -> Result:
        """The self-attention of one text, or of a pair."""
        raise NotImplementedError

    # Ability.WRITE

    result_type: ClassVar[type[Result]] = Translation
    spellings: Sequence[bytes]  # what each id adds to an output, as UTF-8
    end_ids: frozenset[int]  # any of these ends an output
    threads = 1  # how many sessions it pays to run side by side
    batch_tokens = 0  # source tokens × beam that it pays to put into one session

    def tokenize_output(self, text: str, source: Tokenized) -> Tokenized:
        """An output that the model is to be made to write."""
        raise NotImplementedError

    def ids_after(self, written: Sequence[int], text: str, source: Tokenized) -> list[int]:
        """The ids that add the word or words `text` to an unfinished output."""
        raise NotImplementedError

    def detokenize(self, ids: Sequence[int], source: Tokenized) -> Tokenized:
        raise NotImplementedError

    def bounds(self, source: Tokenized) -> OutputBounds:
        raise NotImplementedError

    def start(self, sources: Sequence[Sequence[int]]) -> AbstractContextManager[Session]:
        """The sources are equally long."""
        raise NotImplementedError

    def pieces(self, source: Tokenized) -> Sequence[str]:
        """What to show for each id by itself, as a runner-up. It is empty for an end marker."""
        raise NotImplementedError

    # Ability.CONVERSE

    def tokenize_messages(self, messages: Messages) -> Tokenized:
        raise NotImplementedError

    # Ability.WHOLE_PASS

    def whole_pass(
        self, source: Sequence[int], target: Sequence[int], override: Floats | None = None
    ) -> Trace:
        """Teacher forcing in one pass. `override` has a row for each step."""
        raise NotImplementedError

    # Ability.GRADIENTS

    def scaled_scores(
        self, result: Result, positions: list[int], scale: Floats
    ) -> tuple[Floats, Floats]:
        """For each row of `scale` [B, K], which multiplies the embeddings of `result.context`: the
        log probability [B] of the target's tokens at `positions`, and its gradient [B, K]."""
        raise NotImplementedError
