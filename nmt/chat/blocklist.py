"""Slurs and obscenities that a search must not spell.

A model can spell a word from any pieces and in any case, so banning token ids is not enough.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import regex


def blocked_words() -> set[str]:
    """The English lists of better-profanity and glin-profanity, with plurals."""

    def read(package: str, path: str) -> str:
        return Path(str(distribution(package).locate_file(path))).read_text(encoding="utf-8")

    listed = read("better-profanity", "better_profanity/profanity_wordlist.txt").splitlines()
    glin = read("glin-profanity", "glin_profanity/data/dictionaries/english.json")
    listed += json.loads(glin)["words"]
    words = {_plain(word).strip() for word in listed if regex.fullmatch(r"[\w .-]+", word)}
    return words | {word + "s" for word in words}


class Blocklist:
    """`words`, which may be phrases, in a vocabulary of these `spellings`."""

    def __init__(self, spellings: Sequence[bytes], words: Iterable[str]) -> None:
        self._pieces = [_plain(each.decode(errors="replace")) for each in spellings]
        self._phrases = {tuple(word.split()) for word in words}
        self._endings = {phrase[-1] for phrase in self._phrases if phrase}

    def blocks(self, before: Sequence[int], token: int) -> bool:
        """Whether `token` completes one of the words.

        A word counts as complete at the end of a token too, and a token that is one of the words is
        blocked everywhere, because runners-up show single tokens.
        """
        own = tuple(self._pieces[token].split())
        said = tuple("".join([self._pieces[id_] for id_ in (*before, token)]).split())
        return (bool(own) and own in self._phrases) or any(
            said[start:end] in self._phrases
            for end in range(len(said) - len(own) + 1, len(said) + 1)
            if said[end - 1] in self._endings
            for start in range(end)
        )


def spells_a_blocked_word(text: str) -> bool:
    """Whether a finished text holds a word or phrase that no search could have written."""
    said = f" {' '.join(_plain(text).split())} "
    return any(phrase in said for phrase in _spaced_phrases())


@cache
def _spaced_phrases() -> list[str]:
    return [f" {phrase} " for phrase in blocked_words() if phrase]


def _plain(text: str) -> str:
    """In lower case, with a space for any mark and "*" for any letter beyond ASCII."""
    return regex.sub(r"[^ a-z0-9]", "*", regex.sub(r"[^\p{L}\p{N}]+", " ", text.lower()))
