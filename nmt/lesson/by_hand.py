"""Attention on toy vectors, small enough to check with a pencil."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nmt.errors import NazarError

STATE = (10, 5, 10)
STATES = ((0, 1, 1), (5, 0, 1), (1, 1, 0), (0, 5, 1))
SCORES = ("additive", "dot", "general", "multi-head")
LARGEST = 1000

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Worked:
    """Every intermediate value. `scores` and `weights` have a row for each head."""

    state: Numbers
    states: Numbers
    scores: Numbers
    weights: Numbers
    weighted: Numbers
    context: Numbers
    joined: Numbers
    layer: Numbers
    output: Numbers


def attend(
    state: Sequence[float] = STATE,
    states: Sequence[Sequence[float]] = STATES,
    scale: float = 1.0,
    score: str = "dot",
) -> Worked:
    """One step of attention, with the scores multiplied by `scale` before the softmax.

    The matrices that a model would learn are seeded random numbers. Of two heads, the first gives
    the context.
    """
    if not (len(state) and len(states)) or any(len(each) != len(state) for each in states):
        raise NazarError(f"Every vector needs as many numbers as the decoder state, {len(state)}.")
    query, keys = np.array(state, float), np.array(states, float)
    if not np.abs([*query, *keys.flat, scale]).max() <= LARGEST:
        raise NazarError(f"The numbers must be from -{LARGEST} to {LARGEST}.")
    if score not in SCORES:
        raise NazarError(f"The score is one of {', '.join(SCORES)}, not '{score}'.")
    size = len(query)
    matrices = np.random.default_rng(1).uniform(-0.3, 0.3, (6, size, size)).round(1)
    scores = {
        "additive": [np.tanh(query @ matrices[0] + keys @ matrices[1]) @ (10 * matrices[2, 0])],
        "dot": [keys @ query],
        "general": [keys @ matrices[0] @ query],
        "multi-head": [
            keys @ k @ (query @ q) / size**0.5 for q, k in (matrices[:2], matrices[2:4])
        ],
    }[score]
    scaled = scale * np.array(scores)
    powers = np.exp(scaled - scaled.max(1, keepdims=True))
    weights = powers / powers.sum(1, keepdims=True)
    weighted = weights[0][:, None] * keys
    joined, layer = np.concatenate([weighted.sum(0), query]), np.hstack([*matrices[4:]])
    output = np.tanh(layer @ joined)
    return Worked(
        query, keys, np.array(scores), weights, weighted, joined[:size], joined, layer, output
    )
