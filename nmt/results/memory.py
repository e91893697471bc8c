"""How much memory results take. One of a model with 270 heads can take hundreds of megabytes."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from nmt.results.result import Result


def array_bytes(value: object) -> int:
    """The size of the attention arrays in a result, or in whatever holds results."""
    if isinstance(value, Result):
        arrays = (
            array
            for part in value.sentences
            for array in (part.attention, part.encoder_attention, part.decoder_attention)
        )
        return sum(array.nbytes for array in arrays if array is not None)
    if isinstance(value, list | tuple):
        return sum(map(array_bytes, value))
    if isinstance(value, dict):
        return sum(map(array_bytes, value.values()))
    if is_dataclass(value):
        return sum(array_bytes(getattr(value, field.name)) for field in fields(value))
    return 0


def without_self_attention(result: Result) -> Result:
    """A result with only the array that its main figure shows. A paragraph is left as it is."""
    if result.sentences[1:] or result.attention is None:
        return result
    # A decoder-only model's `attention` is a slice, which would keep the whole array alive.
    attention = np.array(result.attention)
    return replace(result, attention=attention, encoder_attention=None, decoder_attention=None)
