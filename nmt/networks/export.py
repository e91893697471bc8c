"""Exports a network as two LiteRT graphs: its encoder, and one step of its decoder.

The graphs hold no weights, so models of the same shape share them. Each weight is an input, named
"weight." and its stored name, and kernels are transposed. The other tensors are named "memory.",
"state." or "map." and their key in the dictionaries that `Network` describes.
"""

import math
from collections.abc import Callable

from nmt.networks.backend import Specs, Tensor, Tensors, gather_per_row, keras, ops, to_litert
from nmt.networks.base import Network, logits
from nmt.results.runners_up import RUNNERS_UP
from nmt.store.weights import is_kv_cache, is_transposed

# A step reports the runners-up, the token that is written, and one more in case a token is banned.
TOP_K = RUNNERS_UP + 2
BLOCK_SIZE = 32


def export(network: Network) -> tuple[bytes, bytes]:
    """Return the flatbuffers of the encoder and of the step."""

    def encode(inputs: Tensors) -> Tensors:
        memory, maps = network.encode(inputs["source"])
        state = network.start(memory)
        return _prefixed("memory", memory) | _prefixed("state", state) | _prefixed("map", maps)

    def step(inputs: Tensors) -> Tensors:
        memory, state = _unprefixed("memory", inputs), _unprefixed("state", inputs)
        features, state, maps = network.decode(
            memory, inputs["token"], state, inputs["position"], inputs["override"]
        )
        probabilities = ops.softmax(logits(ops.squeeze(features, 1), network.output_layer()))
        top, top_ids = _top_k(probabilities)
        maps |= {"top": ops.expand_dims(top, 1), "top_ids": ops.expand_dims(top_ids, 1)}
        return {"probabilities": probabilities} | _prefixed("state", state) | _prefixed("map", maps)

    encoder_graph, encoder_outputs = _convert(network, encode, {"source": ((1, None), "int32")})
    step_graph, _ = _convert(network, step, _step_inputs(encoder_outputs))
    return encoder_graph, step_graph


def _step_inputs(encoder_outputs: Specs) -> Specs:
    """Return the shapes of a step's inputs. It takes any number of rows, and of cache slots."""
    inputs: Specs = {
        "token": ((None, 1), "int32"),
        "position": ((1,), "float32"),
        "override": ((1, 1, None), "float32"),
    }
    for name, (shape, dtype) in encoder_outputs.items():
        if name.startswith("state.") and is_kv_cache(keras.KerasTensor(shape)):
            _, heads, _, head_size = shape
            inputs[name] = (None, heads, None, head_size), dtype
        elif not name.startswith("map."):
            inputs[name] = (None, *shape[1:]), dtype
    return inputs


def _top_k(probabilities: Tensor) -> tuple[Tensor, Tensor]:
    """Return `ops.top_k` of `probabilities` [B, V], about three times as fast.

    The vocabulary is cut into blocks. The k best tokens must lie in the k blocks with the highest
    maxima, so only those blocks are searched.
    """
    size = probabilities.shape[1]
    count = math.ceil(size / BLOCK_SIZE)
    if count < TOP_K:
        return tuple(ops.top_k(probabilities, min(TOP_K, size)))
    padded = ops.pad(probabilities, ((0, 0), (0, count * BLOCK_SIZE - size)), constant_values=-1.0)
    blocks = ops.reshape(padded, (-1, count, BLOCK_SIZE))
    _, best_blocks = ops.top_k(ops.max(blocks, 2), TOP_K)
    candidates = ops.reshape(gather_per_row(blocks, best_blocks), (-1, TOP_K * BLOCK_SIZE))
    top, indices = ops.top_k(candidates, TOP_K)
    ids = gather_per_row(best_blocks, indices // BLOCK_SIZE) * BLOCK_SIZE + indices % BLOCK_SIZE
    return top, ids


def _convert(
    network: Network, function: Callable[[Tensors], Tensors], inputs: Specs
) -> tuple[bytes, Specs]:
    """Convert `function` to LiteRT, with the weights of `network` as further inputs."""
    weights = _prefixed("weight", network.named_weights())

    def with_weights(given: Tensors) -> Tensors:
        values = (ops.transpose(given[n]) if is_transposed(n) else given[n] for n in weights)
        with keras.StatelessScope(list(zip(weights.values(), values, strict=True))):
            return function(given)

    shapes = {n: w.shape[::-1] if is_transposed(n) else w.shape for n, w in weights.items()}
    return to_litert(with_weights, inputs | {n: (shape, "float32") for n, shape in shapes.items()})


def _prefixed(prefix: str, tensors: Tensors) -> Tensors:
    return {f"{prefix}.{name}": value for name, value in tensors.items()}


def _unprefixed(prefix: str, tensors: Tensors) -> Tensors:
    """Return only the tensors whose names have this prefix, without it."""
    start = f"{prefix}."
    return {n.removeprefix(start): value for n, value in tensors.items() if n.startswith(start)}
