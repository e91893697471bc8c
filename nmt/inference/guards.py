"""What a search may not write: a stray marker, a blocked word, a loop, or nothing at all.

R is the number of hypotheses, C of each one's candidates, and T of steps.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from keras import ops
from numpy.typing import NDArray

from nmt.networks.backend import Arrays, Tensor
from nmt.store.settings import ModelSettings
from nmt.text import blocklist
from nmt.text.carried import MARKS
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import END

# A phrase of about this many characters is a loop if it recurs more than any in the source does.
PHRASE_CHARACTERS = 14
FEWEST_TOKENS = 3
SPARE_DIGITS = 3  # "a million" has no repeats, and 1000000 has


class Guards:
    """`rules` [state, token] is an automaton that gives the next state, or BLOCKED."""

    def __init__(self, settings: ModelSettings, source: Tokenizer, target: Tokenizer) -> None:
        marks = MARKS if settings.source.normaliser.carry != "nothing" else ""
        self.read_marks, self.written_marks = (
            [side.spellings.index(mark.encode()) for mark in marks] for side in (source, target)
        )
        self.rules = _rules(tuple(target.spellings), settings.task == "chat").copy()
        self.rules[:, self.written_marks] = 0
        mean = np.mean([len(each.decode(errors="replace")) for each in target.spellings[END + 1 :]])
        self._phrase = max(FEWEST_TOKENS, math.ceil(PHRASE_CHARACTERS / mean))
        self._language = settings.task != "sequence"
        self._spare = np.array(
            [SPARE_DIGITS * each.isdigit() for each in target.spellings], np.int32
        )
        self._words = np.array([each[:1] == b" " and len(each) > 1 for each in target.spellings])

    def allowances(self, sources: Sequence[Sequence[int]]) -> Arrays:
        """For each source, how often its output may have a phrase, and each stand-in."""

        def repeats(ids: Sequence[int]) -> int:
            phrases = zip(*(ids[i:] for i in range(self._phrase - 1)), strict=False)
            return max(Counter(phrases).values(), default=1)

        counts = [[repeats(ids), *map(ids.count, self.read_marks)] for ids in sources]
        return {"allowances": np.array(counts, np.int32)}

    def barred(self, allowances: Tensor, written: Tensor, candidates: Tensor) -> Tensor:
        """Which `candidates` [R, C] may not follow `written` [R, T], whose latest comes first."""
        barred = ops.logical_and(ops.equal(candidates, END), ops.equal(written[:, :1], 0))
        same = ops.cast(ops.equal(candidates[:, :, None], written[:, None]), "int32")
        if self.written_marks:
            kinds = ops.equal(candidates[:, :, None], np.array(self.written_marks, np.int32))
            spent = ops.sum(same, 2, keepdims=True) >= allowances[:, None, 1:]
            barred = ops.logical_or(barred, ops.any(ops.logical_and(kinds, spent), 2))
        if self._language:
            before = self._phrase - 1
            padded = ops.pad(written, ((0, 0), (0, before)))
            places = ops.arange(ops.shape(written)[1], dtype="int32")[:, None]
            earlier = ops.take(padded, places + np.arange(1, before + 1, dtype=np.int32), 1)
            leads_there = ops.cast(
                ops.all(ops.equal(earlier, padded[:, None, :before]), 2), "int32"
            )
            seen = ops.sum(same * leads_there[:, None], 2)
            loops = seen >= allowances[:, :1] + ops.take(self._spare, candidates)
            # A word said three times running is a loop before any phrase has recurred.
            twice = ops.all(ops.equal(candidates[:, :, None], padded[:, None, :2]), 2)
            thrice = ops.logical_and(twice, ops.take(self._words, candidates))
            stutters = ops.logical_and(thrice, allowances[:, :1] < 2)
            barred = ops.logical_or(barred, ops.logical_or(loops, stutters))
        return barred


@lru_cache(maxsize=4)
def _rules(spellings: tuple[bytes, ...], block_words: bool) -> NDArray[np.int16]:
    """No marker but the end, no control character, and with `block_words` no blocked word."""
    if block_words:
        rules = blocklist.transitions(spellings, blocklist.blocked_words())
    else:
        rules = np.zeros((1, len(spellings)), np.int16)
    unwritten = [i for i, s in enumerate(spellings) if i != END and (s < b" " or s == b"\x7f")]
    rules[:, unwritten] = blocklist.BLOCKED
    return rules
