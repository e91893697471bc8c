"""The one result object, which pages, commands and notebooks all read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nmt.errors import NazarError
from nmt.results.listing import Head, Listing
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Axis, Floats, WordView
from nmt.text.carried import Carried
from nmt.text.tokens import END, START, Token, Tokenized


@dataclass(frozen=True, eq=False, repr=False)
class Translation:
    """A model's output for one text, with everything that it looked at.

    Both sides' tokens include the end marker. The attention arrays are [layer, head, query token,
    key token], and None where the network has no such attention. Without any, `summary` is the one
    vector that the decoder got from the encoder.
    """

    model: Listing
    source: Tokenized
    target: Tokenized
    probabilities: Floats
    runners_up: Sequence[list[RunnerUp]]
    attention: Floats | None
    encoder_attention: Floats | None = None
    decoder_attention: Floats | None = None
    summary: Floats | None = None
    seconds: float = 0.0
    parts: tuple["Translation", ...] = field(default=())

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
        return self.parts or (self,)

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
        return _checked(self.attention, "attention", layer, head, self.model.default_head)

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
        place = self.head(layer, head)
        assert self.attention is not None
        return WordView.merge(source, target, self.attention[place], self.probabilities)

    def self_attention(self, side: str, layer: int, head: int, unit: str = "words") -> WordView:
        """One head of the "encoder" or the "decoder" on its own sentence, markers included."""
        if side not in ("encoder", "decoder"):
            raise NazarError(f"The side is 'encoder' or 'decoder', not '{side}'.")
        maps = self.encoder_attention if side == "encoder" else self.decoder_attention
        place = _checked(maps, "self-attention", layer, head, (0, 0))
        assert maps is not None
        queries = keys = self.source if side == "encoder" else self.target
        if side == "decoder":  # while it writes a token, the decoder has read those before it
            read = (Token(START, 0, 0), *queries.tokens[:-1])
            keys = Tokenized(queries.text, read)
        axes = Axis.of(keys, unit, end=True), Axis.of(queries, unit, end=True)
        chances = self.probabilities if side == "decoder" else np.ones(len(queries.tokens), "f")
        return WordView.merge(*axes, maps[place], chances)

    def to_dict(self) -> dict[str, Any]:
        """The text and the default word view, as plain data."""
        view = None if self.attention is None else self.words()
        return {
            "text": self.text,
            "source_words": Axis.of(self.source, "words").labels,
            "target_words": Axis.of(self.target, "words").labels,
            "attention": view and view.weights.astype(float).round(6).tolist(),
            "left_out": view and view.left_out.astype(float).round(6).tolist(),
            "finished": self.finished,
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


def join(text: str, parts: Sequence[Translation]) -> Translation:
    """One result for `text` from those of its sentences. No sentence attends to another."""
    if len(parts) == 1 and parts[0].source.text == text:
        return parts[0]
    source = _joined(text, [part.source for part in parts])
    if len(parts) == 1:
        return replace(parts[0], source=source)
    return Translation(
        parts[0].model,
        source,
        _joined(" ".join(part.text for part in parts), [part.target for part in parts]),
        np.concatenate([part.probabilities for part in parts]),
        [others for part in parts for others in part.runners_up],
        _diagonal([part.attention for part in parts]),
        _diagonal([part.encoder_attention for part in parts]),
        _diagonal([part.decoder_attention for part in parts]),
        seconds=sum(part.seconds for part in parts),
        parts=tuple(parts),
    )


def _joined(text: str, sides: Sequence[Tokenized]) -> Tokenized:
    tokens: list[Token] = []
    carried: list[Carried] = []
    offset = 0
    for side in sides:
        offset = text.index(side.text, offset)
        tokens += [Token(id_, start + offset, end + offset) for id_, start, end in side.tokens]
        carried += [c._replace(start=c.start + offset, end=c.end + offset) for c in side.carried]
        offset += len(side.text)
    return Tokenized(text, tuple(tokens), tuple(carried))


def _diagonal(blocks: Sequence[Floats | None]) -> Floats | None:
    present = [block for block in blocks if block is not None]
    if not present:
        return None
    rows, columns = (sum(block.shape[axis] for block in present) for axis in (2, 3))
    whole = np.zeros((*present[0].shape[:2], rows, columns), np.float32)
    row = column = 0
    for block in present:
        whole[:, :, row : row + block.shape[2], column : column + block.shape[3]] = block
        row, column = row + block.shape[2], column + block.shape[3]
    return whole
