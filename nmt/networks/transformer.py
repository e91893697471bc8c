"""The Transformer of Vaswani et al. (2017), with layer normalisation before each sub-layer."""

from typing import NamedTuple

import numpy as np

from nmt.networks.backend import Tensor, Tensors, keras, ops
from nmt.networks.base import Network
from nmt.networks.fast_ops import dot_products, merge_heads, split_heads, weighted_sum
from nmt.networks.layers import LayerNorm, Linear, Module, attention_weights, to_mask_bias
from nmt.store.settings import TransformerSettings
from nmt.text.tokens import PAD


class KeysValues(NamedTuple):
    """What an attention layer attends to. Each is [B, heads, K, head_size]."""

    keys: Tensor
    values: Tensor


class MultiHeadAttention(Module):
    """Attention(Q, K, V) = softmax(Q Kᵀ / √head_size) V, in several heads at once."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_size = heads, width // heads
        self.query = Linear(width, width)
        self.key = Linear(width, width)
        self.value = Linear(width, width)
        self.output_projection = Linear(width, width)

    def project_kv(self, x: Tensor) -> KeysValues:
        """Return the keys and values of `x` [B, K, width], which a decoder can then cache."""
        keys = split_heads(self.key(x), self.heads)
        values = split_heads(self.value(x), self.heads)
        return KeysValues(keys, values)

    def forward(
        self, x: Tensor, kv: KeysValues, mask_bias: Tensor, override: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return the output [B, Q, width] and the attention weights [B, heads, Q, K].

        x: [B, Q, width], from which the queries are made.
        mask_bias, override: each broadcasts to [B, heads, Q, K]. See `attention_weights`.
        """
        queries = split_heads(self.query(x), self.heads)
        scores = dot_products(queries * self.head_size**-0.5, kv.keys)
        weights = attention_weights(scores, mask_bias, override)
        context = weighted_sum(weights, kv.values)
        return self.output_projection(merge_heads(context, like=x)), weights


class FeedForward(Module):
    """FFN(x) = max(0, x W₁ + b₁) W₂ + b₂, at each position of `x` [B, T, width]."""

    def __init__(self, width: int, hidden_size: int) -> None:
        super().__init__()
        self.expand = Linear(width, hidden_size)
        self.contract = Linear(hidden_size, width)

    def call(self, x: Tensor) -> Tensor:
        return self.contract(ops.relu(self.expand(x)))


class EncoderBlock(Module):
    """One layer of the encoder:

    x = x + SelfAttention(LayerNorm(x))
    x = x + FeedForward(LayerNorm(x))
    """

    def __init__(self, settings: TransformerSettings, dropout: keras.layers.Dropout) -> None:
        super().__init__()
        self.self_attention_norm = LayerNorm(settings.width)
        self.self_attention = MultiHeadAttention(settings.width, settings.heads)
        self.feed_forward_norm = LayerNorm(settings.width)
        self.feed_forward = FeedForward(settings.width, settings.feed)
        self.dropout = dropout

    def forward(self, x: Tensor, padding_bias: Tensor, training: bool) -> tuple[Tensor, Tensor]:
        """Return the new `x` and the attention weights [B, heads, S, S].

        x: [B, S, width].
        padding_bias: [B, 1, 1, S], which masks the source's padding.
        """
        normed = self.self_attention_norm(x)
        kv = self.self_attention.project_kv(normed)
        attended, weights = self.self_attention.forward(normed, kv, padding_bias)
        x = x + self.dropout(attended, training=training)

        x = x + self.dropout(self.feed_forward(self.feed_forward_norm(x)), training=training)
        return x, weights


class DecoderBlock(Module):
    """One layer of the decoder:

    x = x + MaskedSelfAttention(LayerNorm(x))
    x = x + CrossAttention(LayerNorm(x), the encoder's output)
    x = x + FeedForward(LayerNorm(x))
    """

    def __init__(self, settings: TransformerSettings, dropout: keras.layers.Dropout) -> None:
        super().__init__()
        self.self_attention_norm = LayerNorm(settings.width)
        self.self_attention = MultiHeadAttention(settings.width, settings.heads)
        self.cross_attention_norm = LayerNorm(settings.width)
        self.cross_attention = MultiHeadAttention(settings.width, settings.heads)
        self.feed_forward_norm = LayerNorm(settings.width)
        self.feed_forward = FeedForward(settings.width, settings.feed)
        self.dropout = dropout

    def forward(
        self,
        x: Tensor,
        cache: KeysValues | None,
        causal_bias: Tensor,
        source_kv: KeysValues,
        padding_bias: Tensor,
        override: Tensor | None,
        training: bool,
    ) -> tuple[Tensor, KeysValues, Tensor, Tensor]:
        """Return the new `x`, these tokens' keys and values, and the two attentions' weights.

        The self-attention weights are [B, heads, T, K] and the cross-attention weights
        [B, heads, T, S]. K is T, plus the number of slots in the cache if there is one.

        x: [B, T, width].
        cache: the keys and values of earlier steps, or None for a whole target at once.
        causal_bias: broadcasts to [T, K], and masks the tokens that are not written yet.
        source_kv: this layer's keys and values of the encoder's output.
        padding_bias: [B, 1, 1, S], which masks the source's padding.
        override: [B, 1, T, S], attention to force on the source.
        """
        normed = self.self_attention_norm(x)
        new_kv = self.self_attention.project_kv(normed)
        kv = new_kv if cache is None else _append(cache, new_kv)
        attended, self_weights = self.self_attention.forward(normed, kv, causal_bias)
        x = x + self.dropout(attended, training=training)

        normed = self.cross_attention_norm(x)
        attended, cross_weights = self.cross_attention.forward(
            normed, source_kv, padding_bias, override
        )
        x = x + self.dropout(attended, training=training)

        x = x + self.dropout(self.feed_forward(self.feed_forward_norm(x)), training=training)
        return x, new_kv, self_weights, cross_weights


class Transformer(Network):
    """A stack of encoder blocks and a stack of decoder blocks. `Network` gives the shapes."""

    def __init__(self, settings: TransformerSettings, source_size: int, target_size: int) -> None:
        super().__init__(settings.width, source_size, target_size, settings.dropout)
        self.settings = settings
        dropout = self.dropout
        self.encoder = [EncoderBlock(settings, dropout) for _ in range(settings.encoder_layers)]
        self.decoder = [DecoderBlock(settings, dropout) for _ in range(settings.decoder_layers)]
        self.encoder_norm = LayerNorm(settings.width)
        self.decoder_norm = LayerNorm(settings.width)

    def encode(
        self, source: Tensor, embeddings: Tensor | None = None, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        padding_bias = ops.expand_dims(to_mask_bias(ops.equal(source, PAD)), (1, 2))
        x = self.source(source) if embeddings is None else embeddings
        x = self.dropout(x + positional_encoding(_indices(source, 1), x), training=training)
        all_weights = []
        for block in self.encoder:
            x, weights = block.forward(x, padding_bias, training)
            all_weights.append(weights)
        x = self.encoder_norm(x)

        # The source's keys and values are the same at every decoding step, so they are made here.
        memory = {"padding_bias": padding_bias}
        for layer, block in enumerate(self.decoder):
            memory |= _name_kv(block.cross_attention.project_kv(x), layer)
        return memory, {"encoder": ops.stack(all_weights, 1)}

    def start(self, memory: Tensors) -> Tensors:
        empty_slot = ops.zeros_like(_get_kv(memory, 0).keys[:, :, :1])
        state: Tensors = {}
        for layer in range(len(self.decoder)):
            state |= _name_kv(KeysValues(empty_slot, empty_slot), layer)
        return state

    def decode(
        self,
        memory: Tensors,
        previous: Tensor,
        state: Tensors | None = None,
        position: Tensor = 0.0,
        override: Tensor | None = None,
        training: bool = False,
    ) -> tuple[Tensor, Tensors, Tensors]:
        positions = position + _indices(previous, 1)
        if state is None:
            # A token may not attend to the tokens after it.
            causal_bias = to_mask_bias(ops.expand_dims(positions, 1) < positions)
        else:
            # The one token attends to the cache's filled slots, and to itself after the last slot.
            is_empty = _indices(_get_kv(state, 0).keys, 2) >= position
            causal_bias = ops.pad(to_mask_bias(is_empty), [(0, 1)])
        if override is not None:
            override = ops.expand_dims(override, 1)  # It is the same for every head.

        x = self.target(previous)
        x = self.dropout(x + positional_encoding(positions, x), training=training)
        new_slots: Tensors = {}
        all_self_weights, all_cross_weights = [], []
        for layer, block in enumerate(self.decoder):
            x, new_kv, self_weights, cross_weights = block.forward(
                x,
                cache=None if state is None else _get_kv(state, layer),
                causal_bias=causal_bias,
                source_kv=_get_kv(memory, layer),
                padding_bias=memory["padding_bias"],
                override=override,
                training=training,
            )
            if state is not None:
                new_slots |= _name_kv(new_kv, layer)
            all_self_weights.append(self_weights)
            all_cross_weights.append(cross_weights)
        maps = {"cross": ops.stack(all_cross_weights, 1), "decoder": ops.stack(all_self_weights, 1)}
        return self.decoder_norm(x), new_slots, maps


def positional_encoding(positions: Tensor, like: Tensor) -> Tensor:
    """Return the sinusoids [T, width] for `positions` [T], in the width and dtype of `like`.

    The first half of the width holds the sines, and the second half the cosines.
    """
    width = like.shape[-1]
    frequencies = (1e4 ** -(np.arange(0, width, 2) / width)).astype("float32")
    angles = ops.expand_dims(positions, 1) * frequencies
    return ops.cast(ops.concatenate([ops.sin(angles), ops.cos(angles)], -1), like.dtype)


def _indices(x: Tensor, axis: int) -> Tensor:
    """Return 0.0, 1.0, 2.0 and so on, with as many numbers as `x` has along `axis`."""
    return ops.cast(ops.arange(ops.shape(x)[axis], dtype="int32"), "float32")


def _append(cache: KeysValues, new: KeysValues) -> KeysValues:
    keys = ops.concatenate([cache.keys, new.keys], 2)
    values = ops.concatenate([cache.values, new.values], 2)
    return KeysValues(keys, values)


def _name_kv(kv: KeysValues, layer: int) -> Tensors:
    """Name a layer's keys and values, since a memory or a state is a flat dictionary."""
    return {f"keys{layer}": kv.keys, f"values{layer}": kv.values}


def _get_kv(tensors: Tensors, layer: int) -> KeysValues:
    return KeysValues(tensors[f"keys{layer}"], tensors[f"values{layer}"])
