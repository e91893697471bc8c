"""Which scripts a vocabulary is written in, and which letters of a text lie outside them."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

# A vocabulary has a few stray letters of other scripts, which the model has hardly seen.
LEAST_SHARE = 0.01


@lru_cache(maxsize=1 << 14)
def script_of(character: str) -> str:
    """The first word of a letter's Unicode name, such as "LATIN" or "ARABIC"; else empty."""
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
