"""Word links read off attention, and their error rate."""

from collections.abc import Iterable

import numpy as np
import regex

from nmt.results.translation import Translation
from nmt.results.view import Axis, Floats, WordView
from nmt.text.groups import units

Link = tuple[int, int]


# Tuned on eflomal's links for the Arabic and Hindi dev sets. A weight is a share of a word's row.
LEAST_WEIGHT, LEAST_WEIGHT_ALONE = 0.25, 0.2
WRITING_SHARE = 0.3


def links(result: Translation) -> list[Link]:
    """(source word, target word) for each target word that has a clear source.

    Words are separated by spaces and counted from 0. The whole translation is known, so a second
    guided head adds where it looked once it had read each word.
    """
    sides = source, target = Axis.of(result.source, "spaced"), Axis.of(result.target, "spaced")
    guided = result.model.guided_heads
    writing = result.head(*guided[0]) if guided else result.head()
    assert result.attention is not None
    if not (source.spans and target.spans):
        return []
    attention, least = result.attention[writing], LEAST_WEIGHT_ALONE
    if guided[1:]:
        read = np.roll(result.attention[guided[1]], -1, 0)
        attention, least = WRITING_SHARE * attention + (1 - WRITING_SHARE) * read, LEAST_WEIGHT
    weights = _between_words(result, source, target, attention)
    # Punctuation goes with punctuation. No head was taught that, so any weight will do.
    marks = [np.array([not regex.search(r"\w", word) for word in side.labels]) for side in sides]
    weights = np.where(marks[1][:, None] == marks[0], weights + marks[0] * least, 0)
    columns, rows = _word_numbers(source), _word_numbers(target)
    best = zip(weights.argmax(1), weights.max(1), rows, strict=True)
    return sorted((columns[i], j) for i, weight, j in best if weight >= least)


def _between_words(result: Translation, source: Axis, target: Axis, attention: Floats) -> Floats:
    view = WordView.merge(source, target, attention, result.probabilities)
    return view.weights * (1 - view.left_out[:, None])


def heaviest(result: Translation, layer: int | None = None, head: int | None = None) -> list[Link]:
    """The heatmap's own links: each target word and the source word that it weighs most."""
    view = result.words(layer, head, unit="spaced")
    if not view.weights.size:
        return []
    source, target = _word_numbers(view.source_axis), _word_numbers(view.target_axis)
    return sorted((source[i], j) for i, j in zip(view.weights.argmax(1), target, strict=True))


def pharaoh(found: Iterable[Link]) -> str:
    return " ".join(f"{i}-{j}" for i, j in found)


def error_rate(found: Iterable[Iterable[Link]], gold: Iterable[Iterable[Link]]) -> float:
    """The alignment error rate over a corpus, with every gold link counted as sure."""
    pairs = [(set(ours), set(theirs)) for ours, theirs in zip(found, gold, strict=True)]
    return 1 - 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def _word_numbers(axis: Axis) -> list[int]:
    """Each label's place among the words. A word that normalising removes has no label."""
    number = {start: index for index, (start, _) in enumerate(units(axis.text, "spaced"))}
    return [number[start] for start, _ in axis.spans]
