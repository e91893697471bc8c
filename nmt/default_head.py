"""Choosing a head worth seeing, for a model that does not name one.

Most heads of a large model rest on a marker or look at the next token, and say little to a reader.
So each head is tried on a sentence in which it is known where a telling head would look.
"""

from dataclasses import replace

import numpy as np

from nmt.errors import NazarError
from nmt.model import Model
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.result import Continuation, Result
from nmt.results.view import Axis, Floats

# No word comes twice, and a translator would copy most of these.
COPY_PROBE = "Maria visited Berlin with David in 1998, and Anna bought 27 bananas near Toronto."
# Nothing repeats here, so a head that only copies is idle.
PLAIN_PROBE = "Tell me about the old farmer.", "He kept sheep in a green valley and sold wool."
# Words of this sentence, each with the word that it depends on, which is never its neighbour.
SYNTAX_PROBE = "The young doctor opened a heavy door, and my sister painted her small garden fence."
DEPENDENCIES = {"The": "doctor", "a": "door", "her": "fence", "door": "opened", "fence": "painted"}


def with_default_head(model: Model) -> ModelInfo:
    """The model's info, with its numbers of layers and heads and its most readable head."""
    try:
        merit = _syntax(model) if model.info.can(Ability.READ) else _copying(model)
    except NazarError:  # a toy model may have too few positions for a probe
        merit = _between_words(model.sentences("a")[0])[2].sum((2, 3))
    layer, head = map(int, np.unravel_index(merit.argmax(), merit.shape))
    return replace(model.info, attention_shape=merit.shape, default_head=(layer, head))


def _copying(model: Model) -> Floats:
    """[layer, head]: the weight on the word being copied. A head that finds it here also finds
    the word being translated, or the earlier word that a reply draws on."""
    result = model.score(COPY_PROBE, COPY_PROBE)
    source, target, weights = _between_words(result)
    same = np.array(target.labels)[:, None] == np.array(source.labels)
    in_prompt = np.array([start < len(result.source.text) for start, _ in source.spans], bool)
    merit: Floats = (weights * (same & in_prompt)).sum((2, 3))
    if isinstance(result, Continuation):  # its best copiers rest on the sink when nothing repeats
        share_on_words = _between_words(model.score(*PLAIN_PROBE))[2].sum(3).mean(2)
        merit = merit * share_on_words**2
    return merit


def _syntax(model: Model) -> Floats:
    """[layer, head]: the weight that words give to those that they depend on."""
    source, target, weights = _between_words(model.read(SYNTAX_PROBE))
    linked = [
        [DEPENDENCIES.get(row) == column for column in source.labels] for row in target.labels
    ]
    merit: Floats = (weights * np.array(linked, bool)).sum((2, 3))
    return merit


def _between_words(result: Result) -> tuple[Axis, Axis, Floats]:
    """[layer, head, target word, source word], at the first token of each target word. Weight on
    a marker is not made up for."""
    assert result.attention is not None
    source, target = Axis.of(result.context, "words"), Axis.of(result.target, "words")
    rows = result.attention[:, :, [tokens[0] for tokens in target.tokens]]
    return source, target, rows @ source.membership(rows.shape[3]).T
