"""Weights on disk: safetensors, as float32 or as int8 with a scale."""

from collections.abc import Mapping

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

Weights = Mapping[str, NDArray[np.float32]]


def pack(weights: Weights, *, int8: bool) -> bytes:
    """With `int8`, a matrix NAME is stored beside a NAME.scale for each output or table row."""
    tensors = {}
    for name, value in weights.items():
        stored = np.ascontiguousarray(value, np.float32)
        if int8 and value.ndim == 2 and min(value.shape) > 2:
            largest = np.abs(value).max(1 if name.endswith("table") else 0, keepdims=True)
            scale = tensors[f"{name}.scale"] = np.maximum(largest, np.float32(1e-12)) / 127
            stored = np.round(stored / scale).astype(np.int8)
        tensors[name] = stored
    return safetensors.numpy.save(tensors)


def unpack(data: bytes) -> Weights:
    tensors = safetensors.numpy.load(data)
    return {
        name: value.astype(np.float32) * tensors.get(f"{name}.scale", np.float32(1))
        for name, value in tensors.items()
        if not name.endswith(".scale")
    }
