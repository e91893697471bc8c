"""Word links read off attention, and their error rate."""

from collections.abc import Iterable

from nmt.results.translation import Translation
from nmt.results.view import Axis
from nmt.text.groups import units

Link = tuple[int, int]


def links(result: Translation, layer: int | None = None, head: int | None = None) -> list[Link]:
    """(source word, target word) for each target word and the source word that it weighs most.

    Words are separated by spaces and counted from 0.
    """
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
