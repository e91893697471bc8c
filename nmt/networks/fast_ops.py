"""Ordinary tensor operations, written so that TensorFlow and LiteRT run them quickly.

The first line of each docstring says what the function computes. You need no more than that to
read the networks.
"""

from nmt.networks.backend import Tensor, ops


def project(x: Tensor, kernel: Tensor) -> Tensor:
    """Return `x @ kernel`, for `x` [..., inputs] and `kernel` [inputs, outputs].

    `x` is flattened to a matrix first, because TensorFlow's batched product has a costly gradient.
    """
    if len(x.shape) == 2:
        return ops.matmul(x, kernel)
    flat = ops.matmul(ops.reshape(x, (-1, x.shape[-1])), kernel)
    return _reshape(flat, x, len(x.shape) - 1, kernel.shape[-1])


def split_heads(x: Tensor, heads: int) -> Tensor:
    """Turn [B, T, width] into [B, heads, T, head_size]."""
    return _swap_middle_axes(_reshape(x, x, 2, heads, x.shape[-1] // heads))


def merge_heads(x: Tensor, like: Tensor) -> Tensor:
    """Turn [B, heads, T, head_size] into the shape of `like`, which is [B, T, width]."""
    return _reshape(_swap_middle_axes(x), like, 2, like.shape[-1])


def dot_products(queries: Tensor, keys: Tensor) -> Tensor:
    """Return `queries @ keysᵀ`, for [B, heads, Q, head_size] and [B, heads, K, head_size].

    With a single query, as in a decoding step, it multiplies and sums instead. LiteRT's matrix
    product would first repack all the keys, only to use them once.
    """
    if queries.shape[2] == 1:
        return _swap_last_axes(ops.sum(queries * keys, 3, keepdims=True))
    return ops.matmul(queries, _swap_last_axes(keys))


def weighted_sum(weights: Tensor, values: Tensor) -> Tensor:
    """Return `weights @ values`, for [B, heads, Q, K] and [B, heads, K, head_size].

    A single query is treated as in `dot_products`.
    """
    weights = ops.cast(weights, values.dtype)
    if weights.shape[2] == 1:
        return ops.sum(_swap_last_axes(weights) * values, 2, keepdims=True)
    return ops.matmul(weights, values)


def _reshape(x: Tensor, like: Tensor, axes: int, *rest: int) -> Tensor:
    """Reshape `x` to the first `axes` sizes of `like`, followed by the sizes in `rest`.

    If at most one size is unknown, the new shape is written as a constant with a -1 in it. A shape
    that is computed at run time would make LiteRT cut its optimised graph in two at this point.
    """
    known = tuple(like.shape[:axes])
    sizes = [size or -1 for size in known] if known.count(None) < 2 else ops.shape(like)[:axes]
    return ops.reshape(x, (*sizes, *rest))


def _swap_middle_axes(x: Tensor) -> Tensor:
    """Swap the middle two of four axes. If either has size 1, a reshape does it without a copy."""
    _, first, second, last = x.shape
    if 1 in (first, second) and None not in (first, second):
        return ops.reshape(x, (-1, second, first, last))
    return ops.transpose(x, (0, 2, 1, 3))


def _swap_last_axes(x: Tensor) -> Tensor:
    return ops.transpose(x, (0, 1, 3, 2))
