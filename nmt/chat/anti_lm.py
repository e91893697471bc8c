"""A chatbot's likeliest reply fits any message, so greedy search favours words that fit this one.

This is the anti-language-model term of Li et al. (2016). The language model is the chatbot itself,
answering an empty message.
"""

import numpy as np
from numpy.typing import NDArray

from nmt.decoding.hypothesis import Offer, log
from nmt.text.tokens import END, PAD

# Tuned on the chat dev set.
WEIGHT = 0.9
CANDIDATES = 5
FIRST_TOKENS = 5  # later, the term would only spoil the grammar
PLAUSIBLE = 0.3  # of the best candidate's probability


def no_message(length: int) -> list[int]:
    return [END] + [PAD] * (length - 1)


def bonus(offers: list[Offer], anyway: NDArray[np.float32]) -> list[float]:
    """For each offer, the likeliest first. `anyway` [V] are the probabilities unprompted."""
    least = offers[0][1] * PLAUSIBLE
    return [-WEIGHT * log(anyway.item(id_)) if chance > least else 0.0 for id_, chance in offers]
