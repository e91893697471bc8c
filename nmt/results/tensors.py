"""From another framework's tensors to attention weights that are safe to draw.

No framework is imported here. A tensor is recognised by its methods.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nmt.errors import NazarError
from nmt.limits import MAX_ARRAY_HEADS, MAX_ARRAY_TOKENS, MAX_TOKEN_LENGTH
from nmt.results.view import Floats

# How far from 1 a row's sum may be through rounding alone, as in bfloat16 or in a printed table.
ROUNDING = 0.02


def as_attention(attention: Any) -> Floats:
    """A float32 copy with the axes [layer, head, query token, key token]."""
    array = _as_numpy(attention)
    if array.ndim == 5 and isinstance(attention, list | tuple):  # each layer has a batch axis
        if array.shape[1] != 1:
            raise NazarError(
                f"Each layer holds a batch of {array.shape[1]} sentences. Give one of them: "
                "[layer[0] for layer in attentions]."
            )
        array = array[:, 0]
    elif array.ndim == 5 and 1 in array.shape[:2]:  # the same layers, stacked
        array = array.reshape(array.shape[0] * array.shape[1], *array.shape[2:])
    if not 2 <= array.ndim <= 4 or not array.size:
        raise NazarError(
            f"The attention has the shape {array.shape}. It must be [target, source], "
            "[head, target, source] or [layer, head, target, source] for one sentence."
        )
    array = array[(None,) * (4 - array.ndim)]
    if (heads := array.shape[0] * array.shape[1]) > MAX_ARRAY_HEADS:
        raise NazarError(f"The attention has {heads:,} heads; the limit is {MAX_ARRAY_HEADS:,}.")
    with np.errstate(over="ignore"):  # infinite values get a message of their own
        return array.astype(np.float32)


def as_tokens(tokens: Any, side: str) -> list[str]:
    """The tokens of the "source" or the "target". A single string is split at its spaces."""
    if hasattr(tokens, "numpy"):
        tokens = tokens.cpu().numpy() if hasattr(tokens, "detach") else tokens.numpy()
    if isinstance(tokens, np.ndarray) and tokens.ndim == 0:
        tokens = tokens.item()
    if isinstance(tokens, str | bytes):
        tokens = tokens.split()
    if not isinstance(tokens, Sequence | np.ndarray):
        raise NazarError(f"The {side} must be a list of tokens, not {type(tokens).__name__}.")
    if len(tokens) > MAX_ARRAY_TOKENS:
        raise NazarError(
            f"The {side} has {len(tokens):,} tokens; the limit is {MAX_ARRAY_TOKENS:,}."
        )
    for token in tokens:
        if not isinstance(token, str | bytes):
            raise NazarError(
                f"The {side} must be a flat list of strings, but it holds {token!r:.40}. "
                "For one sentence's ids, use tokenizer.convert_ids_to_tokens(ids)."
            )
        if len(token) > MAX_TOKEN_LENGTH:
            raise NazarError(
                f"A {side} token has {len(token):,} characters; the limit is {MAX_TOKEN_LENGTH}."
            )
    return [t.decode(errors="replace") if isinstance(t, bytes) else str(t) for t in tokens]


def check_shape(attention: Floats, source: int, target: int | None) -> None:
    """`source` and `target` are numbers of tokens. Self-attention has no target."""
    rows, columns = attention.shape[2:]
    found = f"The attention has {rows} rows and {columns} columns"
    if target is None and (rows, columns) != (source, source):
        advice = " For cross-attention, give the target's tokens too." if rows != columns else ""
        raise NazarError(
            f"{found}, but self-attention over {source} tokens needs {source} of each.{advice}"
        )
    if target is not None and (rows, columns) != (target, source):
        advice = "Every token counts, including markers such as </s>."
        if (columns, rows) == (target, source):
            advice = "It looks transposed: swap its last two axes, or the two lists of tokens."
        raise NazarError(
            f"{found}, but it needs a row for each of the {target} target tokens and a column for "
            f"each of the {source} source tokens. {advice}"
        )


def normalise(attention: Floats) -> list[str]:
    """Make each row sum to exactly 1, in place. Returns a warning if that is a real change.

    A row may sum to less, as when some columns were cut away. Anything else is refused.
    """
    if not np.isfinite(attention).all():
        raise NazarError(f"The attention has NaN or infinity in {_first(~np.isfinite(attention))}.")
    if attention.min() < 0:
        raise NazarError(
            f"The attention has a negative number in {_first(attention < 0)}. If these are scores "
            "or log probabilities, apply a softmax to each row."
        )
    sums = attention.sum(-1, keepdims=True, dtype=np.float64)
    is_exact = abs(sums - 1).max() <= ROUNDING
    if not is_exact and abs(attention.sum(-2, dtype=np.float64) - 1).max() <= ROUNDING:
        raise NazarError(
            "The attention's columns sum to 1 and its rows do not, so it looks transposed. "
            "Swap its last two axes."
        )
    if (wrong := (sums > 1 + ROUNDING) | (sums == 0)).any():
        raise NazarError(
            f"Each row of attention sums to 1, but {_first(wrong)} sums to {sums[wrong][0]:.3g}. "
            "Give the weights after the softmax, without dropout or padding."
        )
    attention /= sums
    if is_exact:
        return []
    return [
        f"Some rows summed to as little as {sums.min():.2g}, so part of the attention is missing. "
        "Each row is rescaled to sum to 1."
    ]


def _as_numpy(value: Any) -> NDArray[Any]:
    is_list = isinstance(value, list | tuple)
    if value is None or (is_list and not value):
        raise NazarError(
            "There is no attention here. With transformers, load the model with "
            "attn_implementation='eager' and call it with output_attentions=True."
        )
    if is_list and not isinstance(value[0], int | float):
        value = [_as_numpy(part) for part in value]
    elif hasattr(value, "detach"):  # PyTorch, whose bfloat16 NumPy cannot take
        value = value.detach().cpu().float().numpy()
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise NazarError(
            "The parts of the attention have different shapes. If they are the steps of "
            "generate(), run the model once more on the whole output, and give that attention."
        ) from error
    # TensorFlow's and JAX's bfloat16 is not one of NumPy's own kinds of number.
    if array.dtype.kind not in "fiub" and array.dtype.name != "bfloat16":
        raise NazarError(f"The attention must be an array of real numbers, not {value!r:.60}.")
    return array


def _first(wrong: NDArray[np.bool]) -> str:
    """Names the first row that has a True, counting from 0."""
    layer, head, row, _ = np.unravel_index(wrong.argmax(), wrong.shape)
    return f"row {row}" + ("" if wrong.shape[:2] == (1, 1) else f" of layer {layer}, head {head}")
