"""One recurrent encoder-decoder whose settings cover the classic architectures."""

from keras import ops

from nmt.networks.backend import Tensor, Tensors
from nmt.networks.base import Network
from nmt.networks.cells import CELLS, State, along_time, last
from nmt.networks.layers import Linear, Norm, attention_weights, hiding
from nmt.networks.scores import make_score
from nmt.store.settings import RecurrentSettings
from nmt.text.tokens import PAD


class Recurrent(Network):
    def __init__(self, settings: RecurrentSettings, source_size: int, target_size: int) -> None:
        super().__init__(settings.width, source_size, target_size, settings.dropout)
        self.settings = settings
        cell, width, units = CELLS[settings.cell], settings.width, settings.units

        self.encoder = [
            [cell(inputs, settings.encoder_units) for _ in range(settings.directions)]
            for inputs in settings.encoder_inputs
        ]
        if settings.bridge == "joined":
            self.bridge = [Linear(settings.memory_width, units) for _ in range(cell.parts)]
        self.score = make_score(settings)
        self.decoder = [cell(inputs, units) for inputs in settings.decoder_inputs]

        features = settings.readout_inputs
        if settings.readout == "tied":
            self.readout, self.readout_norm = Linear(features, width), Norm(width)
        elif settings.readout == "tanh":
            self.readout, self.words = Linear(features, units), Linear(units, target_size)
        else:
            self.words = Linear(features, target_size)

    def encode(
        self, source: Tensor, embeddings: Tensor | None = None, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        real = ops.expand_dims(ops.not_equal(source, PAD), 2)
        x = self.source(source) if embeddings is None else embeddings
        cell = self.encoder[0][0]
        zeros: State = (ops.zeros((ops.shape(source)[0], cell.units), x.dtype),) * cell.parts
        finals = [zeros] * len(self.encoder[0])
        for depth, cells in enumerate(self.encoder):
            firsts = finals if self.settings.chain_states else [zeros] * len(cells)
            dropped = self.dropout(x, training=training)
            runs = [cells[0].run(dropped, firsts[0], real)]
            outputs = runs[0][0]
            if self.settings.bidirectional:
                runs.append(cells[1].run(ops.flip(dropped, 1), firsts[1], ops.flip(real, 1)))
                outputs = ops.concatenate([outputs, ops.flip(runs[1][0], 1)], -1)
            finals = [last(run) for run in runs]
            x = outputs + x if depth and self.settings.residual else outputs

        memory = {f"first{i}": part for i, part in enumerate(self._bridged(finals))}
        if self.score is not None:
            mask = ops.expand_dims(hiding(ops.equal(source, PAD)), 1)
            return memory | {"states": x, "keys": self.score.keys(x), "mask": mask}, {}
        handed_over = list(memory.values())
        if self.settings.score == "final-state":
            memory["final"] = ops.expand_dims(ops.concatenate([f[0] for f in finals], -1), 1)
            handed_over = [part for final in finals for part in final]
        return memory, {"summary": ops.concatenate(handed_over, -1)}

    def _bridged(self, finals: list[State]) -> State:
        """The decoder's first state, from each direction's last."""
        if self.settings.bridge == "last":
            return finals[0]
        parts = list(zip(*finals, strict=True))
        if self.settings.bridge == "summed":
            return tuple(sum(part) for part in parts)
        return tuple(
            ops.tanh(layer(ops.concatenate(list(part), -1)))
            for layer, part in zip(self.bridge, parts, strict=True)
        )

    def start(self, memory: Tensors) -> Tensors:
        return {
            f"cell{depth}.{i}": memory[f"first{i}"]
            for depth, cell in enumerate(self.decoder)
            for i in range(cell.parts)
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
        before = self.settings.cells_before_attention
        x, query, context, weights = self.target(previous), None, None, None
        for depth, cell in enumerate(self.decoder):
            names = [f"cell{depth}.{i}" for i in range(cell.parts)]
            first = tuple(state[name] for name in names)
            if depth == before == 0 and self.score is not None:
                dropped = self.dropout(x, training=training)
                states, context, weights = self._attend_first(memory, dropped, first, override)
                query = ops.concatenate([ops.expand_dims(first[0], 1), states[0]], 1)[:, :-1]
            else:
                inputs = x
                if depth == before:
                    query, (context, weights) = x, self._attend(memory, x, override)
                    inputs = x if context is None else ops.concatenate([x, context], -1)
                states = cell.run(self.dropout(inputs, training=training), first)
            state |= zip(names, last(states), strict=True)
            x = states[0] + x if depth and self.settings.residual else states[0]
        if before == len(self.decoder):
            query, (context, weights) = x, self._attend(memory, x, override)

        if self.settings.readout_inputs > self.settings.units:
            x = ops.concatenate([x, context], -1)
        x = self.dropout(x, training=training)
        if self.settings.readout == "tied":
            x = self.readout_norm(self.readout(x))
        elif self.settings.readout == "tanh":
            x = ops.tanh(self.readout(x))
        if self.score is None:
            return x, state, {}
        inside = {"query": query, "scores": self.score(query, memory["keys"])}
        return x, state, inside | {"cross": ops.expand_dims(weights, (1, 2))}

    def output_layer(self) -> Tensors:
        if self.settings.readout == "tied":
            return super().output_layer()
        return {"kernel": self.words.kernel, "bias": self.words.bias}

    def _attend(
        self, memory: Tensors, queries: Tensor, override: Tensor | None
    ) -> tuple[Tensor | None, Tensor | None]:
        """The context [B, T, width] and weights [B, T, S] for `queries`, where there are any."""
        if self.score is None:
            fixed = memory.get("final")
            return None if fixed is None else fixed + ops.zeros_like(queries[..., :1]), None
        weights = attention_weights(self.score(queries, memory["keys"]), memory["mask"], override)
        return ops.matmul(ops.cast(weights, queries.dtype), memory["states"]), weights

    def _attend_first(
        self, memory: Tensors, x: Tensor, first: State, override: Tensor | None
    ) -> tuple[State, Tensor, Tensor]:
        """Bahdanau's order: the first cell's previous state asks, and the answer is its input."""
        cell, inputs = self.decoder[0], {"x": x}
        if override is not None:
            inputs["override"] = override

        def step(carried: tuple[State, Tensor], now: Tensors) -> tuple[State, Tensor]:
            state = carried[0]
            rows = ops.expand_dims(now["override"], 1) if "override" in now else None
            context, weights = self._attend(memory, ops.expand_dims(state[0], 1), rows)
            projected = cell.entry(ops.concatenate([now["x"], ops.squeeze(context, 1)], -1))
            return cell.advance(state, projected), ops.squeeze(weights, 1)

        nothing = ops.zeros_like(memory["mask"][:, 0])
        states, weights = along_time(step, (first, nothing), inputs)
        return states, ops.matmul(ops.cast(weights, x.dtype), memory["states"]), weights
