"""Holding out a validation part without keeping the corpus in memory."""

import hashlib
from collections.abc import Iterable

from nmt.text.normalise import Normaliser

MOST_HELD_OUT = 500
SHARE = 0.05

_BARE = Normaliser(fold=True, lowercase=True, expand_contractions=True, strip_punctuation=True)


def fingerprint(source: str) -> int:
    """The same for sources that differ only in case, marks, contractions or punctuation."""
    return int.from_bytes(hashlib.blake2b(_BARE(source).encode(), digest_size=8).digest())


def held_out(sources: Iterable[str]) -> set[int]:
    """The fingerprints of the validation part: the smallest, so the order of lines is no matter."""
    smallest: set[int] = set()
    count = 0
    for source in sources:
        count += 1
        smallest.add(fingerprint(source))
        if len(smallest) > 4 * MOST_HELD_OUT:
            smallest = set(sorted(smallest)[: 2 * MOST_HELD_OUT])
    size = max(1, min(MOST_HELD_OUT, int(SHARE * count), len(smallest) // 2))
    return set(sorted(smallest)[:size])
