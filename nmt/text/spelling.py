"""English spelling correction that leaves names alone."""

from functools import cache, lru_cache
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

MAX_DISTANCE = 2

# A word that is not part of an address, a handle, a code or a word in another alphabet.
_WORD = regex.compile(r"(?<![\w'’@#/]|\w\.)[A-Za-z]+(?:['’][A-Za-z]+)*(?![\w@/]|[.:'’][\w/])")
_NAMING = regex.compile(r"(?i)\b(?:name is|name['’]s|call me|called|named|mrs?\.?|ms\.?|dr\.?) $")
_SENTENCE_START = regex.compile(r"(?:^|[.!?])\W*$")
# A capital may mean a name, so a first word is corrected only to one of these.
_OPENERS = {"what", "where", "when", "which", "why", "who", "how", "hello", "thanks", "please"}
_CHAT_WORDS = {"lol", "haha", "hahaha", "btw", "omg", "idk", "thx", "pls", "yep", "nah", "hmm"}


class Correction(NamedTuple):
    typed: str
    corrected: str


def correct_spelling(text: str) -> tuple[str, list[Correction]]:
    """`text` with each unknown word replaced by the commonest of the nearest words."""
    changes: list[Correction] = []

    def replace(match: regex.Match[str]) -> str:
        typed, before = match[0], text[: match.start()]
        if _NAMING.search(before):
            return typed
        word = typed.lower().replace("’", "'")
        if typed.islower():
            corrected = nearest_word(word)
        elif typed.istitle() and _SENTENCE_START.search(before):
            near = nearest_word(word)
            corrected = near.title() if near in _OPENERS and OSA.distance(word, near) == 1 else word
        else:
            corrected = word
        if corrected == word:
            return typed
        changes.append(Correction(typed, corrected))
        return corrected

    return _WORD.sub(replace, text), changes


@lru_cache(maxsize=1 << 16)
def nearest_word(word: str) -> str:
    """The correction of one lower-case word; the word itself if it is known or nothing is near."""
    counts, by_length = _dictionary()
    if len(word) < 3 or word in counts or word in _CHAT_WORDS:
        return word
    for distance in range(1, MAX_DISTANCE + 1):
        near = [
            found[0]
            for length in range(len(word) - distance, len(word) + distance + 1)
            for found in process.extract(
                word,
                by_length.get(length, []),
                scorer=OSA.distance,
                score_cutoff=distance,
                limit=None,
            )
        ]
        if near:
            return max(near, key=lambda other: (_slip(word, other), counts[other]))
    return word


def _slip(word: str, other: str) -> bool:
    """Whether two words differ only by an apostrophe or a doubled letter, as "helo" and "hello"."""
    first, second = (regex.sub(r"'|(.)(?=\1)", "", w) for w in (word, other))
    return first == second and _dictionary()[0][other] >= 10_000


@cache
def _dictionary() -> tuple[dict[str, int], dict[int, list[str]]]:
    counts: dict[str, int] = dict(SpellChecker().word_frequency.items())
    by_length: dict[int, list[str]] = {}
    for word in counts:
        by_length.setdefault(len(word), []).append(word)
    return counts, by_length
