"""One recurrent encoder-decoder, whose settings cover the classic architectures."""

from nmt.networks.backend import Tensor, Tensors, ops
from nmt.networks.base import Network
from nmt.networks.cells import CELLS, Cell, State, final_state, unroll
from nmt.networks.layers import LayerNorm, Linear, attention_weights, to_mask_bias
from nmt.networks.scores import make_score
from nmt.store.settings import RecurrentSettings
from nmt.text.tokens import PAD


class Recurrent(Network):
    """An encoder, a bridge to the decoder's first state, a decoder with attention, and a read-out.

    `Network` gives the shapes of the public methods, and docs/networks.md explains each setting.
    """

    def __init__(self, settings: RecurrentSettings, source_size: int, target_size: int) -> None:
        super().__init__(settings.width, source_size, target_size, settings.dropout)
        self.settings = settings
        cell, width, units = CELLS[settings.cell], settings.width, settings.units

        # Each layer of the encoder has a cell for each direction.
        self.encoder = [
            [cell(inputs, settings.encoder_units) for _ in range(settings.directions)]
            for inputs in settings.encoder_inputs
        ]
        if settings.bridge == "joined":
            self.bridge = [Linear(settings.memory_width, units) for _ in range(cell.state_parts)]
        self.score = make_score(settings)
        self.decoder = [cell(inputs, units) for inputs in settings.decoder_inputs]

        if settings.readout == "tied":
            self.readout = Linear(settings.readout_inputs, width)
            self.readout_norm = LayerNorm(width)
        elif settings.readout == "tanh":
            self.readout = Linear(settings.readout_inputs, units)
            self.vocabulary_projection = Linear(units, target_size)
        else:
            self.vocabulary_projection = Linear(settings.readout_inputs, target_size)

    def encode(
        self, source: Tensor, embeddings: Tensor | None = None, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        is_token = ops.expand_dims(ops.not_equal(source, PAD), 2)
        x = self.source(source) if embeddings is None else embeddings
        cell = self.encoder[0][0]
        zeros = ops.zeros((ops.shape(source)[0], cell.units), x.dtype)
        zero_states: list[State] = [(zeros,) * cell.state_parts] * self.settings.directions
        finals = zero_states
        for layer, cells in enumerate(self.encoder):
            initials = finals if self.settings.chain_states else zero_states
            dropped = self.dropout(x, training=training)
            outputs, finals = _encoder_layer(cells, dropped, initials, is_token)
            x = self._residual(layer, x, outputs)

        initial = self._bridge(finals)
        memory = {f"initial{i}": part for i, part in enumerate(initial)}
        if self.score is not None:
            memory["states"] = x
            memory["padding_bias"] = ops.expand_dims(to_mask_bias(ops.equal(source, PAD)), 1)
            memory["keys"] = self.score.project_keys(x)
            return memory, {}

        # Without attention, all that the decoder learns of the source is one summary vector.
        summary = list(initial)
        if self.settings.score == "final-state":
            final_outputs = ops.concatenate([final[0] for final in finals], -1)
            memory["fixed_context"] = ops.expand_dims(final_outputs, 1)
            summary = [part for final in finals for part in final]
        return memory, {"summary": ops.concatenate(summary, -1)}

    def start(self, memory: Tensors) -> Tensors:
        return {
            f"cell{layer}.{i}": memory[f"initial{i}"]
            for layer, cell in enumerate(self.decoder)
            for i in range(cell.state_parts)
        }

    def decode(
        self,
        memory: Tensors,
        previous: Tensor,
        state: Tensors | None = None,
        position: Tensor = 0.0,
        override: Tensor | None = None,
        training: bool = False,
    ) -> tuple[Tensor, Tensors, Tensors]:
        state = dict(self.start(memory) if state is None else state)
        # The cell at this layer takes the context. The output of the cell below it is the query.
        attention_layer = self.settings.cells_before_attention
        x = self.target(previous)
        query = context = weights = None
        for layer, cell in enumerate(self.decoder):
            names = [f"cell{layer}.{i}" for i in range(cell.state_parts)]
            initial = tuple(state[name] for name in names)
            if layer == attention_layer == 0 and self.score is not None:
                dropped = self.dropout(x, training=training)
                states, context, weights = self._bahdanau_layer(memory, dropped, initial, override)
                query = ops.concatenate([ops.expand_dims(initial[0], 1), states[0]], 1)[:, :-1]
            else:
                inputs = x
                if layer == attention_layer:
                    query = x
                    context, weights = self._attend(memory, query, override)
                    if context is not None:
                        inputs = ops.concatenate([x, context], -1)
                states = cell.forward(self.dropout(inputs, training=training), initial)
            state |= zip(names, final_state(states), strict=True)
            x = self._residual(layer, x, states[0])
        if attention_layer == len(self.decoder):  # In Luong's order, attention follows every cell.
            query = x
            context, weights = self._attend(memory, query, override)

        features = self._read_out(x, context, training)
        if self.score is None:
            return features, state, {}
        maps = {
            "query": query,
            "scores": self.score(query, memory["keys"]),
            "cross": ops.expand_dims(weights, (1, 2)),  # It counts as one layer with one head.
        }
        return features, state, maps

    def output_layer(self) -> Tensors:
        if self.settings.readout == "tied":
            return super().output_layer()
        projection = self.vocabulary_projection
        return {"kernel": projection.kernel, "bias": projection.bias}

    def _residual(self, layer: int, inputs: Tensor, outputs: Tensor) -> Tensor:
        """Add a layer's inputs to its outputs, except in the first layer, where widths differ."""
        return outputs + inputs if layer > 0 and self.settings.residual else outputs

    def _bridge(self, finals: list[State]) -> State:
        """Return the decoder's initial state [B, units], from each direction's final state."""
        if self.settings.bridge == "last":
            return finals[0]
        parts = list(zip(*finals, strict=True))  # Every direction's h, and then every c.
        if self.settings.bridge == "summed":
            return tuple(sum(directions) for directions in parts)
        return tuple(
            ops.tanh(linear(ops.concatenate(list(directions), -1)))
            for linear, directions in zip(self.bridge, parts, strict=True)
        )

    def _attend(
        self, memory: Tensors, queries: Tensor, override: Tensor | None
    ) -> tuple[Tensor | None, Tensor | None]:
        """Return the context [B, T, memory_width] and the attention weights [B, T, S].

        Without attention there are no weights, and the context is fixed or is None too.

        queries: [B, T, units].
        override: [B, T, S]. See `attention_weights`.
        """
        if self.score is None:
            if "fixed_context" not in memory:
                return None, None
            # Adding zeros repeats the context for each of the T queries.
            return memory["fixed_context"] + ops.zeros_like(queries[..., :1]), None
        scores = self.score(queries, memory["keys"])
        weights = attention_weights(scores, memory["padding_bias"], override)
        context = ops.matmul(ops.cast(weights, queries.dtype), memory["states"])
        return context, weights

    def _bahdanau_layer(
        self, memory: Tensors, x: Tensor, initial: State, override: Tensor | None
    ) -> tuple[State, Tensor, Tensor]:
        """Run the first cell in Bahdanau's order. Return its states, the contexts and the weights.

        The query is the cell's own previous state, and the context is part of its input. So
        attention has to be computed inside the loop over time.

        x: [B, T, width].
        initial: the cell's state before the first step, [B, units].
        override: [B, T, S]. See `attention_weights`.
        """
        cell, inputs = self.decoder[0], {"x": x}
        if override is not None:
            inputs["override"] = override

        def step(carried: tuple[State, Tensor], now: Tensors) -> tuple[State, Tensor]:
            state, _ = carried
            override_now = ops.expand_dims(now["override"], 1) if "override" in now else None
            context, weights = self._attend(memory, ops.expand_dims(state[0], 1), override_now)
            cell_input = ops.concatenate([now["x"], ops.squeeze(context, 1)], -1)
            return cell.step(state, cell.input_projection(cell_input)), ops.squeeze(weights, 1)

        # The weights are carried beside the state only so that `unroll` collects them.
        no_weights = ops.zeros_like(memory["padding_bias"][:, 0])
        states, weights = unroll(step, (initial, no_weights), inputs)
        return states, ops.matmul(ops.cast(weights, x.dtype), memory["states"]), weights

    def _read_out(self, x: Tensor, context: Tensor | None, training: bool) -> Tensor:
        """Return the features for `logits`, from `x` [B, T, units] and its context."""
        if self.settings.readout_inputs > self.settings.units:
            x = ops.concatenate([x, context], -1)
        x = self.dropout(x, training=training)
        if self.settings.readout == "tied":
            return self.readout_norm(self.readout(x))
        if self.settings.readout == "tanh":
            return ops.tanh(self.readout(x))
        return x


def _encoder_layer(
    cells: list[Cell], x: Tensor, initials: list[State], is_token: Tensor
) -> tuple[Tensor, list[State]]:
    """Return one layer's outputs [B, S, memory_width], and each direction's final state.

    cells, initials: the forward direction's, and then the backward direction's if there is one.
    x: [B, S, inputs].
    is_token: [B, S, 1], false at padding.
    """
    forward = cells[0].forward(x, initials[0], is_token)
    if len(cells) == 1:
        return forward[0], [final_state(forward)]
    backward = cells[1].forward(ops.flip(x, 1), initials[1], ops.flip(is_token, 1))
    outputs = ops.concatenate([forward[0], ops.flip(backward[0], 1)], -1)
    return outputs, [final_state(forward), final_state(backward)]
