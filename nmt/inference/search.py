"""One search for every network. Greedy search is a beam of one; sampling adds noise to the
candidates' scores; scoring forces every token.

K is the beam and C the number of candidates that each hypothesis offers at a step.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from keras import ops
from numpy.typing import NDArray

from nmt.inference.log import NEVER, Log
from nmt.inference.translator import RUNNERS_UP, Strategy
from nmt.networks.backend import Tensor, Tensors, compiled, while_loop
from nmt.networks.base import Network, logits
from nmt.text.blocklist import BLOCKED
from nmt.text.tokens import END, PAD, START

SAMPLE_FROM = 40


class Search:
    """`rules` [state, token] is an automaton that gives the next state, or BLOCKED."""

    def __init__(self, network: Network, rules: NDArray[np.int16]) -> None:
        self._network, self._vocabulary = network, rules.shape[1]
        self._run = compiled(partial(_search, network), network)
        self._fixed = {"rules": ops.convert_to_tensor(rules)}
        self.refresh()

    def refresh(self) -> None:
        """Call when the weights change. Transposing a tied table at each step doubles its time."""
        layer = self._network.output_layer()
        self._fixed |= {name: ops.convert_to_tensor(value) for name, value in layer.items()}

    def __call__(
        self,
        sources: Sequence[Sequence[int]],
        limits: Sequence[int],
        strategy: Strategy,
        forced: Sequence[Sequence[int]] | None = None,
        override: NDArray[np.float32] | None = None,
    ) -> Log:
        """Decode a batch. Output `i` begins with `forced[i]` and has at most `limits[i]` tokens.

        `override` [step, B, S] edits the cross-attention, as in `Network.decode`.
        """
        steps, sampling = max(limits), strategy.temperature > 0
        offered = SAMPLE_FROM if sampling else max(strategy.beam, RUNNERS_UP + 1)
        noise = np.zeros((steps, min(offered, self._vocabulary)), np.float32)
        if sampling:  # The largest of score + temperature × Gumbel noise is a sample.
            noise += np.random.default_rng(strategy.seed).gumbel(
                0, strategy.temperature, noise.shape
            )
        scores = np.full((len(sources), strategy.beam), NEVER, np.float32)
        scores[:, 0] = 0
        found = self._run(
            self._fixed
            | {
                "source": _padded(sources, max(map(len, sources))),
                "forced": _padded(forced or [[]] * len(sources), steps).T,
                "limits": np.array(limits, np.int32),
                "scores": scores,
                "noise": noise,
            }
            | ({} if override is None else {"override": override})
        )
        return Log(found, strategy.beam, [len(source) for source in sources])


def _padded(rows: Sequence[Sequence[int]], length: int) -> NDArray[np.int32]:
    return np.array([[*row] + [PAD] * (length - len(row)) for row in rows], np.int32)


def _search(network: Network, inputs: Tensors) -> Tensors:
    """The whole loop as one graph. Returns a log [T, B × K, ...] of every step."""
    batch, beam = ops.shape(inputs["scores"])
    steps = ops.shape(inputs["noise"])[0]
    sentence = ops.arange(batch * beam, dtype="int32") // beam
    memory, encoder_maps = network.encode(inputs["source"])
    memory = {name: ops.take(value, sentence, 0) for name, value in memory.items()}
    state = network.start(memory, steps)
    zeros = ops.zeros_like(sentence)
    beams = {
        "position": ops.convert_to_tensor(0, "int32"),
        "token": zeros + START,
        "rule": zeros,
        "length": zeros,
        "done": zeros > 0,
        "score": ops.reshape(inputs["scores"], (-1,)),
    }

    def advance(now: Tensors) -> tuple[Tensors, Tensors]:
        own, position, edit = {name: now[name] for name in state}, now["position"], None
        if "override" in inputs:
            edit = ops.take(inputs["override"][position], sentence, 0)
        features, moved, maps = network.step(memory, own, now["token"], position, edit)
        chosen, record = _choose(inputs, sentence, now, ops.log_softmax(logits(features, inputs)))
        chosen |= {name: ops.take(value, record["parent"], 0) for name, value in moved.items()}
        return chosen, record | maps

    def logged(now: Tensors) -> Tensors:
        after, record = advance(now)
        row = ops.reshape(now["position"], (1, 1))
        return after | {n: ops.scatter_update(now[n], row, v[None]) for n, v in record.items()}

    # Only this step's shapes are used, so the back end prunes nearly all of its work.
    log = {
        name: ops.zeros((steps, *ops.shape(value)), value.dtype)
        for name, value in advance(beams | state)[1].items()
    }
    end = while_loop(lambda now: ops.logical_not(ops.all(now["done"])), logged, beams | state | log)
    return {name: end[name] for name in log} | encoder_maps | {"steps": end["position"]}


def _choose(
    inputs: Tensors, sentence: Tensor, now: Tensors, log_p: Tensor
) -> tuple[Tensors, Tensors]:
    """The next K hypotheses of each sentence, and the record of this step."""
    batch, beam = ops.shape(inputs["scores"])
    offered, position, done = ops.shape(inputs["noise"])[1], now["position"], now["done"]
    rules = ops.cast(ops.take(inputs["rules"], now["rule"], 0), "int32")
    top, top_ids = ops.top_k(ops.where(ops.equal(rules, BLOCKED), NEVER, log_p), offered)

    # A forced or finished hypothesis has one way on: its next token, or padding.
    forced = ops.where(done, PAD, ops.take(inputs["forced"][position], sentence, 0))[:, None]
    fixed = ops.logical_or(done[:, None], ops.not_equal(forced, PAD))
    forced_gain = ops.where(done[:, None], 0.0, ops.take_along_axis(log_p, forced, 1))
    only_first = ops.where(ops.arange(offered, dtype="int32") > 0, NEVER, forced_gain)
    ids, gains = ops.where(fixed, forced, top_ids), ops.where(fixed, only_first, top)

    # Hypotheses compete on their mean log probability, so that short ones are not favoured.
    length = now["length"] + ops.cast(ops.logical_not(done), "int32")
    totals = now["score"][:, None] + gains
    rank = (totals + inputs["noise"][position]) / ops.cast(length, "float32")[:, None]
    best = ops.top_k(ops.reshape(rank, (batch, beam * offered)), beam)[1]
    picked = ops.reshape(best, (-1,)) + sentence * beam * offered
    parent = picked // offered

    def pick(values: Tensor) -> Tensor:
        return ops.take(ops.reshape(values, (-1,)), picked, 0)

    token, score = pick(ids), pick(totals)
    over = ops.logical_or(
        score < NEVER / 2, position + 1 >= ops.take(inputs["limits"], sentence, 0)
    )
    chosen = {
        "position": position + 1,
        "token": token,
        "rule": ops.maximum(pick(ops.take_along_axis(rules, ids, 1)), 0),
        "length": ops.take(length, parent, 0),
        "done": ops.logical_or(over, ops.logical_or(ops.equal(token, END), ops.equal(token, PAD))),
        "score": score,
    }
    record = {
        "id": token,
        "parent": parent,
        "log_p": pick(gains),
        "others": top_ids[:, : RUNNERS_UP + 1],
        "others_log_p": top[:, : RUNNERS_UP + 1],
    }
    return chosen, record
