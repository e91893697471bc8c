"""Summarises a corpus, for the user to check before training on it."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nmt.corpora.readers import Corpus, Pair
from nmt.corpora.vocabulary import base_tokenizers, corrected_pairs, learn_tokenizers, misfit
from nmt.errors import NazarError
from nmt.limits import MAX_TOKENS
from nmt.store.folder import ModelFolder
from nmt.store.presets import Preset
from nmt.text.tokenizers import pair_ids

SAMPLE = 20_000
COVERED = 0.99


@dataclass(frozen=True)
class Survey:
    """A corpus's statistics. Above SAMPLE pairs, token counts are estimated from an even sample."""

    first: list[Pair]
    pairs: int
    kept: int
    dropped: dict[str, int]
    lengths: tuple[Counter[int], Counter[int]]
    tokens: tuple[int, int]
    vocabularies: tuple[int, int]
    notes: list[str]

    @property
    def estimated(self) -> bool:
        return self.pairs > SAMPLE

    @property
    def suggested(self) -> tuple[int, int]:
        """For each side, the shortest cut-off that keeps 99% of the pairs."""
        source, target = (
            int(np.clip(np.ceil(np.quantile(list(side.elements()), COVERED)), 1, MAX_TOKENS - 1))
            for side in self.lengths
        )
        return source, target


def survey(corpus: Corpus, preset: Preset, base: ModelFolder | None = None) -> Survey:
    """Summarise `corpus`. `base` is a model to fine-tune, whose tokenizers are then used."""
    dropped: Counter[str] = Counter()
    reading = corpus.open()
    count = sum(1 for _ in reading.pairs(dropped))
    if not count:
        raise NazarError(f"The corpus has no usable pair. {describe_dropped(dropped)}")
    source, target = (
        base_tokenizers(base, preset)
        if base
        else learn_tokenizers(corpus.pairs, count, preset, SAMPLE)
    )
    sample = list(islice(corrected_pairs(corpus, preset), 0, None, (count - 1) // SAMPLE + 1))
    encoded = (pair_ids(source, target, pair) for pair in sample)
    lengths = [(len(a) - 1, len(b) - 1) for a, b in encoded]
    scale = count / len(lengths)
    reasons = [misfit(*each, source, preset) for each in zip(sample, lengths, strict=True)]
    misfits = Counter(filter(None, reasons))
    kept = [each for each, reason in zip(lengths, reasons, strict=True) if not reason]
    source_tokens, target_tokens = (round(scale * sum(p[i] + 1 for p in kept)) for i in (0, 1))
    return Survey(
        first=list(islice(reading.pairs(), 5)),
        pairs=count,
        kept=round(scale * len(kept)),
        dropped=dict(dropped) | {reason: round(scale * n) for reason, n in misfits.items()},
        lengths=(Counter(a for a, _ in lengths), Counter(b for _, b in lengths)),
        tokens=(source_tokens, target_tokens),
        vocabularies=(len(source), len(target)),
        notes=reading.notes(),
    )


def describe_dropped(dropped: dict[str, int]) -> str:
    reasons = "; ".join(f"{count:,} × {reason}" for reason, count in dropped.items())
    return f"Lines dropped: {reasons}." if reasons else "No line is dropped."
