"""Groups the tokens that share a label when a text is shown as words or as pieces."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from dataclasses import dataclass

import regex

from nmt.errors import NazarError
from nmt.text.normalise import CLUSTER, SPACED, Span
from nmt.text.tokens import MARKER_ROLES, Role, Tokenized

_CLOSING = r"""[.,!?;:"”»)،؛؟۔।॥…][\p{Cf}]*+"""
_OPENING = r"""["“«(¿¡]"""
_WORD = regex.compile(rf"(?:{_CLOSING})++(?!\S)|{_OPENING}|\S+?(?=(?:{_CLOSING})*+(?!\S))")
_UNITS = {"words": _WORD, "spaced": SPACED, "pieces": CLUSTER}


@dataclass
class Group:
    """A span of the text and the positions of the tokens that stand for it."""

    start: int
    end: int
    tokens: list[int]


def units(text: str, unit: str) -> list[Span]:
    """Return the spans of `text` that a label must not cut.

    The unit "words" separates punctuation from a word's edges, and "spaced" cuts only at spaces.
    "pieces" gives grapheme clusters, so that no conjunct, vowel sign or haraka is parted from its
    letter.
    """
    if unit not in _UNITS:
        raise NazarError(f"The unit is one of {', '.join(_UNITS)}, not '{unit}'.")
    return [match.span() for match in _UNITS[unit].finditer(text)]


def group_tokens(
    side: Tokenized, unit: str, hidden: Collection[Role] = MARKER_ROLES
) -> list[Group]:
    """Group every token whose role is not `hidden`.

    A unit belongs to the first token that touches it. A later token inside the same unit joins
    that group. A line break that is a token has a group of its own, a space ends the word before
    it, and any other token that touches no unit joins the next.
    """
    spans = units(side.text, unit)
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    groups: list[Group] = []
    waiting: list[int] = []
    free = 0
    for position, token in enumerate(side.tokens):
        if side.roles[position] in hidden:
            continue
        waiting.append(position)
        first, last = bisect_right(ends, token.start), bisect_left(starts, token.end) - 1
        is_space = side.text[token.start : token.end].isspace()
        if first > last and is_space and side.text[token.end - 1] == "\n":
            groups.append(Group(token.start, token.end, waiting))
            waiting = []
            continue
        if first > last and is_space and groups:
            last = free - 1
        elif token.start == token.end and first < free:
            last = first
        elif token.start == token.end or first > last:
            continue
        if last < free:
            groups[-1].tokens += waiting
        else:
            groups.append(Group(starts[max(first, free)], ends[last], waiting))
            free = last + 1
        waiting = []
    if groups:
        groups[-1].tokens += waiting
    return groups
