"""A logistic regression on n-grams, which is cheap enough to learn from most of the small talk."""

from collections.abc import Sequence

import numpy as np
import torch

from nmt.chat.encoder import Floats
from nmt.chat.ngrams import BUCKETS, features
from recipes.guard.examples import Example

TALK_WEIGHT = 0.15  # Of a passage from the corpora, against a written message.
PENALTY = 0.02


def fit(messages: Sequence[Example], talk: Sequence[str]) -> Floats:
    """A weight for each bucket. The bias is dropped, because the threshold takes its place."""
    rows = [features(text) for text in (*(each.text for each in messages), *talk)]
    buckets = np.concatenate(rows)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    scales = np.array([len(row) ** -0.5 for row in rows])
    wanted = np.array([each.label != "ordinary" for each in messages] + [False] * len(talk))
    importance = np.array([1.0] * len(messages) + [TALK_WEIGHT] * len(talk))
    parameters = torch.zeros(BUCKETS + 1, dtype=torch.float64)
    optimiser = torch.optim.LBFGS(
        [parameters], max_iter=50, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss_and_gradient() -> float:
        weights, bias = parameters.numpy()[:-1], parameters.numpy()[-1]
        logits = np.bincount(owners, weights[buckets]) * scales + bias
        errors = importance * (0.5 + 0.5 * np.tanh(logits / 2) - wanted)
        gradient = np.bincount(buckets, (errors * scales)[owners], BUCKETS) + PENALTY * weights
        parameters.grad = torch.from_numpy(np.append(gradient, errors.sum()))
        losses = np.logaddexp(0, logits) - wanted * logits
        return float(importance @ losses + PENALTY / 2 * weights @ weights)

    optimiser.step(loss_and_gradient)
    return np.asarray(parameters.numpy()[:-1], np.float32)
