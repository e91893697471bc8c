"""The one result object, which pages, commands and notebooks all read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nmt.errors import NazarError
from nmt.results.model_info import Head, ModelInfo
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Axis, Floats, WordView
from nmt.results.warnings import warnings_of
from nmt.text.tokens import END, START, Token, Tokenized


@dataclass(frozen=True, eq=False, repr=False)
class Translation:
    """A model's output for one text, with everything that it looked at.

    Both sides' tokens include the end marker. The attention arrays are [layer, head, query token,
    key token], and None where the network has no such attention. Without any, `summary` is the one
    vector that the decoder got from the encoder. A `forced` output was given, and not searched for.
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
        return f"Translation({self.source.text!r} → {self.text!r})"

    def _repr_html_(self) -> str:
        return drawn(self)

    @property
    def text(self) -> str:
        return self.target.text

    @property
    def sentences(self) -> tuple["Translation", ...]:
        """One result for each sentence of the source."""
        return (self,)

    @property
    def warnings(self) -> list[str]:
        """What went wrong or may have: a lost item, unreadable text, a cut-off, low confidence."""
        return list(warnings_of(self))

    @property
    def finished(self) -> bool:
        """False if the model was stopped at the length limit before it ended a sentence."""
        return all(END in part.target.ids[-1:] for part in self.sentences)

    @property
    def log_probability(self) -> float:
        return float(np.log(np.maximum(self.probabilities, np.finfo(np.float32).tiny)).sum())

    @property
    def confidence(self) -> float:
        """The geometric mean of the tokens' probabilities."""
        return float(np.exp(self.log_probability / len(self.probabilities)))

    def head(self, layer: int | None = None, head: int | None = None) -> Head:
        """That layer and head of the cross-attention, checked; by default the most readable."""
        maps = self.sentences[0].attention
        return _checked(maps, "attention", layer, head, self.model.default_head)

    def head_map(self, name: str, head: Head) -> Floats:
        """[query token, key token] for one head of the attention array of that `name`."""
        maps: Floats = getattr(self, name)
        return maps[head[0], head[1]]  # type: ignore[no-any-return]

    def words(
        self,
        layer: int | None = None,
        head: int | None = None,
        *,
        unit: str = "words",
        end: bool = False,
    ) -> WordView:
        """One head's cross-attention; by default the model's most readable, between words.

        `unit` is "words", "pieces" or "spaced" (words with their punctuation). With `end` the end
        markers are shown; without it their weight is left out and the rows are rescaled.
        """
        axes = Axis.of(self.source, unit, end), Axis.of(self.target, unit, end)
        return self.between(*axes, layer, head)

    def between(
        self, source: Axis, target: Axis, layer: int | None = None, head: int | None = None
    ) -> WordView:
        """As `words`, on given axes."""
        attention = self.head_map("attention", self.head(layer, head))
        return WordView.merge(source, target, attention, self.probabilities)

    def self_attention(self, side: str, layer: int, head: int, unit: str = "words") -> WordView:
        """One head of the "encoder" or the "decoder" on its own sentence, markers included."""
        if side not in ("encoder", "decoder"):
            raise NazarError(f"The side is 'encoder' or 'decoder', not '{side}'.")
        name = f"{side}_attention"
        place = _checked(getattr(self.sentences[0], name), "self-attention", layer, head, (0, 0))
        queries = keys = self.source if side == "encoder" else self.target
        if side == "decoder":  # while it writes a token, the decoder has read those before it
            read = (Token(START, 0, 0), *queries.tokens[:-1])
            keys = Tokenized(queries.text, read)
        axes = Axis.of(keys, unit, end=True), Axis.of(queries, unit, end=True)
        chances = self.probabilities if side == "decoder" else np.ones(len(queries.tokens), "f")
        return WordView.merge(*axes, self.head_map(name, place), chances)

    def to_dict(self) -> dict[str, Any]:
        """The text and the default word view, as plain data."""
        view = self.words() if self.model.attends else None
        return {
            "text": self.text,
            "source_words": Axis.of(self.source, "words").labels,
            "target_words": Axis.of(self.target, "words").labels,
            "attention": view and view.weights.astype(float).round(6).tolist(),
            "left_out": view and view.left_out.astype(float).round(6).tolist(),
            "finished": self.finished,
            "warnings": self.warnings,
        }


def drawn(result: Any) -> str:
    """For a notebook. Figures are imported only then."""
    from nmt.figures.exports import notebook_html

    return notebook_html(result)


def _checked(
    maps: Floats | None, kind: str, layer: int | None, head: int | None, default: Head
) -> Head:
    if maps is None:
        raise NazarError(f"This model has no {kind}, so it has no heatmap or alignment of it.")
    layer, head = default[0] if layer is None else layer, default[1] if head is None else head
    layers, heads = maps.shape[:2]
    if not (-layers <= layer < layers and -heads <= head < heads):
        raise NazarError(
            f"There is no layer {layer}, head {head}: counted from 0, this model has layers 0 to "
            f"{layers - 1} and heads 0 to {heads - 1}."
        )
    return layer % layers, head % heads
