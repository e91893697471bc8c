"""Fitting the weights with which a model warns of low confidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nmt.corpora.readers import Pair
from nmt.results.doubt import can_be_doubted, doubt, features
from nmt.results.result import Result
from nmt.results.scores import chrf

BAD_CHRF, GOOD_CHRF = 30, 70
# The aims: to warn of at least this share of bad outputs, and of at most this share of good ones.
CAUGHT, FALSE_ALARMS = 0.8, 0.1
PENALTY, NEWTON_STEPS = 1.0, 25


class Judged(NamedTuple):
    """The features of each sentence of a clearly bad or clearly good output."""

    sentences: list[dict[str, float]]
    is_bad: bool


def judged(results: Sequence[Result], pairs: Sequence[Pair]) -> list[Judged]:
    scores = (chrf(result.text, pair[1]) for result, pair in zip(results, pairs, strict=True))
    return [
        Judged([features(s) for s in result.sentences if can_be_doubted(s)], score < BAD_CHRF)
        for result, score in zip(results, scores, strict=True)
        if not BAD_CHRF <= score <= GOOD_CHRF
    ]


def fitted(outputs: Sequence[Judged]) -> dict[str, float]:
    """A logistic regression. Its threshold lies midway between the two aims, and where they cannot
    both be met it keeps to the limit on false alarms."""
    single = [each for each in outputs if len(each.sentences) == 1]
    names = [name for name in single[0].sentences[0] if name != "bias"]
    table = np.array([[each.sentences[0][name] for name in names] for each in single])
    spread = table.std(0).clip(1e-6)
    standard = np.c_[(table - table.mean(0)) / spread, np.ones(len(table))]
    slopes = _logistic(standard, np.array([each.is_bad for each in single]))[:-1] / spread
    weights = {name: round(float(slope), 4) for name, slope in zip(names, slopes, strict=True)}
    bad, good = _doubts(outputs, weights)
    # Some outputs are decided without the regression, and their doubt is infinite.
    bad, good = (each.clip(*np.quantile(table @ slopes, [0, 1])) for each in (bad, good))
    lowest = np.quantile(good, 1 - FALSE_ALARMS, method="higher") + 1e-3
    highest = np.quantile(bad, 1 - CAUGHT, method="lower") - 1e-3
    return weights | {"bias": -round(float(max(lowest, (lowest + highest) / 2)), 4)}


def rates(outputs: Sequence[Judged], weights: Mapping[str, float]) -> Iterator[tuple[str, float]]:
    bad, good = _doubts(outputs, weights)
    yield f"% warned of {len(bad)} outputs under chrF {BAD_CHRF}", 100 * float(np.mean(bad > 0))
    yield f"% warned of {len(good)} outputs over chrF {GOOD_CHRF}", 100 * float(np.mean(good > 0))


def _doubts(outputs: Sequence[Judged], weights: Mapping[str, float]) -> list[NDArray[np.float64]]:
    """For the bad outputs and for the good ones, that of the most doubtful sentence."""

    def worst(output: Judged) -> float:
        return max((doubt(found, weights) for found in output.sentences), default=-1e9)

    return [np.array([worst(o) for o in outputs if o.is_bad == bad]) for bad in (True, False)]


def _logistic(table: NDArray[np.float64], labels: NDArray[np.bool_]) -> NDArray[np.float64]:
    weights = np.zeros(table.shape[1])
    for _ in range(NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-table @ weights))
        gradient = table.T @ (predicted - labels) + PENALTY * weights
        hessian = (table.T * predicted * (1 - predicted)) @ table + PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(hessian, gradient)
    return weights
