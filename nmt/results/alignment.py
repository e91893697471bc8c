"""Word links read off attention, and their error rate."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import cycle

import numpy as np
import regex

from nmt.results.model_info import HeadChoice
from nmt.results.result import Result
from nmt.results.view import Axis, Floats, WordView
from nmt.text.groups import units

Link = tuple[int, int]


# Tuned on eflomal's links for the Arabic and Hindi dev sets. A weight is a share of a word's row.
LEAST_WEIGHT, LEAST_WEIGHT_ALONE = 0.5, 0.3
WRITING_SHARE = 0.1


def links(result: Result) -> list[Link]:
    """(source word, target word) for each target word that has a clear source.

    Words are separated by spaces and counted from 0. The whole translation is known, so a second
    guided head adds where it looked once it had read each word.
    """
    sides = source, target = _spaced_axes(result)
    guided = result.model.guided_heads
    writing = result.head(*guided[0]) if guided else result.head()
    if not (source.spans and target.spans):
        return []
    attention, least = result.head_weights("attention", writing), LEAST_WEIGHT_ALONE
    if guided[1:]:
        read = np.roll(result.head_weights("attention", guided[1]), -1, 0)
        attention, least = WRITING_SHARE * attention + (1 - WRITING_SHARE) * read, LEAST_WEIGHT
    weights = _between_words(result, source, target, attention)
    # Punctuation goes with punctuation. No head was taught that, so any weight will do.
    marks = [np.array([not regex.search(r"\w", word) for word in side.labels]) for side in sides]
    weights = np.where(marks[1][:, None] == marks[0], weights + marks[0] * least, 0)
    best = ((int(row.argmax()), j) for j, row in enumerate(weights) if row.max() >= least)
    return _by_word(source, target, best)


def _spaced_axes(result: Result) -> tuple[Axis, Axis]:
    """A link always leads to the source, although a decoder-only model also sees its own output."""
    return Axis.of(result.source, "spaced"), Axis.of(result.target, "spaced")


def _between_words(result: Result, source: Axis, target: Axis, attention: Floats) -> Floats:
    view = WordView.merge(source, target, attention, result.probabilities)
    return view.weights * (1 - view.left_out[:, None])


def heaviest(
    result: Result, layer: int | None = None, head: HeadChoice | None = None
) -> list[Link]:
    """The heatmap's own links: each target word and the source word that it weighs most."""
    view = result.between(*_spaced_axes(result), layer, head)
    if not view.weights.size:
        return []
    best = ((int(row.argmax()), j) for j, row in enumerate(view.weights))
    return _by_word(view.source_axis, view.target_axis, best)


def pharaoh(found: Iterable[Link]) -> str:
    return " ".join(f"{i}-{j}" for i, j in found)


def parse_pharaoh(line: str) -> list[Link]:
    return [(int(i), int(j)) for i, j in (link.split("-") for link in line.split())]


def error_rate(found: Iterable[Iterable[Link]], gold: Iterable[Iterable[Link]]) -> float:
    """The alignment error rate over a corpus, with every gold link counted as sure."""
    pairs = [(set(ours), set(theirs)) for ours, theirs in zip(found, gold, strict=True)]
    return 1 - 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def _by_word(source: Axis, target: Axis, between_labels: Iterable[Link]) -> list[Link]:
    """A word that normalising removes has no label, and a carried name's words share one."""

    def words(axis: Axis) -> list[range]:
        starts = [start for start, _ in units(axis.text, "spaced")]
        return [range(bisect_left(starts, a), bisect_left(starts, b)) for a, b in axis.spans]

    columns, rows = words(source), words(target)
    return sorted(pair for i, j in between_labels for pair in zip(cycle(columns[i]), rows[j]))
