"""A result from attention that was computed elsewhere."""

from dataclasses import replace
from typing import Any

import numpy as np

from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.results.model_info import Head, ModelInfo
from nmt.results.result import Imported
from nmt.results.tensors import as_attention, as_tokens, check_shape, normalise
from nmt.results.view import Axis, Floats
from nmt.text.pieces import PADDING, tokenized
from nmt.text.tokens import Role, Tokenized

READ_NOT_WRITTEN = (
    "The target begins with the decoder's start token, so each row is labelled with the token that "
    "the decoder read, and not with the next one, which it was writing."
)


def from_arrays(
    attention: Any,
    source: Any,
    target: Any = None,
    *,
    name: str = "Your arrays",
    source_text: str | None = None,
    target_text: str | None = None,
) -> Imported:
    """A result that every figure takes, from your own attention weights and their tokens.

    `attention` is [target, source], [head, target, source] or [layer, head, target, source], from
    NumPy, PyTorch or TensorFlow, or the tuple of layers that transformers returns. Without a
    `target` it is self-attention. Figures show the `name`. The texts are spelled from the tokens,
    unless you give them as they were typed.

    >>> result = nmt.from_arrays([[0.9, 0.1], [0.2, 0.8]], ["▁ich", "▁weiß"], ["▁I", "▁know"])
    >>> nmt.export(result, "figure.png")
    """
    for text in (name, source_text or "", target_text or ""):
        check_text(text)
    keys = as_tokens(source, "source")
    queries = keys if target is None else as_tokens(target, "target")
    weights = as_attention(attention)
    check_shape(weights, len(keys), None if target is None else len(queries))

    # T5 and Marian start their decoders with the padding token, and BART with the end marker.
    has_start = target is not None and len(queries) > 1 and queries[0] in (*PADDING, "</s>")
    rows = [i for i, token in enumerate(queries) if token not in PADDING or (has_start and i == 0)]
    columns = [i for i, token in enumerate(keys) if token not in PADDING]
    if not (rows and columns):
        raise NazarError("There are no tokens but padding.")
    if (len(rows), len(columns)) != weights.shape[2:]:
        weights = weights[:, :, rows][..., columns]
    notes = normalise(weights)
    if has_start:
        notes.append(READ_NOT_WRITTEN)

    source_side = tokenized([keys[i] for i in columns], source_text)
    is_causal = target is None and not np.triu(weights.max((0, 1)), 1).any()
    if is_causal:
        source_side = _with_sink(source_side, weights)
    target_side = source_side
    if target is not None:
        target_side = tokenized([queries[i] for i in rows], target_text)
    info = ModelInfo(
        name,
        address="",
        family="arrays",
        task="arrays",
        weights=0,
        attention_shape=(weights.shape[0], weights.shape[1]),
        default_head=_clearest_head(weights, source_side, target_side),
    )
    return Imported(
        info,
        source_side,
        target_side,
        probabilities=np.full(len(rows), np.nan, np.float32),
        runners_up=[[] for _ in rows],
        attention=weights,
        encoder_attention=weights if target is None and not is_causal else None,
        decoder_attention=weights if is_causal else None,
        notes=tuple(notes),
    )


def _with_sink(side: Tokenized, weights: Floats) -> Tokenized:
    """Marks a decoder's first token as an attention sink, if it takes most of the weight."""
    is_long_enough = len(side.text.split()) > 3
    if is_long_enough and side.roles[0] is Role.TEXT and weights[:, :, 1:, 0].mean() > 0.5:
        return replace(side, roles=(Role.SINK, *side.roles[1:]))
    return side


def _clearest_head(weights: Floats, source: Tokenized, target: Tokenized) -> Head:
    """The head in which words look most firmly at one word each, and not all at the same one.

    Weight on a marker does not count. In self-attention, nor does weight on a word itself, and
    weight on its neighbours counts for little.
    """
    keys, queries = Axis.of(source, "words"), Axis.of(target, "words")
    if weights.shape[:2] == (1, 1) or not (keys.labels and queries.labels):
        return 0, 0
    rows, columns = queries.membership(weights.shape[2]), keys.membership(weights.shape[3])
    words = rows / rows.sum(1, keepdims=True) @ weights @ columns.T
    if source is target:
        distance = abs(np.subtract.outer(np.arange(len(rows)), np.arange(len(rows))))
        words *= np.select([distance > 2, distance > 0], [1, 0.01], 0)
    merit = np.minimum(words.max(2).sum(2), words.max(3).sum(2))
    if source is not target:
        # Some heads are just as firm, but one word behind. Whatever is spelled alike on both
        # sides, such as a name or a full stop, tells those from the heads that align.
        is_alike = np.array(queries.labels)[:, None] == np.array(keys.labels)
        if is_alike.any():
            merit *= 1 + (words * is_alike).sum((2, 3)) / is_alike.any(1).sum()
    layer, head = np.unravel_index(merit.argmax(), merit.shape)
    return int(layer), int(head)
