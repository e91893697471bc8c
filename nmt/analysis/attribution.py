"""Integrated gradients and leave-one-word-out for a finished result.

Each embedding is multiplied by a scale, so the path from the baseline is that scale going from 0 to
1. The integrated gradient is the integral of the slope along that path.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from nmt import limits
from nmt.backends.base import Backend
from nmt.errors import NazarError
from nmt.results.insights import Attribution
from nmt.results.result import Result
from nmt.results.view import Axis, Floats
from nmt.text.tokens import Role

FIRST_POINTS, MORE_POINTS, MOST_POINTS = 9, 6, 400
# The error allowed in the sum, and in all intervals without their signs.
TOLERANCE, UNSIGNED_TOLERANCE, NEGLIGIBLE_NATS = 0.03, 0.07, 1e-3


def attribute(
    backend: Backend, result: Result, rows: Sequence[int] | None, unit: str
) -> Attribution:
    limits.check_attribution(attributed_tokens(result))
    source, target = Axis.of(result.context, unit), Axis.of(result.target, unit)
    rows = list(range(len(target.spans)) if rows is None else rows)
    if not (source.spans and rows):
        raise NazarError("Attribution needs words on both sides.")
    word = partial(_word, backend, result, source.membership(len(result.context.tokens)))
    with ThreadPoolExecutor(backend.threads) as threads:
        found = list(threads.map(word, [target.tokens_of(row) for row in rows]))
    integrated, erased, gain = (np.array(part, np.float32) for part in zip(*found, strict=True))
    return Attribution(result, unit, rows, integrated, erased, gain)


def attributed_tokens(result: Result) -> int:
    """The length of the longer side, which is what the limit is on."""
    sides = result.source.roles, result.target.roles
    return max(len(roles) - roles.count(Role.TEMPLATE) for roles in sides)


def _word(
    backend: Backend, result: Result, words: Floats, positions: list[int]
) -> tuple[Floats, Floats, float]:
    """Both attributions for one output word. `words` [word, token] says what can be blanked."""

    def along(points: Floats) -> tuple[Floats, Floats]:
        scale = (1 - np.outer(1 - points, words.sum(0))).astype(np.float32)
        scores, gradients = backend.scaled_scores(result, positions, scale)
        return scores, gradients @ words.T

    integrated, baseline, whole = integral(along)
    erased = whole - backend.scaled_scores(result, positions, 1 - words)[0]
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
