"""Tokens that remember where in the text they came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from nmt.text.carried import Carried

# These are the first four ids in each of Nazar's own vocabularies. Other models number their tokens
# differently, so code that reads a result uses a token's `Role` instead.
PAD, UNKNOWN, START, END = range(4)
SPECIAL_PIECES = ("<pad>", "<unk>", "<s>", "</s>")


class Role(StrEnum):
    """What a token is there for."""

    TEXT = "text"
    UNKNOWN = "unknown"  # This is text that the vocabulary lacks.
    START = "start"  # This is a marker before the text, such as [CLS] or a language code.
    END = "end"  # This is a marker after the text, such as </s> or [SEP].
    TEMPLATE = "template"  # This is what a chat template wraps the messages in.
    SINK = "sink"  # This is a decoder-only model's first token, which idle heads attend to.


MARKER_ROLES = frozenset({Role.START, Role.END, Role.TEMPLATE})
_OWN_ROLES = {UNKNOWN: Role.UNKNOWN, START: Role.START, END: Role.END}


def own_roles(ids: Iterable[int]) -> tuple[Role, ...]:
    """Return the roles of ids from one of Nazar's own vocabularies."""
    return tuple([_OWN_ROLES.get(id_, Role.TEXT) for id_ in ids])


class Token(NamedTuple):
    """A vocabulary entry and its span in the text as typed.

    The span is empty for a marker, and for a piece that completes no character.
    """

    id: int
    start: int
    end: int


@dataclass(frozen=True)
class Tokenized:
    """A text and its tokens, in logical order, with a role for each token.

    `carried` are the items that are copied to the output, and `unreadable` are the words that the
    model cannot read. `is_all_copied` says that nothing else is left to translate.
    """

    text: str
    tokens: tuple[Token, ...] = ()
    roles: tuple[Role, ...] = ()
    carried: tuple[Carried, ...] = ()
    unreadable: tuple[str, ...] = ()
    is_all_copied: bool = False

    @property
    def ids(self) -> list[int]:
        return [token.id for token in self.tokens]


def concatenated(text: str, sides: Iterable[tuple[int, Tokenized]]) -> Tokenized:
    """Join the tokenized parts of `text` into one, given the offset at which each begins."""
    tokens: list[Token] = []
    roles: list[Role] = []
    carried: list[Carried] = []
    unreadable: list[str] = []
    is_all_copied = True
    for offset, side in sides:
        tokens += [Token(id_, start + offset, end + offset) for id_, start, end in side.tokens]
        carried += [c._replace(start=c.start + offset, end=c.end + offset) for c in side.carried]
        roles += side.roles
        unreadable += side.unreadable
        is_all_copied &= side.is_all_copied
    return Tokenized(
        text, tuple(tokens), tuple(roles), tuple(carried), tuple(unreadable), is_all_copied
    )
