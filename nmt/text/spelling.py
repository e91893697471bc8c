"""English spelling correction that leaves names and British spellings alone.

No list holds every name. So an unknown word is changed only if a likely slip turns a common word
into it, and the shorter it is, the commoner that word must be.
"""

import math
from functools import cache, lru_cache
from itertools import pairwise, permutations
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein
from spellchecker import SpellChecker

from nmt.text.british import is_british
from nmt.text.names import is_name

MAX_DISTANCE = 2
# A correction's score is the power of ten of its count in the dictionary, less its slips' costs.
LIKELY_SLIP, LOST_LETTER, USUAL_SLIP, ODD_SLIP = 0.5, 1.0, 1.5, 2.5
RAREST = 100  # no word with a lower count is ever a correction
# Letters that sound alike, or are neighbours on a keyboard.
_ALIKE = "aeiouy ck cs sz"
_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
_CONFUSED = {pair for letters in _ALIKE.split() for pair in permutations(letters, 2)} | {
    pair for row in _ROWS for pair in (*pairwise(row), *pairwise(row[::-1]))
}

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
    """`text` with each likely typing mistake corrected."""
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
    """The correction of one lower-case word; the word itself if it may well be meant."""
    counts, by_length = _dictionary()
    stem = word.removesuffix("'s")
    if len(word) < 3 or word in _CHAT_WORDS or stem in counts or word in counts:
        return word
    if is_name(stem) or is_british(stem, counts):
        return word
    near = [
        found[0]
        for length in range(len(word) - MAX_DISTANCE, len(word) + MAX_DISTANCE + 1)
        for found in process.extract(
            word,
            by_length.get(length, []),
            scorer=OSA.distance,
            score_cutoff=MAX_DISTANCE,
            limit=None,
        )
    ]
    best, to_beat = word, _score_needed(len(word))
    for other in sorted(near, key=counts.__getitem__, reverse=True):
        if (commonness := math.log10(counts[other])) <= to_beat:
            break
        if (score := commonness - _cost(other, word)) > to_beat:
            best, to_beat = other, score
    return best


def _score_needed(letters: int) -> float:
    """Many short names are one slip from a word, and hardly any long ones."""
    return max(7 - 0.7 * letters, 0)


def _cost(meant: str, typed: str) -> float:
    """How unlikely the slips are that turn `meant` into `typed`."""
    distance = OSA.distance(meant, typed)
    if distance == 1 and sorted(meant) == sorted(typed):  # two letters are swapped
        return LIKELY_SLIP
    meant, typed = _without_doubles(meant), _without_doubles(typed)
    if meant == typed:
        return LIKELY_SLIP * distance
    cost = 0.0
    for edit in Levenshtein.editops(meant, typed):
        if edit.tag == "delete":
            cost += LOST_LETTER
        elif edit.tag == "replace":
            letters = meant[edit.src_pos], typed[edit.dest_pos]
            cost += USUAL_SLIP if letters in _CONFUSED else ODD_SLIP
        else:
            cost += USUAL_SLIP if typed[edit.dest_pos] == "e" else ODD_SLIP
    # People seldom miss the first letter, and few English words end as Priya and Ravi do.
    cost += USUAL_SLIP * (meant[0] != typed[0])
    return cost + USUAL_SLIP * (typed[-1] in "aiou" and meant[-1] != typed[-1])


def _without_doubles(word: str) -> str:
    """So that "helo" and "hello" are alike, and "dont" and "don't"."""
    return regex.sub(r"'|(.)(?=\1)", "", word)


@cache
def _dictionary() -> tuple[dict[str, int], dict[int, list[str]]]:
    counts: dict[str, int] = dict(SpellChecker().word_frequency.items())
    by_length: dict[int, list[str]] = {}
    for word in counts:
        if counts[word] >= RAREST:
            by_length.setdefault(len(word), []).append(word)
    return counts, by_length
