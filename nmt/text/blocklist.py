"""Slurs and obscenities as an automaton over a vocabulary, for the search to follow.

A model can spell a word from any pieces and in any case, so banning token ids is not enough.
"""

import json
import string
from collections.abc import Iterable, Sequence
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray

BLOCKED = -1

_SYMBOLS = " " + string.ascii_lowercase + string.digits + "*"  # "*" is any other letter


def blocked_words() -> set[str]:
    """The English lists of better-profanity and glin-profanity, with plurals."""

    def read(package: str, path: str) -> str:
        return Path(str(distribution(package).locate_file(path))).read_text(encoding="utf-8")

    listed = read("better-profanity", "better_profanity/profanity_wordlist.txt").splitlines()
    glin = read("glin-profanity", "glin_profanity/data/dictionaries/english.json")
    listed += json.loads(glin)["words"]
    words = {_plain(word).strip() for word in listed if regex.fullmatch(r"[\w .-]+", word)}
    return words | {word + "s" for word in words}


def transitions(spellings: Sequence[bytes], words: Iterable[str]) -> NDArray[np.int16]:
    """[state, token]: the state after a token, or BLOCKED if it completes one of `words`.

    State 0 starts a text. A word counts as complete at the end of a token too, and a token that is
    one of the words is blocked everywhere, because runners-up show single tokens.
    """
    patterns = {" " + word for word in words}
    # A state is the longest end of the text so far with which a pattern begins.
    states = sorted({pattern[:n] for pattern in patterns for n in range(1, len(pattern) + 1)})
    states.append("")
    number = {state: index for index, state in enumerate(states)}

    def endings(text: str) -> list[str]:
        return [text[i:] for i, symbol in enumerate(text) if symbol == " "]

    def follow(state: str, symbol: str) -> int:
        text = state if symbol == " " and state.endswith(" ") else state + symbol
        return next((number[end] for end in endings(text) if end in number), number[""])

    after = {s: np.array([follow(state, s) for state in states], np.int16) for s in _SYMBOLS}
    complete = np.array([any(end in patterns for end in endings(state)) for state in states])
    table = np.empty((len(spellings), len(states)), np.int16)
    for id_, spelling in enumerate(spellings):
        piece = _plain(spelling.decode(errors="replace"))
        reached = np.arange(len(states), dtype=np.int16)
        blocked = np.full(len(states), " " + piece.strip() in patterns)
        for position, symbol in enumerate(piece):
            if symbol == " " and position:
                blocked |= complete.take(reached)
            reached = after[symbol].take(reached)
        table[id_] = np.where(blocked | complete.take(reached), BLOCKED, reached)
    return np.ascontiguousarray(table.T)


def _plain(text: str) -> str:
    return regex.sub(r"[^ a-z0-9]", "*", regex.sub(r"[^\p{L}\p{N}]+", " ", text.lower()))
