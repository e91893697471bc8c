"""The trained network in under 5 MB.

Every matrix is rounded to a few levels by GPTQ, which passes each
column's rounding error on to the columns that are still to be rounded. Huffman coding then stores a
weight in under three bits.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray

from nmt.chat.encoder import MAX_TOKENS, TABLE, Tensors
from recipes.guard.network import Network

COMMON_PIECES = 2000
BITS = 2.24  # The entropy of a weight in the layers.
COMMON_STEP, RARE_STEP = 0.6, 1.3  # For an embedding, in standard deviations.
DAMPING = 0.02
BLOCK = 64


def compress(network: Network, samples: Sequence[str]) -> dict[str, NDArray[Any]]:
    """The tensors that `nmt.chat` reads. The error in the logits is kept low on `samples`."""
    weights = {name: value.numpy() for name, value in network.encoder.state_dict().items()}
    positions = weights.pop("embeddings.position_embeddings.weight")[:MAX_TOKENS]
    weights["positions"] = positions + weights.pop("embeddings.token_type_embeddings.weight")[0]
    tensors = {name: value.astype(np.float16) for name, value in weights.items()}

    tensors |= {f"head.{name}": value.numpy() for name, value in network.head.state_dict().items()}

    pieces = network.tokenize.pieces
    table = weights[TABLE].copy()
    table -= table.mean(1, keepdims=True)  # The layer norm that follows does the same.
    coarseness = np.where(np.arange(len(pieces)) < COMMON_PIECES, COMMON_STEP, RARE_STEP)
    steps = (table.std(1) * coarseness)[:, None].astype(np.float16)
    tensors |= {TABLE: integers(table / steps), f"{TABLE}.rows": steps}
    tensors["pieces"] = np.frombuffer("\n".join(pieces).encode(), np.uint8)
    return tensors | _quantised(weights, *_statistics(network, samples))


def packed(tensors: Tensors) -> bytes:
    """A gzip file. The integers never repeat in runs, so Huffman coding alone does best."""
    coder = zlib.compressobj(wbits=31, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    return coder.compress(safetensors.numpy.save(dict(tensors))) + coder.flush()


def _statistics(network: Network, samples: Sequence[str]) -> tuple[Tensors, Tensors]:
    """For each matrix, the Hessian of its inputs, and how far each output moves the logits."""
    dense = {
        f"{name}.weight": module
        for name, module in network.encoder.named_modules()
        if isinstance(module, torch.nn.Linear)
    }
    seen: dict[Any, Any] = {}
    for module in dense.values():
        module.requires_grad_()
        module.register_forward_hook(lambda module, x, y: seen.update({module: (x[0], y)}))
    hessians: dict[str, Any] = dict.fromkeys(dense, 0)
    sensitivities: dict[str, Any] = dict.fromkeys(dense, 0)
    torch.manual_seed(0)
    by_length = sorted(samples, key=lambda text: len(network.tokenize(text)))
    for start in range(0, len(by_length), BLOCK):
        ids, real = network.padded(by_length[start : start + BLOCK])
        logits = network(ids, real)
        projection = (logits * torch.randn_like(logits)).sum()
        gradients = torch.autograd.grad(projection, [seen[each][1] for each in dense.values()])
        for (name, module), gradient in zip(dense.items(), gradients, strict=True):
            inputs = seen[module][0].detach()[real].numpy()
            hessians[name] += inputs.T @ inputs
            sensitivities[name] += gradient[real].square().sum(0).numpy()
    return hessians, sensitivities


def _quantised(weights: Tensors, hessians: Tensors, sensitivities: Tensors) -> dict[str, Any]:
    """Steps are chosen so that every weight adds the same error to the logits."""
    factors, rows, columns = {}, {}, {}
    for name, hessian in hessians.items():
        damped = hessian + DAMPING * hessian.diagonal().mean() * np.eye(len(hessian))
        factors[name] = np.linalg.cholesky(np.linalg.inv(damped)).T.astype(np.float32)
        columns[name] = factors[name].diagonal()[None] / factors[name].diagonal().mean()
        sensitivity = sensitivities[name]
        softened = (sensitivity + 0.1 * sensitivity.mean())[:, None]
        rows[name] = factors[name].diagonal().mean() / np.sqrt(softened)
    in_steps = [(weights[name] / rows[name] / columns[name])[::8] for name in hessians]
    scale = _scale_for(BITS, in_steps)
    tensors = {}
    for name, factor in factors.items():
        column = columns[name].astype(np.float16)
        # BERT has a few very large weights that it cannot do without, and they must fit in int8.
        finest = np.abs(weights[name] / column).max(1, keepdims=True) / 110
        row = np.maximum(rows[name] * scale, finest).astype(np.float16)
        tensors[name] = _gptq(weights[name], factor, row.astype(np.float32) * column)
        tensors |= {f"{name}.rows": row, f"{name}.columns": column}
    return tensors


def _scale_for(bits: float, matrices: Sequence[NDArray[Any]]) -> float:
    """By bisection, the step at which rounding these matrices leaves that much entropy."""
    low, high = 1e-6, 1e6
    for _ in range(20):
        middle = (low * high) ** 0.5
        entropies = [_entropy(integers(matrix / middle)) for matrix in matrices]
        mean = np.average(entropies, weights=[matrix.size for matrix in matrices])
        low, high = (middle, high) if mean > bits else (low, middle)
    return high


def _entropy(rounded: NDArray[np.int8]) -> float:
    shares = np.bincount(rounded.view(np.uint8).ravel()) / rounded.size
    return float(-(shares[shares > 0] * np.log2(shares[shares > 0])).sum())


def _gptq(weight: NDArray[Any], factor: NDArray[Any], steps: NDArray[Any]) -> NDArray[np.int8]:
    """`factor` is the upper Cholesky factor of the inverse Hessian."""
    rest, steps = weight.T.copy(), steps.T
    rounded, errors = np.zeros(rest.shape, np.int8), np.zeros_like(rest)
    for start in range(0, len(rest), BLOCK):
        end = start + BLOCK
        for i in range(start, end):
            rounded[i] = integers(rest[i] / steps[i])
            errors[i] = (rest[i] - rounded[i] * steps[i]) / factor[i, i]
            rest[i + 1 : end] -= np.outer(factor[i, i + 1 : end], errors[i])
        rest[end:] -= factor[start:end, end:].T @ errors[start:end]
    return np.ascontiguousarray(rounded.T)


def integers(values: NDArray[Any]) -> NDArray[np.int8]:
    return np.asarray(values.round().clip(-127, 127), np.int8)
