"""Choosing a head worth seeing, for a model that does not name one.

Most heads of a large model rest on a marker or look at the next token, and say little to a reader.
"""

from dataclasses import replace

import numpy as np

from nmt.errors import NazarError
from nmt.model import Model
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.result import Result
from nmt.results.view import Axis, Floats

# No word comes twice, and a translator would copy most of these.
PROBE = "Maria visited Berlin with David in 1998, and Anna bought 27 bananas near Toronto."


def with_default_head(model: Model) -> ModelInfo:
    """The model's info, with its numbers of layers and heads and the most readable head."""
    try:
        reads = model.info.can(Ability.READ)
        result = model.read(PROBE) if reads else model.score(PROBE, PROBE)
    except NazarError:  # a toy model may have too few positions for the probe
        result = model.sentences("a")[0]
    assert result.attention is not None
    merit = _far_sightedness(result) if model.info.can(Ability.READ) else _alignment(result)
    layer, head = np.unravel_index(merit.argmax(), merit.shape)
    return replace(
        model.info, attention_shape=result.attention.shape[:2], default_head=(int(layer), int(head))
    )


def _between_words(result: Result) -> tuple[Axis, Axis, Floats]:
    """[layer, head, target word, source word]. Weight on a marker is not made up for."""
    assert result.attention is not None
    source, target = Axis.of(result.context, "words"), Axis.of(result.target, "words")
    rows = target.membership(result.attention.shape[2])
    columns = source.membership(result.attention.shape[3])
    return source, target, rows / rows.sum(1, keepdims=True) @ result.attention @ columns.T


def _alignment(result: Result) -> Floats:
    """[layer, head]: the weight on the word being copied. A head that finds it here also finds
    the word being translated, or the earlier word that a reply draws on."""
    source, target, weights = _between_words(result)
    same = np.array(target.labels)[:, None] == np.array(source.labels)
    in_prompt = np.array([start < len(result.source.text) for start, _ in source.spans], bool)
    merit: Floats = (weights * (same & in_prompt)).sum((2, 3))
    return merit


def _far_sightedness(result: Result) -> Floats:
    """[layer, head]: how firmly a word looks at one other, which is not near it and is not the
    same for every word."""
    _, _, weights = _between_words(result)
    places = np.arange(weights.shape[-1])
    far = weights * (abs(places[:, None] - places) > 2)
    merit: Floats = np.minimum(far.max(2, initial=0).sum(-1), far.max(3, initial=0).sum(-1))
    return merit
