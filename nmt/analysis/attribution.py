"""Integrated gradients and leave-one-word-out for a finished result. These need Keras.

An embedding is multiplied by a scale, so the path from the baseline is the scale going from 0 to 1,
and the integral of the slope along it is the integrated gradient.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from keras import ops

from nmt.backends.litert.engine import CORES
from nmt.errors import NazarError
from nmt.networks.backend import Compiled, Tensor, Tensors, value_and_gradient
from nmt.networks.base import Network, logits, shifted
from nmt.results.insights import Attribution
from nmt.results.result import Result
from nmt.results.view import Axis, Floats

FIRST_POINTS, MORE_POINTS, MOST_POINTS = 9, 6, 400
# The error allowed in the sum, and in all intervals without their signs.
TOLERANCE, UNSIGNED_TOLERANCE, NEGLIGIBLE_NATS = 0.03, 0.07, 1e-3


class Attributor:
    def __init__(self, network: Network) -> None:
        self._scaled = Compiled(partial(_scaled, network), network)

    def __call__(self, result: Result, rows: Sequence[int] | None, unit: str) -> Attribution:
        source, target = Axis.of(result.source, unit), Axis.of(result.target, unit)
        rows = list(range(len(target.spans)) if rows is None else rows)
        if not (source.spans and rows):
            raise NazarError("Attribution needs words on both sides.")
        word = partial(self._word, result, source.membership(len(result.source.ids)))
        with ThreadPoolExecutor(CORES) as threads:
            found = list(threads.map(word, [target.tokens_of(row) for row in rows]))
        integrated, erased, gain = (np.array(part, np.float32) for part in zip(*found, strict=True))
        return Attribution(result, unit, rows, integrated, erased, gain)

    def _word(
        self, result: Result, words: Floats, positions: list[int]
    ) -> tuple[Floats, Floats, float]:
        """Both attributions for one output word. `words` [word, token] says what can be blanked."""
        fixed = {
            "source": np.array([result.source.ids], np.int32),
            "target": np.array([result.target.ids[: positions[-1] + 1]], np.int32),
            "positions": np.array(positions, np.int32),
        }

        def along(points: Floats) -> tuple[Floats, Floats]:
            scale = (1 - np.outer(1 - points, words.sum(0))).astype(np.float32)
            found = self._scaled(fixed | {"scale": scale})
            return found["scores"], found["slopes"] @ words.T

        integrated, baseline, whole = integral(along)
        erased = whole - self._scaled(fixed | {"scale": 1 - words})["scores"]
        return integrated, erased.astype(np.float32), whole - baseline


def integral(along: Callable[[Floats], tuple[Floats, Floats]]) -> tuple[Floats, float, float]:
    """Of each word's slope from 0 to 1, and the score at both ends. `along` gives the scores and
    the slopes [point, word] at some points.

    A Transformer gains nearly all of its score within a twentieth of the way. Between two points
    the slopes should add up to the change in score, so the intervals that miss it are halved.
    """
    points = np.linspace(0, 1, FIRST_POINTS, dtype=np.float32)
    scores, slopes = along(points)
    gain = abs(scores[-1] - scores[0])
    while True:
        widths = np.diff(points)
        parts = widths[:, None] * (slopes[1:] + slopes[:-1]) / 2
        errors, total = parts.sum(1) - np.diff(scores), parts.sum(0)
        close = abs(errors.sum()) <= max(TOLERANCE * gain, NEGLIGIBLE_NATS)
        allowed = max(UNSIGNED_TOLERANCE * np.abs(total).sum(), NEGLIGIBLE_NATS)
        if (close and np.abs(errors).sum() <= allowed) or len(points) >= MOST_POINTS:
            return total, float(scores[0]), float(scores[-1])
        # Two words' errors can cancel in the sum, so slopes that change a lot count too.
        doubts = np.abs(errors) + widths * np.abs(np.diff(slopes, axis=0)).sum(1) / 10
        worst = np.sort(np.argsort(doubts)[-MORE_POINTS:])
        middles = (points[worst] + points[worst + 1]) / np.float32(2)
        more_scores, more_slopes = along(middles)
        points = np.insert(points, worst + 1, middles)
        scores = np.insert(scores, worst + 1, more_scores)
        slopes = np.insert(slopes, worst + 1, more_slopes, 0)


def _scaled(network: Network, inputs: Tensors) -> Tensors:
    """Both from one graph, because a person waits while each graph is traced."""
    scores, slopes = value_and_gradient(partial(_score, network, inputs), inputs["scale"])
    return {"scores": scores, "slopes": slopes}


def _score(network: Network, inputs: Tensors, scale: Tensor) -> Tensor:
    """[B]: the log probability of the target's tokens at "positions", for each `scale` [B, S]."""
    copies = ops.zeros_like(scale[:, 0], "int32")
    source, target = (ops.take(inputs[side], copies, 0) for side in ("source", "target"))
    memory, _ = network.encode(source, network.source(source) * scale[:, :, None])
    features, _, _ = network.decode(memory, shifted(target))
    features, written = (ops.take(x, inputs["positions"], 1) for x in (features, target))
    log_p = ops.log_softmax(logits(features, network.output_layer()))
    return ops.sum(ops.take_along_axis(log_p, written[:, :, None], 2), (1, 2))
