"""The gradients of one of Nazar's own networks, which LiteRT cannot give."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nmt.networks.backend import Compiled, Tensor, Tensors, ops, value_and_gradient
from nmt.networks.base import Network, logits, shift_right
from nmt.results.view import Floats


class Gradients:
    """Computes `Backend.scaled_scores` in one traced graph, since tracing each takes seconds."""

    def __init__(self, network: Network) -> None:
        self._graph = Compiled(partial(_scores_and_gradients, network), network)

    def __call__(
        self, source: Sequence[int], target: Sequence[int], positions: list[int], scale: Floats
    ) -> tuple[Floats, Floats]:
        found = self._graph(
            {
                "source": np.array([source], np.int32),
                "target": np.array([target[: positions[-1] + 1]], np.int32),
                "positions": np.array(positions, np.int32),
                "scale": scale,
            }
        )
        return found["scores"], found["gradients"]


def _scores_and_gradients(network: Network, inputs: Tensors) -> Tensors:
    scores, gradients = value_and_gradient(partial(_score, network, inputs), inputs["scale"])
    return {"scores": scores, "gradients": gradients}


def _score(network: Network, inputs: Tensors, scale: Tensor) -> Tensor:
    """[B]: the log probability of the target's tokens at "positions", for each `scale` [B, S]."""
    copies = ops.zeros_like(scale[:, 0], "int32")
    source, target = (ops.take(inputs[side], copies, 0) for side in ("source", "target"))
    memory, _ = network.encode(source, network.source(source) * scale[:, :, None])
    features, _, _ = network.decode(memory, shift_right(target))
    features, written = (ops.take(x, inputs["positions"], 1) for x in (features, target))
    log_p = ops.log_softmax(logits(features, network.output_layer()))
    return ops.sum(ops.take_along_axis(log_p, written[:, :, None], 2), (1, 2))
