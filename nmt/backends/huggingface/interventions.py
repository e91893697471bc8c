"""Changing what happens inside a network, whatever its architecture.

Every model of transformers looks up embeddings and takes the softmax of its attention scores with
the same two PyTorch functions. A `TorchFunctionMode` sees each call that its own thread makes, so
no model's code has to be known or patched.
"""

from typing import Any

import torch
from torch.overrides import TorchFunctionMode


class MovedAttention(TorchFunctionMode):
    """Each row of `override` [query, key] takes its sum as a share of that query's attention.

    It changes `every` n-th attention: a decoder's layers take turns at self- and cross-attention.
    """

    def __init__(self, override: torch.Tensor, every: int) -> None:
        super().__init__()
        self._override, self._every, self._seen = override, every, 0

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        weights = func(*args, **(kwargs or {}))
        if getattr(func, "__name__", "") != "softmax" or weights.ndim != 4:
            return weights
        self._seen += 1
        if self._seen % self._every:
            return weights
        more_keys = weights.shape[-1] - self._override.shape[-1]
        override = torch.nn.functional.pad(self._override.to(weights), (0, more_keys))
        return override + (1 - override.sum(-1, keepdim=True)) * weights


class ScaledEmbeddings(TorchFunctionMode):
    """Multiplies the first lookup in `table` by `scale` [batch, token]."""

    def __init__(self, table: torch.Tensor, scale: torch.Tensor) -> None:
        super().__init__()
        self._table, self._scale, self._done = table, scale, False

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        found = func(*args, **(kwargs or {}))
        if self._done or func is not torch.nn.functional.embedding or args[1] is not self._table:
            return found
        self._done = True
        return found * self._scale[:, : found.shape[1], None].to(found.dtype)
