"""Hashed words, word pairs and word stems: the features of a logistic regression."""

import zlib
from itertools import pairwise

from nmt.chat.encoder import Floats
from nmt.chat.passages import WORD

BUCKETS = 1 << 16
STEM = 4


def features(passage: str) -> list[int]:
    """The buckets that a passage falls into."""
    words = WORD.findall(passage)
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    stems = (f"{word[:STEM]}-" for word in words if len(word) >= STEM)
    return sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in (*words, *pairs, *stems)})


def score(weights: Floats, passage: str) -> float:
    """The log odds that a passage is not ordinary, but for a constant."""
    buckets = features(passage)
    return float(weights[buckets].sum() / len(buckets) ** 0.5)
