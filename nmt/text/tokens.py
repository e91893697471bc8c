"""Tokens that remember where in the text they came from."""

from dataclasses import dataclass
from typing import NamedTuple

from nmt.text.carried import Carried

PAD, UNKNOWN, START, END = range(4)
SPECIAL_PIECES = ("<pad>", "<unk>", "<s>", "</s>")


class Token(NamedTuple):
    """A vocabulary entry and its span in the text as typed.

    The span is empty for the end marker, and for a piece that completes no character.
    """

    id: int
    start: int
    end: int


@dataclass(frozen=True)
class Tokenized:
    """A text and its tokens, in logical order. What is `carried` has a stand-in among them.

    `unreadable` are the words that a model has no way to read. A text `is_all_copied` if it has no
    other word, and so nothing to translate.
    """

    text: str
    tokens: tuple[Token, ...]
    carried: tuple[Carried, ...] = ()
    unreadable: tuple[str, ...] = ()
    is_all_copied: bool = False

    @property
    def ids(self) -> list[int]:
        return [token.id for token in self.tokens]
