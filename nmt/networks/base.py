"""What every network offers, so that there is one search and one trainer."""

from collections.abc import Iterator

import keras
import numpy as np
from keras import ops

from nmt.networks.backend import Tensor, Tensors
from nmt.networks.layers import Embedding, Part, project
from nmt.store.weights import Weights, check_shapes
from nmt.text.tokens import START


class Network(Part):
    """An encoder and a decoder. No state of a request is kept on it.

    Everything in a `memory` or a `state` has the batch as its first axis, so the search can repeat
    and reorder it without knowing what it is. Attention maps are [B, layer, head, query, key],
    under the names "cross", "encoder" and "decoder"; a network returns those that it has. A
    recurrent one adds its "query" [B, T, units] and "scores" [B, T, S] or, without attention, its
    "summary" [B, width].
    """

    def __init__(self, width: int, source_size: int, target_size: int, dropout: float) -> None:
        super().__init__()
        self.source = Embedding(source_size, width)
        self.target = Embedding(target_size, width)
        self.dropout = keras.layers.Dropout(dropout)

    def encode(
        self, source: Tensor, embeddings: Tensor | None = None, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        """The memory of `source` [B, S], and its maps. `embeddings` replaces the table's."""
        raise NotImplementedError

    def start(self, memory: Tensors) -> Tensors:
        """The decoder's state before the first step.

        A part with four axes is a cache, with a slot for each step along the third. The caller
        adds slots, and fills each with the one that `decode` returns in place of the cache. In the
        "decoder" map a step's own slot comes after all of the cache's.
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
        """Features [B, T, width], the next state and the maps, after `previous` [B, T].

        Without a `state`, `previous` is a whole target; with one, the single token at `position`.
        `override` [B, T, S] takes its share of the weight of every cross-attention head.
        """
        raise NotImplementedError

    def output_layer(self) -> Tensors:
        """The "kernel" [width, V], and the "bias" if there is one, that `logits` takes."""
        return {"kernel": ops.transpose(self.target.table)}

    def call(
        self, source: Tensor, previous: Tensor, training: bool = False
    ) -> tuple[Tensor, Tensors]:
        """The training pass: features [B, T, width] for `logits`, and all maps."""
        memory, encoder_maps = self.encode(source, training=training)
        features, _, maps = self.decode(memory, previous, training=training)
        return features, encoder_maps | maps

    def named_weights(self) -> dict[str, keras.Variable]:
        """Every weight by its attribute path, such as "decoder.1.cross.query.kernel"."""
        return dict(_variables(self))

    def export_weights(self) -> Weights:
        return {name: np.array(each.numpy()) for name, each in self.named_weights().items()}

    def import_weights(self, weights: Weights) -> None:
        variables = self.named_weights()
        check_shapes({name: tuple(each.shape) for name, each in variables.items()}, weights)
        for name, variable in variables.items():
            variable.assign(weights[name])


def shifted(target: Tensor) -> Tensor:
    """What the decoder reads while it is made to write `target` [B, T]."""
    return ops.concatenate([ops.full_like(target[:, :1], START), target[:, :-1]], 1)


def logits(features: Tensor, layer: Tensors) -> Tensor:
    """Float32 scores [..., V] for the next token, through a network's `output_layer`."""
    scores = ops.cast(project(features, ops.cast(layer["kernel"], features.dtype)), "float32")
    return scores + ops.cast(layer["bias"], "float32") if "bias" in layer else scores


def _variables(value: object, path: str = "") -> Iterator[tuple[str, keras.Variable]]:
    if isinstance(value, keras.Variable):
        yield path.removeprefix("."), value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _variables(item, f"{path}.{index}")
    elif isinstance(value, Part):
        for name, item in vars(value).items():
            if not name.startswith("_"):
                yield from _variables(item, f"{path}.{name}")
