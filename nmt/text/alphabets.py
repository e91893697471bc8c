"""Finds the scripts that a vocabulary is written in, and the letters that lie outside them."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

# A script with a smaller share of a vocabulary's letters is ignored: the model has hardly seen it.
LEAST_SHARE = 0.01


@lru_cache(maxsize=1 << 14)
def script_of(character: str) -> str:
    """Return the first word of a letter's Unicode name, such as "LATIN", or "" for a non-letter."""
    plain = unicodedata.normalize("NFKC", character)[0]
    if not plain.isalpha() or unicodedata.name(plain, "").startswith("MODIFIER"):
        return ""
    return unicodedata.name(plain, "UNNAMED").split()[0].split("-")[0]


def main_scripts(text: str) -> frozenset[str]:
    counts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        counts[script_of(character)] += count
    del counts[""]
    return frozenset(name for name in counts if counts[name] >= LEAST_SHARE * counts.total())


def foreign_letters(text: str, scripts: Collection[str]) -> set[str]:
    return {each for each in set(text) if (script := script_of(each)) and script not in scripts}
