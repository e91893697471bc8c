"""Chooses a validation set without keeping the corpus in memory."""

import hashlib
from collections.abc import Iterable

from nmt.text.normalise import Normaliser

MOST_HELD_OUT = 500
SHARE = 0.05

_BARE = Normaliser(fold=True, lowercase=True, expand_contractions=True, strip_punctuation=True)


def fingerprint(source: str) -> int:
    """Return a hash of a source that ignores case, diacritics, contractions and punctuation."""
    return int.from_bytes(hashlib.blake2b(_BARE(source).encode(), digest_size=8).digest())


def held_out(sources: Iterable[str]) -> set[int]:
    """Return the fingerprints of the validation set.

    They are the smallest ones, so the order of the lines does not matter.
    """
    smallest: set[int] = set()
    count = 0
    for source in sources:
        count += 1
        smallest.add(fingerprint(source))
        if len(smallest) > 4 * MOST_HELD_OUT:
            smallest = set(sorted(smallest)[: 2 * MOST_HELD_OUT])
    size = max(1, min(MOST_HELD_OUT, int(SHARE * count), len(smallest) // 2))
    return set(sorted(smallest)[:size])
