"""Reads and writes weights as safetensors, either in float32 or in int8 with a scale."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from nmt.errors import NazarError

Weights = Mapping[str, NDArray[np.float32]]
# Tensors as they are in the file, which may be int8 matrices and their scales.
Stored = Mapping[str, NDArray[Any]]


def pack(weights: Weights, *, int8: bool) -> bytes:
    """Return the contents of a weights file.

    With `int8`, each matrix NAME is quantised, and NAME.scale holds a scale for each of its outputs
    or, in an embedding table, for each row.
    """
    tensors = {}
    for name, value in weights.items():
        kept = np.ascontiguousarray(value, np.float32)
        if int8 and value.ndim == 2 and min(value.shape) > 2:
            largest = np.abs(value).max(1 if name.endswith("table") else 0, keepdims=True)
            scale = tensors[f"{name}.scale"] = np.maximum(largest, np.float32(1e-12)) / 127
            kept = np.round(kept / scale).astype(np.int8)
        tensors[name] = kept
    return save_checked(tensors)


def save_checked(tensors: Stored) -> bytes:
    """Return a safetensors file with a checksum in its metadata, since the format has none."""
    return safetensors.numpy.save(dict(tensors), {"crc32": _checksum(tensors)})


def load_checked(data: bytes) -> dict[str, NDArray[Any]]:
    """Load a safetensors file and verify its checksum. Files of format 1 do not have one."""
    tensors = safetensors.numpy.load(data)
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    recorded = header.get("__metadata__", {}).get("crc32")
    if recorded is not None and recorded != _checksum(tensors):
        raise ValueError("the file is damaged: its numbers do not match its checksum")
    return tensors


def _checksum(tensors: Stored) -> str:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(np.ascontiguousarray(tensors[name]).data, total)
    return f"{total:08x}"


def stored(data: bytes) -> Stored:
    tensors = load_checked(data)
    for name, value in tensors.items():
        if (scale := tensors.get(f"{name}.scale")) is not None:
            each = (*value.shape[:1], 1) if name.endswith("table") else (1, *value.shape[1:])
            found = value.dtype.name, value.ndim, scale.dtype.name, scale.shape
            if (
                found != ("int8", 2, "float32", each)
                or not ((scale > 1e-30) & (scale < 1e30)).all()
            ):
                raise ValueError(f"the scale of {name} does not fit it")
    return tensors


def is_transposed(name: str) -> bool:
    """Return whether LiteRT takes this weight transposed, with a row for each output."""
    return name.endswith("kernel")


def is_kv_cache(state: Any) -> bool:
    """Return whether a part of a decoder's state is a KV cache, [row, head, slot, head_size].

    Any other part belongs to a recurrent cell, and has two axes.
    """
    return len(state.shape) == 4


def shapes(weights: Stored) -> dict[str, tuple[int, ...]]:
    return {name: value.shape for name, value in weights.items() if not name.endswith(".scale")}


def in_float(weights: Stored, name: str) -> NDArray[np.float32]:
    return np.multiply(weights[name], weights.get(f"{name}.scale", 1), dtype=np.float32)


def all_in_float(weights: Stored) -> Weights:
    return {name: in_float(weights, name) for name in shapes(weights)}


def unpack(data: bytes) -> Weights:
    return all_in_float(stored(data))


def check_shapes(wanted: Mapping[str, tuple[int, ...]], weights: Stored) -> None:
    found = shapes(weights)
    for name in sorted(wanted.keys() | found.keys()):
        if wanted.get(name) != found.get(name):
            raise NazarError(
                f"The weights do not fit the model's settings: {name} has the shape "
                f"{found.get(name)}, not {wanted.get(name)}."
            )
