"""Passes over a finished result: attributions, and a recurrent decoder's intermediate values."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from keras import ops

from nmt.errors import NazarError
from nmt.limits import MAX_ATTRIBUTED_TOKENS
from nmt.networks.backend import Compiled, Tensor, Tensors, value_and_gradient
from nmt.networks.base import Network, logits, shifted
from nmt.networks.recurrent import Recurrent
from nmt.results.insights import Attribution, Steps
from nmt.results.translation import Translation
from nmt.results.view import Axis, Floats

# Gauss-Legendre points for the integral. More are taken until it is within TOLERANCE.
POINTS = (12, 36, 108, 324)
TOLERANCE, NEGLIGIBLE_NATS = 0.03, 1e-3
BATCH = 36


class Inside:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._scaled = Compiled(partial(_scaled, network), network)
        self._steps = Compiled(partial(_steps, network), network)

    def steps(self, result: Translation) -> Steps:
        if not (isinstance(self._network, Recurrent) and result.model.attends):
            raise NazarError("The steps are shown for a recurrent model with attention.")
        sides = {"source": result.source.ids, "target": result.target.ids}
        found = self._steps({name: np.array([ids], np.int32) for name, ids in sides.items()})
        return Steps(**{name: value[0] for name, value in found.items()})

    def attribute(self, result: Translation, rows: Sequence[int] | None, unit: str) -> Attribution:
        if (tokens := max(len(result.source.ids), len(result.target.ids))) > MAX_ATTRIBUTED_TOKENS:
            raise NazarError(
                f"Attribution takes up to {MAX_ATTRIBUTED_TOKENS} tokens a side, not {tokens}."
            )
        source, target = Axis.of(result.source, unit), Axis.of(result.target, unit)
        rows = list(range(len(target.spans)) if rows is None else rows)
        if not (source.spans and rows):
            raise NazarError("Attribution needs words on both sides.")
        words = source.membership(len(result.source.ids))
        found = [self._word(result, target.tokens_of(row), words) for row in rows]
        integrated, erased, gain = (np.array(part, np.float32) for part in zip(*found, strict=True))
        return Attribution(result, unit, rows, integrated, erased, gain)

    def _word(
        self, result: Translation, positions: list[int], words: Floats
    ) -> tuple[Floats, Floats, float]:
        """Both attributions for one output word. `words` [word, token] says what can be blanked.

        An embedding is multiplied by a scale, so the path from the baseline is the scale going
        from 0 to 1, and the integral of the slope along it is the integrated gradient.
        """
        fixed = {
            "source": np.array([result.source.ids], np.int32),
            "target": np.array([result.target.ids[: positions[-1] + 1]], np.int32),
            "positions": np.array(positions, np.int32),
        }
        blanked = words.sum(0)
        scales = np.vstack([np.ones_like(blanked), 1 - blanked, 1 - words])
        scores = self._scaled(fixed | {"scale": scales})["scores"]
        gain = float(scores[0] - scores[1])
        for count in POINTS:
            points, widths = np.polynomial.legendre.leggauss(count)
            path = (1 - np.outer((1 - points) / 2, blanked)).astype(np.float32)
            parts = np.split(path, range(BATCH, count, BATCH))
            slopes = np.concatenate([self._scaled(fixed | {"scale": p})["slopes"] for p in parts])
            integrated = words @ (widths / 2 @ slopes)
            if abs(integrated.sum() - gain) <= max(TOLERANCE * abs(gain), NEGLIGIBLE_NATS):
                break
        return integrated, scores[0] - scores[2:], gain


def _scaled(network: Network, inputs: Tensors) -> Tensors:
    """Both from one graph, because a person waits while each graph is traced."""
    scores, slopes = value_and_gradient(partial(_score, network, inputs), inputs["scale"])
    return {"scores": scores, "slopes": slopes}


def _score(network: Network, inputs: Tensors, scale: Tensor) -> Tensor:
    """[B]: the log probability of the target's tokens at "positions", for each `scale` [B, S]."""
    copies = ops.zeros_like(scale[:, 0], "int32")
    source, target = (ops.take(inputs[side], copies, 0) for side in ("source", "target"))
    memory, _ = network.encode(source, network.source(source) * scale[:, :, None])
    features, _, _ = network.decode(memory, shifted(target))
    features, written = (ops.take(x, inputs["positions"], 1) for x in (features, target))
    log_p = ops.log_softmax(logits(features, network.output_layer()))
    return ops.sum(ops.take_along_axis(log_p, written[:, :, None], 2), (1, 2))


def _steps(network: Network, inputs: Tensors) -> Tensors:
    assert isinstance(network, Recurrent) and network.score is not None
    memory, _ = network.encode(inputs["source"])
    _, _, maps = network.decode(memory, shifted(inputs["target"]))
    weights = maps["cross"][:, 0, 0]
    return {
        "states": memory["states"],
        "queries": maps["query"],
        "scores": network.score(maps["query"], memory["keys"]),
        "weights": weights,
        "contexts": ops.matmul(weights, memory["states"]),
    }
