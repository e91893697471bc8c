"""Finds what a model cannot read: other scripts, unknown words, and symbols that it never saw."""

from collections.abc import Collection
from dataclasses import replace

import regex

from nmt.text.alphabets import foreign_letters
from nmt.text.groups import units
from nmt.text.tokens import UNKNOWN, Tokenized

_SYMBOL = regex.compile(r"[\p{So}\p{Sc}\p{Extended_Pictographic}]")


def with_unreadable(
    side: Tokenized, read: str, scripts: Collection[str], characters: Collection[str]
) -> Tokenized:
    """Return `side` with its `unreadable` and `is_all_copied` filled in.

    `read` is the text as the model gets it. `scripts` and `characters` describe its vocabulary.
    """
    unknown = {each for each in _SYMBOL.findall(read) if each not in characters}
    unknown |= foreign_letters(read, scripts)
    legible = any(each.isalnum() and each not in unknown for each in read)
    # A text of punctuation alone still goes to the model, unless it has something to copy or an
    # unknown symbol.
    is_all_copied = not legible and bool(unknown or side.carried or not read)
    # A related language's own letters, such as Urdu's, reach the model only as bytes.
    unknown |= {each for each in read if each.isalpha() and each not in characters}
    kinds = ("foreign", "name") if is_all_copied else ("foreign",)
    words = [item.text for item in side.carried if item.kind in kinds]
    failed = [token.start for token in side.tokens if token.id == UNKNOWN]
    if unknown or failed:
        words += [
            side.text[start:end]
            for start, end in units(side.text, "words")
            if not unknown.isdisjoint(side.text[start:end].lower())
            or any(start <= place < end for place in failed)
        ]
    if not (words or is_all_copied):
        return side
    return replace(side, unreadable=tuple(words), is_all_copied=is_all_copied)
