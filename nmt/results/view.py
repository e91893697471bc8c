"""One head's attention, merged to words or to drawable pieces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nmt.text.groups import Group, group_tokens
from nmt.text.normalise import Span
from nmt.text.tokens import END, UNKNOWN, Tokenized

Floats = NDArray[np.float32]

END_LABEL = "⟨end⟩"


@dataclass(frozen=True)
class Axis:
    """One side of a view, in logical order. The end marker has an empty span."""

    text: str
    spans: list[Span]
    tokens: list[list[int]]
    unknown: list[bool]

    @classmethod
    def of(cls, side: Tokenized, unit: str, end: bool = False) -> "Axis":
        groups = group_tokens(side, unit)
        markers = [position for position, token in enumerate(side.tokens) if token.id == END]
        if end and markers:
            groups.append(Group(len(side.text), len(side.text), markers))
        return cls(
            side.text,
            [(group.start, group.end) for group in groups],
            [group.tokens for group in groups],
            [any(side.tokens[i].id == UNKNOWN for i in group.tokens) for group in groups],
        )

    @property
    def labels(self) -> list[str]:
        return [self.text[start:end] or END_LABEL for start, end in self.spans]

    def membership(self, size: int) -> Floats:
        """[label, token]: 1 where the token stands for the label."""
        matrix = np.zeros((len(self.tokens), size), np.float32)
        for row, tokens in zip(matrix, self.tokens, strict=True):
            row[tokens] = 1
        return matrix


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
