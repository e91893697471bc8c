"""One head's attention, merged to words or to drawable pieces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nmt.errors import NazarError
from nmt.text.groups import Group, group_tokens
from nmt.text.normalise import Span
from nmt.text.tokens import END, START, UNKNOWN, Tokenized

Floats = NDArray[np.float32]

START_LABEL, END_LABEL = "‹start›", "‹end›"


@dataclass(frozen=True)
class Axis:
    """One side of a view, in logical order. A marker has an empty span."""

    text: str
    spans: list[Span]
    tokens: list[list[int]]
    unknown: list[bool]

    @classmethod
    def of(cls, side: Tokenized, unit: str, end: bool = False) -> "Axis":
        groups = group_tokens(side, unit)
        for marker, place, index in ((END, len(side.text), len(groups)), (START, 0, 0)):
            positions = [i for i, token in enumerate(side.tokens) if token.id == marker]
            if end and positions:
                groups.insert(index, Group(place, place, positions))
        return cls(
            side.text,
            [(group.start, group.end) for group in groups],
            [group.tokens for group in groups],
            [any(side.tokens[i].id == UNKNOWN for i in group.tokens) for group in groups],
        )

    @property
    def labels(self) -> list[str]:
        return [
            self.text[start:end] or (END_LABEL if end == len(self.text) else START_LABEL)
            for start, end in self.spans
        ]

    def tokens_of(self, label: int) -> list[int]:
        if not 0 <= label < len(self.spans):
            raise NazarError(f"There is no word {label}: '{self.text}' has {len(self.spans)}.")
        return self.tokens[label]

    def membership(self, size: int) -> Floats:
        """[label, token]: 1 where the token stands for the label."""
        matrix = np.zeros((len(self.tokens), size), np.float32)
        for row, tokens in zip(matrix, self.tokens, strict=True):
            row[tokens] = 1
        return matrix


def shared_axes(axes: Sequence[Axis], whole: bool = False) -> list[Axis]:
    """Several tokenizers' axes of one text, with the same labels on each.

    Labels that overlap are merged. A label may have no token on an axis whose model drops it, as
    some drop punctuation; with `whole` such labels are left out.
    """
    spans: list[Span] = []
    for start, end in sorted({span for axis in axes for span in axis.spans}):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))

    def members(axis: Axis, span: Span) -> list[int]:
        inside = (own == span or span[0] <= own[0] < own[1] <= span[1] for own in axis.spans)
        return [index for index, within in enumerate(inside) if within]

    if whole:
        spans = [span for span in spans if all(members(axis, span) for axis in axes)]

    def on_spans(axis: Axis) -> Axis:
        groups = [members(axis, span) for span in spans]
        tokens = [[token for index in group for token in axis.tokens[index]] for group in groups]
        return Axis(axis.text, spans, tokens, [any(axis.unknown[i] for i in g) for g in groups])

    return list(map(on_spans, axes))


@dataclass(frozen=True)
class WordView:
    """`weights[i, j]` is how much `target[i]` looked at `source[j]`. Each row sums to 1.

    `left_out[i]` is the share of the row that went to the end marker before rescaling, and
    `confidence[i]` is the product of the probabilities of the row's tokens.
    """

    source_axis: Axis
    target_axis: Axis
    weights: Floats
    left_out: Floats
    confidence: Floats

    @classmethod
    def merge(cls, source: Axis, target: Axis, attention: Floats, chances: Floats) -> "WordView":
        """Sum `attention` [target token, source token] over source pieces, average over target."""
        rows, columns = target.membership(len(attention)), source.membership(attention.shape[1])
        merged = (rows / rows.sum(1, keepdims=True)) @ attention @ columns.T
        kept = merged.sum(1, keepdims=True)
        floored = merged + np.finfo(np.float32).tiny
        return cls(
            source,
            target,
            weights=floored / floored.sum(1, keepdims=True),
            left_out=np.clip(1 - kept[:, 0], 0, 1),
            confidence=np.array([chances[tokens].prod() for tokens in target.tokens], np.float32),
        )

    @property
    def source(self) -> list[str]:
        return self.source_axis.labels

    @property
    def target(self) -> list[str]:
        return self.target_axis.labels
