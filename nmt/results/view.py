"""One head's attention, merged to words or to drawable pieces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nmt.errors import NazarError
from nmt.text.groups import Group, group_tokens
from nmt.text.normalise import Span
from nmt.text.tokens import MARKER_ROLES, Role, Tokenized

Floats = NDArray[np.float32]

START_LABEL, END_LABEL, TEMPLATE_LABEL = "‹start›", "‹end›", "‹template›"

# The roles that a view leaves out unless it is asked for them, as a note names each.
_LEFT_OUT = {
    Role.TEMPLATE: "the chat template",
    Role.SINK: "the first token (an attention sink)",
    Role.START: "the start marker",
    Role.END: "the end marker",
}


@dataclass(frozen=True)
class Axis:
    """One side of a view, in logical order: for each label, its span and its tokens' positions.

    A marker has an empty span. `hidden` names what has tokens but no label.
    """

    text: str
    labels: list[str]
    spans: list[Span]
    tokens: list[list[int]]
    unknown: list[bool]
    hidden: str = ""

    @classmethod
    def of(cls, side: Tokenized, unit: str, end: bool = False) -> "Axis":
        """With `end`, every token has a label. All markers of one kind share theirs."""
        return cls._showing(side, unit, set(_LEFT_OUT) if end else set())

    @classmethod
    def to_choose_from(cls, side: Tokenized, unit: str) -> "Axis":
        """The labels of the usual view, and after them the end marker."""
        return cls._showing(side, unit, {Role.END})

    @classmethod
    def _showing(cls, side: Tokenized, unit: str, shown: set[Role]) -> "Axis":
        groups = group_tokens(side, unit, MARKER_ROLES | {Role.SINK} - shown)
        labels = [side.text[group.start : group.end] for group in groups]
        markers = {Role.END: END_LABEL, Role.TEMPLATE: TEMPLATE_LABEL, Role.START: START_LABEL}
        for marker, label in markers.items():
            if marker in shown and marker in side.roles:
                place, index = (len(side.text), len(groups)) if marker is Role.END else (0, 0)
                positions = [i for i, role in enumerate(side.roles) if role == marker]
                groups.insert(index, Group(place, place, positions))
                labels.insert(index, label)
        hidden = [name for role, name in _LEFT_OUT.items() if role in set(side.roles) - shown]
        return cls(
            side.text,
            labels,
            [(group.start, group.end) for group in groups],
            [group.tokens for group in groups],
            [any(side.roles[i] == Role.UNKNOWN for i in group.tokens) for group in groups],
            " and ".join(hidden),
        )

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

    named = {
        span: label for axis in axes for span, label in zip(axis.spans, axis.labels, strict=True)
    }
    labels = [axes[0].text[start:end] or named[start, end] for start, end in spans]

    def on_spans(axis: Axis) -> Axis:
        groups = [members(axis, span) for span in spans]
        tokens = [[token for index in group for token in axis.tokens[index]] for group in groups]
        unknown = [any(axis.unknown[index] for index in group) for group in groups]
        return Axis(axis.text, labels, spans, tokens, unknown, axis.hidden)

    return list(map(on_spans, axes))


@dataclass(frozen=True)
class WordView:
    """`weights[i, j]` is how much `target[i]` looked at `source[j]`. Each row sums to 1.

    `left_out[i]` is the share of the row that went to hidden tokens before rescaling, and
    `confidence[i]` is the product of the probabilities of the row's tokens.
    """

    source_axis: Axis
    target_axis: Axis
    weights: Floats
    left_out: Floats
    confidence: Floats

    @classmethod
    def merge(
        cls, source: Axis, target: Axis, attention: Floats, probabilities: Floats
    ) -> "WordView":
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
            confidence=np.array(
                [probabilities[tokens].prod() for tokens in target.tokens], np.float32
            ),
        )

    @property
    def source(self) -> list[str]:
        return self.source_axis.labels

    @property
    def target(self) -> list[str]:
        return self.target_axis.labels
