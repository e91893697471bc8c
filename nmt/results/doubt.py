"""Whether a translation is likely to be wrong, judged without a reference.

This is quality estimation at its simplest: a logistic regression on a few things that the result
itself shows. A model's own weights are fitted when it is shipped.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from nmt.results.result import Result
    from nmt.results.view import Axis

# For a model with no weights of its own: doubt it when its confidence is under 0.4.
USUAL_WEIGHTS = {"log_confidence": -1.0, "bias": math.log(0.4)}
# A right translation of a few words often shares nothing with its reference, so a regression learns
# to doubt them all. Therefore a single word is doubted exactly when its confidence is under the
# first of these, and no output is doubted when it is over the second.
SURE_OF_A_WORD, SURE = 0.5, 0.7
# A word is marked as doubtful when its tokens together have less than this probability.
DOUBTFUL_WORD = 0.15


def can_be_doubted(result: Result) -> bool:
    """A model that writes freely is never sure, because many outputs are right."""
    has_one_answer = result.model.task in ("translation", "sequence")
    return has_one_answer and not (result.forced or result.source.is_all_copied)


def is_doubtful(result: Result) -> bool:
    weights = result.model.doubt or USUAL_WEIGHTS
    return can_be_doubted(result) and doubt(features(result), weights) > 0


def doubtful_words(result: Result, target: Axis) -> set[int]:
    """The labels of `target` that the model was unsure of. Punctuation is never among them."""
    if not can_be_doubted(result):
        return set()
    return {
        index
        for index, (start, end) in enumerate(target.spans)
        if result.probabilities[target.tokens[index]].prod() < DOUBTFUL_WORD
        and any(map(str.isalnum, target.text[start:end]))
    }


def doubt(found: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """Above 0, an output with these features is warned of."""
    confidence = math.exp(found["log_confidence"])
    if found["log_words"] == 0:
        return math.inf if confidence < SURE_OF_A_WORD else -math.inf
    if confidence > SURE:
        return -math.inf
    return sum(weight * found.get(name, 0.0) for name, weight in weights.items())


def features(result: Result) -> dict[str, float]:
    log_p = np.log(np.maximum(result.probabilities, 1e-9))
    source, target = result.source, result.target
    source_words, target_words = (max(len(side.text.split()), 1) for side in (source, target))
    found = {
        "bias": 1.0,
        "log_confidence": float(log_p.mean()),
        "mean_probability": float(result.probabilities.mean()),
        "first_log_probability": float(log_p[0]),
        "least_log_probability": float(log_p.min()),
        "surprise": math.log(0.01 - float(log_p.sum())),
        "log_words": math.log(source_words),
        # A rare word is read and written in many pieces.
        "source_pieces_a_word": (len(source.tokens) - 1) / source_words,
        "target_pieces_a_word": (len(target.tokens) - 1) / target_words,
        "length_ratio": math.log((len(target.text) + 1) / (len(source.text) + 1)),
    }
    if result.attention is not None:
        attention = result.attention[result.model.default_head]
        found["coverage"] = float(np.minimum(attention.sum(0), 1).mean())
        found["focus"] = float(attention.max(1).mean())
    return found
