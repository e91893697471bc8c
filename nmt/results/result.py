"""The one result object, which pages, commands and notebooks all read. It needs no model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from nmt import notebook
from nmt.errors import NazarError
from nmt.results.model_info import MEAN, Head, HeadChoice, ModelInfo, ShownHead
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Axis, Floats, WordView
from nmt.results.warnings import warnings_of
from nmt.text.tokens import Role, Token, Tokenized, concatenated


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A model's input and output for one text, with everything that it looked at.

    Both sides' tokens include their markers. The attention arrays are [layer, head, query token,
    key token], and None where the network has no such attention. `attention` is the one that the
    main figure shows: each token of `target`, over the tokens of `context`. A network without any
    has a `summary`, the one vector that its decoder got from its encoder. A `forced` output was
    given to the model, which did not search for it.
    """

    model: ModelInfo
    source: Tokenized
    target: Tokenized
    probabilities: Floats
    runners_up: Sequence[list[RunnerUp]]
    attention: Floats | None
    encoder_attention: Floats | None = None
    decoder_attention: Floats | None = None
    summary: Floats | None = None
    seconds: float = 0.0
    forced: bool = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.source.text!r} → {self.text!r})"

    def _repr_html_(self) -> str:
        return notebook.as_html(self)

    @property
    def text(self) -> str:
        return self.target.text

    @property
    def context(self) -> Tokenized:
        """The tokens that the output could look at, which are the columns of `attention`."""
        return self.source

    @property
    def sentences(self) -> tuple["Result", ...]:
        """One result for each sentence of the source."""
        return (self,)

    @property
    def warnings(self) -> list[str]:
        """What went wrong or may have: a lost item, unreadable text, a cut-off, low confidence."""
        return list(warnings_of(self))

    @property
    def finished(self) -> bool:
        """False if the model was stopped at the length limit before it ended a sentence."""
        return self.forced or Role.END in self.target.roles[-1:]

    @property
    def has_probabilities(self) -> bool:
        """False for attention that came without them. They and `confidence` are then NaN."""
        return not np.isnan(self.probabilities).any()

    @property
    def log_probability(self) -> float:
        return float(np.log(np.maximum(self.probabilities, np.finfo(np.float32).tiny)).sum())

    @property
    def confidence(self) -> float:
        """The geometric mean of the tokens' probabilities."""
        return float(np.exp(self.log_probability / max(len(self.probabilities), 1)))

    @property
    def kinds_of_attention(self) -> dict[str, tuple[int, int]]:
        """The layers and heads of each kind that it has, of "cross", "encoder" and "decoder"."""
        first = self.sentences[0]
        arrays = first.attention, first.encoder_attention, first.decoder_attention
        return {
            kind: (array.shape[0], array.shape[1])
            for kind, array in zip(("cross", "encoder", "decoder"), arrays, strict=True)
            if array is not None
        }

    def head(self, layer: int | None = None, head: HeadChoice | None = None) -> ShownHead:
        """That layer and head of `attention`, checked. The default is the most readable one."""
        array = self.sentences[0].attention
        return _checked(array, "attention", layer, head, self.model.default_head)

    def head_weights(self, name: str, head: ShownHead) -> Floats:
        """[query token, key token] for one head of the attention array of that `name`."""
        layer: Floats = getattr(self, name)[head[0]]
        weights: Floats = layer.mean(0) if head[1] == MEAN else layer[head[1]]
        return weights

    def words(
        self,
        layer: int | None = None,
        head: HeadChoice | None = None,
        *,
        unit: str = "words",
        end: bool = False,
    ) -> WordView:
        """One head's attention between words; by default the model's most readable head.

        `head="mean"` gives the mean over a layer's heads. `unit` is "words", "pieces" or "spaced"
        (words with their punctuation). With `end`, the markers, a chat template and the attention
        sink are shown. Without it their weight is left out, and the rows are rescaled.

        >>> view = result.words(layer=0, head="mean")
        >>> view.source, view.target, view.weights
        """
        axes = Axis.of(self.context, unit, end), Axis.of(self.target, unit, end)
        return self.between(*axes, layer, head)

    def between(
        self, source: Axis, target: Axis, layer: int | None = None, head: HeadChoice | None = None
    ) -> WordView:
        """As `words`, on given axes."""
        weights = self.head_weights("attention", self.head(layer, head))
        return WordView.merge(source, target, weights, self.probabilities)

    def self_attention(
        self, side: str, layer: int, head: HeadChoice, unit: str = "words"
    ) -> WordView:
        """One head of the "encoder" or the "decoder" on its own tokens, markers included."""
        if side not in ("encoder", "decoder"):
            raise NazarError(f"The side is 'encoder' or 'decoder', not '{side}'.")
        name = f"{side}_attention"
        shown = _checked(getattr(self.sentences[0], name), "self-attention", layer, head, (0, 0))
        keys, queries = self.self_attention_axes(side, unit)
        weights = self.head_weights(name, shown)
        is_output = side == "decoder" and len(weights) == len(self.probabilities)
        probabilities = self.probabilities if is_output else np.ones(len(weights), np.float32)
        return WordView.merge(keys, queries, weights, probabilities)

    def self_attention_axes(self, side: str, unit: str) -> tuple[Axis, Axis]:
        """The keys and the queries. While a decoder writes a token, it has read those before."""
        keys = queries = self.source if side == "encoder" else self.target
        if side == "decoder":
            tokens = (Token(-1, 0, 0), *queries.tokens[:-1])
            keys = Tokenized(queries.text, tokens, (Role.START, *queries.roles[:-1]))
        return Axis.of(keys, unit, end=True), Axis.of(queries, unit, end=True)

    def to_dict(self) -> dict[str, Any]:
        """The text and the default word view, as plain data."""
        view = self.words() if self.model.attends else None
        return {
            "text": self.text,
            "source_words": Axis.of(self.context, "words").labels,
            "target_words": Axis.of(self.target, "words").labels,
            "attention": view and view.weights.astype(float).round(6).tolist(),
            "left_out": view and view.left_out.astype(float).round(6).tolist(),
            "finished": self.finished,
            "warnings": self.warnings,
        }

    def save(self, path: str | PathLike[str]) -> None:
        """Keep the whole result in an .npz file, which `nmt.open` reads without the model.

        >>> result.save("result.npz")
        """
        from nmt.results.saving import save  # here, because that module builds results

        save(self, path)


class Translation(Result):
    """The result of an encoder-decoder model. `attention` is its cross-attention."""


class Continuation(Result):
    """The result of a decoder-only model. Its prompt and its output are two spans of one sequence.

    `decoder_attention` is that whole sequence over itself. `attention` has the rows that chose the
    output's tokens, which are those of the token before each.
    """

    @cached_property
    def context(self) -> Tokenized:
        is_reply = Role.TEMPLATE in self.source.roles[-1:]
        prompt = self.source.text + "\n" * is_reply
        return concatenated(prompt + self.text, [(0, self.source), (len(prompt), self.target)])

    def self_attention_axes(self, side: str, unit: str) -> tuple[Axis, Axis]:
        axis = Axis.of(self.context, unit, end=True)
        return axis, axis


class Reading(Result):
    """The result of an encoder-only model. `attention` is its self-attention, and `target` is the
    source again, with the likeliest token in place of each mask."""

    @property
    def finished(self) -> bool:
        return True


@dataclass(frozen=True, eq=False, repr=False)
class Imported(Result):
    """Attention that was computed elsewhere, as `nmt.from_arrays` returns it.

    Nothing is known of how its output was chosen. Its only warnings are `notes` on the arrays.
    """

    notes: tuple[str, ...] = ()

    @property
    def finished(self) -> bool:
        return True

    @property
    def warnings(self) -> list[str]:
        return list(self.notes)

    def self_attention_axes(self, side: str, unit: str) -> tuple[Axis, Axis]:
        axis = Axis.of(self.source, unit, end=True)
        return axis, axis


def _checked(
    array: Floats | None, kind: str, layer: int | None, head: HeadChoice | None, default: Head
) -> ShownHead:
    if array is None:
        raise NazarError(f"This model has no {kind}, so it has no heatmap or alignment of it.")
    layer, head = default[0] if layer is None else layer, default[1] if head is None else head
    layers, heads = array.shape[:2]
    if not (_is_index(layer, layers) and (head == MEAN or _is_index(head, heads))):
        raise NazarError(
            f"There is no layer {layer}, head {head}: counted from 0, this model has layers 0 to "
            f"{layers - 1} and heads 0 to {heads - 1}."
        )
    return layer % layers, MEAN if head == MEAN else head % heads


def _is_index(value: object, count: int) -> bool:
    return isinstance(value, Integral) and -count <= int(value) < count
