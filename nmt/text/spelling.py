"""English spelling correction that leaves names and British spellings alone.

No list holds every name. So an unknown word is corrected only if it is a likely mistyping of a
common word. The shorter it is, the more common that word must be.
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
# A correction's score is log10 of its count in the dictionary, minus the costs of the typing slips.
LIKELY_SLIP, LOST_LETTER, USUAL_SLIP, ODD_SLIP = 0.5, 1.0, 1.5, 2.5
RAREST = 100  # A word with a lower count is never offered as a correction.
# These letters sound alike, or are neighbours on a keyboard.
_ALIKE = "aeiouy ck cs sz"
_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
_CONFUSED = {pair for letters in _ALIKE.split() for pair in permutations(letters, 2)} | {
    pair for row in _ROWS for pair in (*pairwise(row), *pairwise(row[::-1]))
}

# This matches a word unless it is part of an address, a handle, a code or a word in another
# alphabet.
_WORD = regex.compile(r"(?<![\w'’@#/]|\w\.)[A-Za-z]+(?:['’][A-Za-z]+)*(?![\w@/]|[.:'’][\w/])")
_NAMING = regex.compile(r"(?i)\b(?:name is|name['’]s|call me|called|named|mrs?\.?|ms\.?|dr\.?) $")
_SENTENCE_START = regex.compile(r"(?:^|[.!?])\W*$")
# A capital may mean a name, so a capitalised first word is corrected only to one of these.
_OPENERS = {"what", "where", "when", "which", "why", "who", "how", "hello", "thanks", "please"}
_CHAT_WORDS = {"lol", "haha", "hahaha", "btw", "omg", "idk", "thx", "pls", "yep", "nah", "hmm"}


class Correction(NamedTuple):
    typed: str
    corrected: str


def correct_spelling(text: str) -> tuple[str, list[Correction]]:
    """Return `text` with each likely typing mistake corrected, and the list of corrections."""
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
    """Return the correction of a lower-case word, or the word itself if it may be intended."""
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
    """Return the score to beat.

    Many short names are one slip from a word, but few long ones are.
    """
    return max(7 - 0.7 * letters, 0)


def _cost(meant: str, typed: str) -> float:
    """Return the cost of mistyping `meant` as `typed`. Less likely slips cost more."""
    distance = OSA.distance(meant, typed)
    if distance == 1 and sorted(meant) == sorted(typed):  # Two letters are swapped.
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
    # People seldom mistype the first letter, and few English words end like Priya or Ravi.
    if meant[0] != typed[0]:
        cost += USUAL_SLIP
    if typed[-1] in "aiou" and meant[-1] != typed[-1]:
        cost += USUAL_SLIP
    return cost


def _without_doubles(word: str) -> str:
    """Drop doubled letters and apostrophes: "helo" matches "hello" and "dont" matches "don't"."""
    return regex.sub(r"'|(.)(?=\1)", "", word)


@cache
def _dictionary() -> tuple[dict[str, int], dict[int, list[str]]]:
    counts: dict[str, int] = dict(SpellChecker().word_frequency.items())
    by_length: dict[int, list[str]] = {}
    for word in counts:
        if counts[word] >= RAREST:
            by_length.setdefault(len(word), []).append(word)
    return counts, by_length
