"""The interface that both networks share, so that one search and one trainer serve them both."""

import numpy as np

from nmt.networks.backend import Tensor, Tensors, keras, ops
from nmt.networks.fast_ops import project
from nmt.networks.layers import Embedding, Module
from nmt.networks.stored_names import by_stored_name
from nmt.store.weights import Weights, check_shapes
from nmt.text.tokens import START


class Network(Module):
    """An encoder and a decoder. It keeps nothing between calls, so threads can share it.

    Three dictionaries of tensors pass in and out of its methods:

    - The `memory` is what the encoder hands to the decoder.
    - The `state` is what the decoder carries from one step to the next.
    - The `maps` are for display. The attention weights "cross", "encoder" and "decoder" are each
      [B, layers, heads, Q, K], and a network returns those that it has. A recurrent network adds
      its "query" [B, T, units] and "scores" [B, T, S] or, if it has no attention, the "summary"
      [B, n] that its encoder hands over.

    Every tensor has the batch as its first axis, so beam search can repeat and reorder the rows
    without knowing what they hold.
    """

    def __init__(self, width: int, source_size: int, target_size: int, dropout: float) -> None:
        super().__init__()
        self.source = Embedding(source_size, width)
        self.target = Embedding(target_size, width)
        # Every layer uses this one dropout, so a checkpoint has one random state.
        self.dropout = keras.layers.Dropout(dropout)

    def encode(
        self, source: Tensor, embeddings: Tensor | None = None, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        """Run the encoder, and return the memory and the maps.

        source: [B, S], token ids, padded at the end.
        embeddings: [B, S, width], to use in place of the embeddings of `source`.
        """
        raise NotImplementedError

    def start(self, memory: Tensors) -> Tensors:
        """Return the decoder's state before its first step.

        A recurrent network's state is [B, units] for each cell. A Transformer's is a KV cache,
        [B, heads, slots, head_size], with a slot for each step. The caller owns that cache: it adds
        slots, and `decode` returns only the one new slot for it to store. In the "decoder" map, the
        current token comes after all of the cache's slots.
        """
        raise NotImplementedError

    def decode(
        self,
        memory: Tensors,
        previous: Tensor,
        state: Tensors | None = None,
        position: Tensor = 0.0,
        override: Tensor | None = None,
        training: bool = False,
    ) -> tuple[Tensor, Tensors, Tensors]:
        """Run the decoder, and return its features [B, T, n], its next state and the maps.

        previous: [B, T], the ids of the tokens before those to predict. Without a `state`, this is
            a whole target, shifted right. With one, it is a single token, so T is 1.
        position: a float, the index in the target of the first token of `previous`.
        override: [B, T, S], attention to force on every cross-attention head. See
            `attention_weights`.
        """
        raise NotImplementedError

    def output_layer(self) -> Tensors:
        """Return the "kernel" [n, V] that `logits` takes, and the "bias" [V] if there is one.

        By default the kernel is tied to the target embeddings.
        """
        return {"kernel": ops.transpose(self.target.table)}

    def call(
        self, source: Tensor, previous: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensors]:
        """Run both halves on `source` [B, S] and `previous` [B, T]. Return features and maps."""
        memory, encoder_maps = self.encode(source, training=training)
        features, _, decoder_maps = self.decode(memory, previous, training=training)
        return features, encoder_maps | decoder_maps

    def named_weights(self) -> dict[str, keras.Variable]:
        """Return every weight by its stored name, such as "decoder.1.cross.query.kernel"."""
        return by_stored_name(self)

    def export_weights(self) -> Weights:
        return {name: np.array(each.numpy()) for name, each in self.named_weights().items()}

    def import_weights(self, weights: Weights) -> None:
        variables = self.named_weights()
        check_shapes({name: tuple(each.shape) for name, each in variables.items()}, weights)
        for name, variable in variables.items():
            variable.assign(weights[name])


def shift_right(target: Tensor) -> Tensor:
    """Return the decoder's input for teacher forcing: START, then `target` [B, T] but its last."""
    return ops.concatenate([ops.full_like(target[:, :1], START), target[:, :-1]], 1)


def logits(features: Tensor, layer: Tensors) -> Tensor:
    """Turn `features` [..., n] into float32 logits [..., V], with a network's `output_layer`."""
    scores = ops.cast(project(features, ops.cast(layer["kernel"], features.dtype)), "float32")
    return scores + ops.cast(layer["bias"], "float32") if "bias" in layer else scores
