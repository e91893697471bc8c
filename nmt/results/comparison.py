"""Several results for one source, set against each other."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from rapidfuzz.distance import LCSseq

from nmt.errors import NazarError
from nmt.results.model_info import ShownHead
from nmt.results.result import Result
from nmt.results.view import Axis, Floats, WordView, shared_axes


def differing_words(outputs: Sequence[Sequence[str]]) -> list[set[int]]:
    """For each output, the words that some other output does not have in that order."""
    differing: list[set[int]] = [set() for _ in outputs]
    for own, other in permutations(range(len(outputs)), 2):
        for block in LCSseq.opcodes(list(outputs[own]), list(outputs[other])):
            if block.tag != "equal":
                differing[own].update(range(block.src_start, block.src_end))
    return differing


def common_views(
    results: Sequence[Result], heads: Sequence[ShownHead] | None = None, end: bool = False
) -> list[WordView]:
    """Views with the same rows and columns, of models that were made to write the same text."""
    if len({(result.source.text, result.text.strip()) for result in results}) > 1:
        raise NazarError("The results must have one source and one target: use model.score.")
    if len({(result.context.text, result.text) for result in results}) > 1:
        raise NazarError(
            "These models do not look at the same words, so their heatmaps have different columns. "
            "Compare two encoder-decoders, two chat models or two plain language models."
        )
    sources = shared_axes([Axis.of(result.context, "words", end) for result in results])
    targets = shared_axes([Axis.of(result.target, "words", end) for result in results], whole=True)
    heads = heads or [result.head() for result in results]
    return [
        result.between(source, target, *head)
        for result, source, target, head in zip(results, sources, targets, heads, strict=True)
    ]


def difference(first: Result, second: Result) -> Floats:
    """[target word, source word]: one attention minus the other, whatever their tokens."""
    views = common_views([first, second])
    return views[0].weights - views[1].weights


def entropy(weights: Floats) -> float:
    """The mean of the rows' entropy, in bits: 0 for one word, 1 for two alike, 2 for four."""
    return float(-(weights * np.log2(np.maximum(weights, 1e-30))).sum(1).mean())
