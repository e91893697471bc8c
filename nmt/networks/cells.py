"""GRU and LSTM cells, with the equations and weight layouts of Keras's own.

They are written out so that a whole sequence's inputs are projected in one product, the decoding
step shares that code, and no device swaps in cuDNN, which XLA cannot compile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from keras import ops, tree

from nmt.networks.backend import Tensor, scan
from nmt.networks.layers import Linear, Part

State = tuple[Tensor, ...]  # each [B, units]; the first is the output


def along_time(step: Callable[[Any, Any], Any], first: Any, inputs: Any) -> Any:
    """Every state [B, T, ...] of `state = step(state, input)` over `inputs` [B, T, ...]."""
    if tree.flatten(inputs)[0].shape[1] == 1:
        state = step(first, tree.map_structure(lambda x: ops.squeeze(x, 1), inputs))
        return tree.map_structure(lambda x: ops.expand_dims(x, 1), state)

    def swapped(tensors: Any) -> Any:
        return tree.map_structure(lambda x: ops.transpose(x, (1, 0, 2)), tensors)

    return swapped(scan(step, first, swapped(inputs)))


def last(states: State) -> State:
    return tuple(part[:, -1] for part in states)


class Cell(Part):
    gates: int
    parts: int

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.units = units
        self.entry = Linear(inputs, self.gates * units)
        self.recurrent_kernel = self.add_weight((units, self.gates * units), "glorot_uniform")

    def advance(self, state: State, projected: Tensor) -> State:
        """The next state, given an input that went through `self.entry`."""
        raise NotImplementedError

    def run(self, x: Tensor, first: State, real: Tensor | None = None) -> State:
        """Every state over `x` [B, T, inputs]. Where `real` [B, T, 1] is false, it stays put."""
        if real is None:
            return tuple(along_time(self.advance, first, self.entry(x)))

        def masked(state: State, inputs: tuple[Tensor, Tensor]) -> State:
            moved = zip(self.advance(state, inputs[0]), state, strict=True)
            return tuple(ops.where(inputs[1], new, old) for new, old in moved)

        return tuple(along_time(masked, first, (self.entry(x), real)))


class Gru(Cell):
    gates, parts = 3, 1

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__(inputs, units)
        self.recurrent_bias = self.add_weight((3 * units,), "zeros")

    def advance(self, state: State, projected: Tensor) -> State:
        inner = ops.matmul(state[0], self.recurrent_kernel) + self.recurrent_bias
        x_keep, x_reset, x_new = ops.split(projected, 3, -1)
        h_keep, h_reset, h_new = ops.split(inner, 3, -1)
        new = ops.tanh(x_new + ops.sigmoid(x_reset + h_reset) * h_new)
        return (new + ops.sigmoid(x_keep + h_keep) * (state[0] - new),)


class Lstm(Cell):
    gates, parts = 4, 2

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__(inputs, units)
        # The forget gate starts open.
        self.entry.bias.assign(np.repeat(np.array([0, 1, 0, 0], "float32"), units))

    def advance(self, state: State, projected: Tensor) -> State:
        gates = projected + ops.matmul(state[0], self.recurrent_kernel)
        write, keep, new, show = ops.split(gates, 4, -1)
        content = ops.sigmoid(keep) * state[1] + ops.sigmoid(write) * ops.tanh(new)
        return ops.sigmoid(show) * ops.tanh(content), content


CELLS: dict[str, type[Cell]] = {"gru": Gru, "lstm": Lstm}
