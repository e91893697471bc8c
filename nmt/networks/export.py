"""A network's encoder and one step of its decoder, as two LiteRT graphs without weights.

The weights are inputs, named "weight." and their path, each kernel transposed. Rows keep the
prefixes "memory.", "state." and "map." between the two graphs.
"""

from collections.abc import Callable

import keras
from keras import ops

from nmt.networks.backend import Specs, Tensor, Tensors, each_row, to_litert
from nmt.networks.base import Network, logits
from nmt.results.runners_up import RUNNERS_UP
from nmt.store.weights import is_transposed

TOP = RUNNERS_UP + 2  # with the token that is written, and one that may be barred
BLOCK = 32


def export(network: Network) -> tuple[bytes, bytes]:
    def encode(inputs: Tensors) -> Tensors:
        memory, maps = network.encode(inputs["source"])
        return (
            _named("memory", memory) | _named("state", network.start(memory)) | _named("map", maps)
        )

    def step(inputs: Tensors) -> Tensors:
        memory, state = _part("memory", inputs), _part("state", inputs)
        features, state, maps = network.decode(
            memory, inputs["token"], state, inputs["position"], inputs["override"]
        )
        chances = ops.softmax(logits(ops.squeeze(features, 1), network.output_layer()))
        top, top_ids = _top(chances)
        maps |= {"top": ops.expand_dims(top, 1), "top_ids": ops.expand_dims(top_ids, 1)}
        return {"probabilities": chances} | _named("state", state) | _named("map", maps)

    encoder, found = _converted(network, encode, {"source": ((1, None), "int32")})
    inputs: Specs = {
        "token": ((None, 1), "int32"),
        "position": ((1,), "float32"),
        "override": ((1, 1, None), "float32"),
    }
    for name, (shape, kind) in found.items():
        if not name.startswith("map."):
            cache = name.startswith("state.") and len(shape) == 4
            inputs[name] = (None, *((shape[1], None, shape[3]) if cache else shape[1:])), kind
    return encoder, _converted(network, step, inputs)[0]


def _top(chances: Tensor) -> tuple[Tensor, Tensor]:
    """`ops.top_k` of [rows, V], three times as fast: it looks only in the best blocks."""
    size = chances.shape[1]
    blocks = -(-size // BLOCK)
    if blocks < TOP:
        return tuple(ops.top_k(chances, min(TOP, size)))
    padded = ops.pad(chances, ((0, 0), (0, blocks * BLOCK - size)), constant_values=-1.0)
    padded = ops.reshape(padded, (-1, blocks, BLOCK))
    best = ops.top_k(ops.max(padded, 2), TOP)[1]
    top, places = ops.top_k(ops.reshape(each_row(padded, best), (-1, TOP * BLOCK)), TOP)
    return top, each_row(best, places // BLOCK) * BLOCK + places % BLOCK


def _converted(
    network: Network, function: Callable[[Tensors], Tensors], inputs: Specs
) -> tuple[bytes, Specs]:
    weights = _named("weight", network.named_weights())
    turned = {name for name in weights if is_transposed(name)}

    def with_weights(given: Tensors) -> Tensors:
        values = (ops.transpose(given[n]) if n in turned else given[n] for n in weights)
        with keras.StatelessScope(list(zip(weights.values(), values, strict=True))):
            return function(given)

    shapes = {n: w.shape[::-1] if n in turned else w.shape for n, w in weights.items()}
    return to_litert(with_weights, inputs | {n: (shape, "float32") for n, shape in shapes.items()})


def _named(kind: str, tensors: Tensors) -> Tensors:
    return {f"{kind}.{name}": value for name, value in tensors.items()}


def _part(kind: str, tensors: Tensors) -> Tensors:
    return {n.partition(".")[2]: value for n, value in tensors.items() if n.startswith(f"{kind}.")}
