"""The one result object, which pages, commands and notebooks all read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from nmt.errors import NazarError
from nmt.results.view import Axis, Floats, WordView
from nmt.text.tokens import END, Token, Tokenized


class RunnerUp(NamedTuple):
    """A token that the model could have written in place of the one it wrote."""

    text: str
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Translation:
    """A model's output for one text, with everything that it looked at.

    Both sides' tokens include the end marker. The attention arrays are [layer, head, query token,
    key token], and None where the network has no such attention.
    """

    source: Tokenized
    target: Tokenized
    probabilities: Floats
    runners_up: list[list[RunnerUp]]
    attention: Floats | None
    encoder_attention: Floats | None = None
    decoder_attention: Floats | None = None
    default_head: tuple[int, int] = (0, 0)
    parts: tuple["Translation", ...] = field(default=())

    def __repr__(self) -> str:
        return f"Translation({self.source.text!r} → {self.text!r})"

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
        if self.attention is None:
            raise NazarError("This model has no attention, so it has no heatmap or alignment.")
        layer = self.default_head[0] if layer is None else layer
        head = self.default_head[1] if head is None else head
        layers, heads = self.attention.shape[:2]
        if not (-layers <= layer < layers and -heads <= head < heads):
            raise NazarError(
                f"There is no layer {layer}, head {head}: this model has layers 0 to {layers - 1} "
                f"and heads 0 to {heads - 1}."
            )
        source, target = Axis.of(self.source, unit, end), Axis.of(self.target, unit, end)
        return WordView.merge(source, target, self.attention[layer, head], self.probabilities)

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


def join(text: str, parts: Sequence[Translation]) -> Translation:
    """One result for `text` from those of its sentences. No sentence attends to another."""
    source = _joined(text, [part.source for part in parts])
    if len(parts) == 1:
        return replace(parts[0], source=source)
    return Translation(
        source,
        _joined(" ".join(part.text for part in parts), [part.target for part in parts]),
        np.concatenate([part.probabilities for part in parts]),
        [others for part in parts for others in part.runners_up],
        _diagonal([part.attention for part in parts]),
        _diagonal([part.encoder_attention for part in parts]),
        _diagonal([part.decoder_attention for part in parts]),
        parts[0].default_head,
        tuple(parts),
    )


def _joined(text: str, sides: Sequence[Tokenized]) -> Tokenized:
    tokens: list[Token] = []
    offset = 0
    for side in sides:
        offset = text.index(side.text, offset)
        tokens += [Token(id_, start + offset, end + offset) for id_, start, end in side.tokens]
        offset += len(side.text)
    return Tokenized(text, tuple(tokens))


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
