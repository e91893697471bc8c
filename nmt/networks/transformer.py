"""The Transformer of Vaswani et al. (2017), with the normalisation before each sub-layer."""

import numpy as np
from keras import ops

from nmt.networks.backend import Tensor, Tensors
from nmt.networks.base import Network
from nmt.networks.layers import Linear, Norm, Part, attention_weights, hiding, rows_like
from nmt.store.settings import TransformerSettings
from nmt.text.tokens import PAD


class MultiHead(Part):
    """Scaled dot-product attention. Keys and values are made apart, so they can be cached."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.depth = heads, width // heads
        self.query, self.key, self.value, self.out = (Linear(width, width) for _ in range(4))

    def _split(self, x: Tensor) -> Tensor:
        """[B, T, width] to [B, heads, T, depth]."""
        return _swapped(rows_like(x, x, 2, self.heads, self.depth))

    def remember(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self._split(self.key(x)), self._split(self.value(x))

    def attend(
        self, x: Tensor, keys: Tensor, values: Tensor, mask: Tensor, override: Tensor = None
    ) -> tuple[Tensor, Tensor]:
        queries = self._split(self.query(x)) * self.depth**-0.5
        weights = attention_weights(_product(queries, keys, 3), mask, override)
        mixed = _swapped(_product(ops.cast(weights, values.dtype), values, 2))
        return self.out(rows_like(mixed, x, 2, x.shape[-1])), weights


class Block(Part):
    """The weights of one layer: self-attention, cross-attention in a decoder, feed-forward."""

    def __init__(self, settings: TransformerSettings, cross: bool) -> None:
        super().__init__()
        width = settings.width
        self.own_norm, self.own = Norm(width), MultiHead(width, settings.heads)
        if cross:
            self.cross_norm, self.cross = Norm(width), MultiHead(width, settings.heads)
        self.feed_norm = Norm(width)
        self.feed_in, self.feed_out = Linear(width, settings.feed), Linear(settings.feed, width)

    def feed(self, x: Tensor) -> Tensor:
        return self.feed_out(ops.relu(self.feed_in(self.feed_norm(x))))


class Transformer(Network):
    def __init__(self, settings: TransformerSettings, source_size: int, target_size: int) -> None:
        super().__init__(settings.width, source_size, target_size, settings.dropout)
        self.settings = settings
        self.encoder = [Block(settings, cross=False) for _ in range(settings.encoder_layers)]
        self.decoder = [Block(settings, cross=True) for _ in range(settings.decoder_layers)]
        self.encoder_norm, self.decoder_norm = Norm(settings.width), Norm(settings.width)

    def _placed(self, x: Tensor, positions: Tensor, training: bool) -> Tensor:
        width = self.settings.width
        rates = (1e4 ** -(np.arange(0, width, 2) / width)).astype("float32")
        angles = ops.expand_dims(positions, 1) * rates
        waves = ops.concatenate([ops.sin(angles), ops.cos(angles)], -1)
        return self.dropout(x + ops.cast(waves, x.dtype), training=training)

    def encode(
        self, source: Tensor, embeddings: Tensor | None = None, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        mask = ops.expand_dims(hiding(ops.equal(source, PAD)), (1, 2))
        x = self.source(source) if embeddings is None else embeddings
        x = self._placed(x, _counted(source, 1), training)
        maps = []
        for block in self.encoder:
            normed = block.own_norm(x)
            mixed, weights = block.own.attend(normed, *block.own.remember(normed), mask)
            x += self.dropout(mixed, training=training)
            x += self.dropout(block.feed(x), training=training)
            maps.append(weights)
        x = self.encoder_norm(x)
        memory = {"mask": mask}
        for i, block in enumerate(self.decoder):
            memory[f"keys{i}"], memory[f"values{i}"] = block.cross.remember(x)
        return memory, {"encoder": ops.stack(maps, 1)}

    def start(self, memory: Tensors) -> Tensors:
        empty = ops.zeros_like(memory["keys0"][:, :, :1])
        return {
            f"{kind}{i}": empty for kind in ("keys", "values") for i in range(len(self.decoder))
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
        positions = position + _counted(previous, 1)
        if state is None:
            past = hiding(ops.expand_dims(positions, 1) < positions)
        else:
            unused = hiding(_counted(state["keys0"], 2) >= position)
            past = ops.pad(unused, [(0, 1)])
        override = None if override is None else ops.expand_dims(override, 1)
        x = self._placed(self.target(previous), positions, training)
        cache, own_maps, cross_maps = {}, [], []
        for i, block in enumerate(self.decoder):
            normed = block.own_norm(x)
            keys, values = block.own.remember(normed)
            if state is not None:
                cache[f"keys{i}"], cache[f"values{i}"] = keys, values
                keys = ops.concatenate([state[f"keys{i}"], keys], 2)
                values = ops.concatenate([state[f"values{i}"], values], 2)
            mixed, weights = block.own.attend(normed, keys, values, past)
            x += self.dropout(mixed, training=training)
            own_maps.append(weights)
            mixed, weights = block.cross.attend(
                block.cross_norm(x),
                memory[f"keys{i}"],
                memory[f"values{i}"],
                memory["mask"],
                override,
            )
            x += self.dropout(mixed, training=training)
            x += self.dropout(block.feed(x), training=training)
            cross_maps.append(weights)
        maps = {"cross": ops.stack(cross_maps, 1), "decoder": ops.stack(own_maps, 1)}
        return self.decoder_norm(x), cache, maps


def _product(rows: Tensor, matrices: Tensor, axis: int) -> Tensor:
    """`rows` [B, heads, T, n] times `matrices`, whose third or fourth `axis` has those n.

    For one row it is a plain sum, because LiteRT would pack each matrix for that row alone.
    """

    def turned(x: Tensor) -> Tensor:
        return ops.transpose(x, (0, 1, 3, 2))

    if rows.shape[2] != 1:
        return ops.matmul(rows, matrices if axis == 2 else turned(matrices))
    if axis == 2:
        return ops.sum(turned(rows) * matrices, 2, keepdims=True)
    return turned(ops.sum(rows * matrices, 3, keepdims=True))


def _counted(x: Tensor, axis: int) -> Tensor:
    """0, 1, 2 and so on, for each place along an axis of `x`."""
    return ops.cast(ops.arange(ops.shape(x)[axis], dtype="int32"), "float32")


def _swapped(x: Tensor) -> Tensor:
    """The middle two of four axes exchanged, which is free if either has one place."""
    _, first, second, last = x.shape
    if 1 in (first, second) and None not in (first, second):
        return ops.reshape(x, (-1, second, first, last))
    return ops.transpose(x, (0, 2, 1, 3))
