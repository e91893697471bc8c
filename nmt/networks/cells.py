"""GRU and LSTM cells, with the same equations and weight layouts as Keras's own.

They are written out for three reasons. A whole sequence's inputs are projected in one matrix
product, a decoding step shares that code, and no device swaps in cuDNN, which XLA cannot compile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from nmt.networks.backend import Tensor, keras, ops, scan
from nmt.networks.layers import Linear, Module

# A cell's state is (h,) for a GRU and (h, c) for an LSTM. The hidden state h is also its output.
# Each part is [B, units] at one step, or [B, T, units] for a whole sequence.
State = tuple[Tensor, ...]


def unroll(step: Callable[[Any, Any], Any], initial: Any, inputs: Any) -> Any:
    """Apply `state = step(state, input)` over `inputs` [B, T, ...]. Return all states [B, T, ...].

    The state and the inputs may each be a tensor, or a tuple or dictionary of tensors.
    """
    for_each = keras.tree.map_structure
    if keras.tree.flatten(inputs)[0].shape[1] == 1:  # A single decoding step needs no loop.
        state = step(initial, for_each(lambda x: ops.squeeze(x, 1), inputs))
        return for_each(lambda x: ops.expand_dims(x, 1), state)

    def swap_batch_and_time(tensors: Any) -> Any:
        return for_each(lambda x: ops.transpose(x, (1, 0, 2)), tensors)

    return swap_batch_and_time(scan(step, initial, swap_batch_and_time(inputs)))


def final_state(states: State) -> State:
    """Return the state [B, units] at the last step of `states` [B, T, units]."""
    return tuple(part[:, -1] for part in states)


class Cell(Module):
    """A recurrent cell. The weights of all its gates lie side by side in the same two matrices."""

    gates: int
    state_parts: int

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.units = units
        self.input_projection = Linear(inputs, self.gates * units)
        self.recurrent_kernel = self.add_weight((units, self.gates * units), "glorot_uniform")

    def step(self, state: State, projected: Tensor) -> State:
        """Return the next state. `projected` [B, gates × units] is from `input_projection`."""
        raise NotImplementedError

    def forward(self, x: Tensor, initial: State, is_token: Tensor | None = None) -> State:
        """Return the state at every step, [B, T, units].

        x: [B, T, inputs].
        initial: the state before the first step, [B, units].
        is_token: [B, T, 1]. It is false at padding, where the state is carried over unchanged.
        """
        projected = self.input_projection(x)
        if is_token is None:
            return tuple(unroll(self.step, initial, projected))

        def masked_step(state: State, inputs: tuple[Tensor, Tensor]) -> State:
            projected_now, is_token_now = inputs
            pairs = zip(self.step(state, projected_now), state, strict=True)
            return tuple(ops.where(is_token_now, new, old) for new, old in pairs)

        return tuple(unroll(masked_step, initial, (projected, is_token)))


class Gru(Cell):
    """The gated recurrent unit, with the reset gate applied after the recurrent product."""

    gates, state_parts = 3, 1

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__(inputs, units)
        self.recurrent_bias = self.add_weight((3 * units,), "zeros")

    def step(self, state: State, projected: Tensor) -> State:
        (h,) = state
        recurrent = ops.matmul(h, self.recurrent_kernel) + self.recurrent_bias
        x_update, x_reset, x_candidate = ops.split(projected, 3, -1)
        h_update, h_reset, h_candidate = ops.split(recurrent, 3, -1)
        reset_gate = ops.sigmoid(x_reset + h_reset)
        candidate = ops.tanh(x_candidate + reset_gate * h_candidate)
        update_gate = ops.sigmoid(x_update + h_update)
        # This is update_gate * h + (1 - update_gate) * candidate, with one product fewer.
        return (candidate + update_gate * (h - candidate),)


class Lstm(Cell):
    """The long short-term memory cell."""

    gates, state_parts = 4, 2

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__(inputs, units)
        # The forget gate's bias starts at 1, so that the cell remembers from the start of training.
        self.input_projection.bias.assign(np.repeat(np.array([0, 1, 0, 0], "float32"), units))

    def step(self, state: State, projected: Tensor) -> State:
        h, c = state
        gates = projected + ops.matmul(h, self.recurrent_kernel)
        input_gate, forget_gate, candidate, output_gate = ops.split(gates, 4, -1)
        c = ops.sigmoid(forget_gate) * c + ops.sigmoid(input_gate) * ops.tanh(candidate)
        h = ops.sigmoid(output_gate) * ops.tanh(c)
        return h, c


CELLS: dict[str, type[Cell]] = {"gru": Gru, "lstm": Lstm}
