"""One result for a text of several sentences, which were translated apart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from nmt.results.model_info import ShownHead
from nmt.results.result import Result, Translation
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Floats
from nmt.results.warnings import named
from nmt.text.tokens import Tokenized, concatenated


def join(text: str, parts: Sequence[Result]) -> Result:
    """One result for `text` from those of its sentences."""
    if parts[1:]:
        return Paragraph(text, parts)
    if parts[0].source.text == text:
        return parts[0]
    return replace(parts[0], source=_joined(text, [parts[0].source]))


class Paragraph(Translation):
    """Its output has the line breaks of its source.

    No sentence attends to another, so its attention arrays are nearly all zeros, and would grow
    with the square of the text. They are put together only when they are asked for.
    """

    _parts: tuple[Result, ...]

    def __init__(self, text: str, parts: Sequence[Result]) -> None:
        sources = [part.source for part in parts]
        starts = _starts(text, sources)
        ends = [start + len(side.text) for start, side in zip(starts, sources, strict=True)]
        gaps = [
            text[end:start] for (end, _), (_, start) in pairwise(zip(ends, starts, strict=True))
        ]
        breaks = ["\n" * (len(f".{gap}.".splitlines()) - 1) or " " for gap in gaps]
        output = "".join(gap + part.text for gap, part in zip(["", *breaks], parts, strict=True))
        vars(self).update(  # a result is frozen
            _parts=tuple(parts),
            model=parts[0].model,
            source=_joined(text, sources),
            target=_joined(output, [part.target for part in parts]),
            probabilities=np.concatenate([part.probabilities for part in parts]),
            seconds=sum(part.seconds for part in parts),
        )

    @property
    def sentences(self) -> tuple[Result, ...]:
        return self._parts

    @property
    def finished(self) -> bool:
        return all(part.finished for part in self._parts)

    @property
    def warnings(self) -> list[str]:
        """Each says which sentence it is about."""
        return [
            f"In {named([part.source.text])}: {warning}"
            for part in self._parts
            for warning in part.warnings
        ]

    @property
    def runners_up(self) -> Sequence[list[RunnerUp]]:
        return [others for part in self._parts for others in part.runners_up]

    @property
    def attention(self) -> Floats | None:
        return _diagonal([part.attention for part in self._parts])

    @property
    def encoder_attention(self) -> Floats | None:
        return _diagonal([part.encoder_attention for part in self._parts])

    @property
    def decoder_attention(self) -> Floats | None:
        return _diagonal([part.decoder_attention for part in self._parts])

    def head_weights(self, name: str, head: ShownHead) -> Floats:
        whole = _diagonal([part.head_weights(name, head) for part in self._parts])
        assert whole is not None
        return whole


def _starts(text: str, sides: Sequence[Tokenized]) -> list[int]:
    starts, end = [], 0
    for side in sides:
        starts.append(text.index(side.text, end))
        end = starts[-1] + len(side.text)
    return starts


def _joined(text: str, sides: Sequence[Tokenized]) -> Tokenized:
    return concatenated(text, zip(_starts(text, sides), sides, strict=True))


def _diagonal(blocks: Sequence[Floats | None]) -> Floats | None:
    """The blocks along the diagonal of their last two axes."""
    present = [block for block in blocks if block is not None]
    if not present:
        return None
    rows, columns = (sum(block.shape[axis] for block in present) for axis in (-2, -1))
    whole = np.zeros((*present[0].shape[:-2], rows, columns), np.float32)
    row = column = 0
    for block in present:
        whole[..., row : row + block.shape[-2], column : column + block.shape[-1]] = block
        row, column = row + block.shape[-2], column + block.shape[-1]
    return whole
