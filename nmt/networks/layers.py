"""The small layers that both networks are made of. Each has its weights from the start."""

import keras
from keras import ops

from nmt.networks.backend import Tensor


class Part(keras.Layer):
    """A layer that needs no `build` step, and whose masks are always passed by hand."""

    def __init__(self) -> None:
        super().__init__()
        self.built = True


def project(x: Tensor, kernel: Tensor) -> Tensor:
    """`x @ kernel` as one matrix product: TensorFlow's batched product has a costly gradient."""
    if len(x.shape) == 2:
        return ops.matmul(x, kernel)
    flat = ops.matmul(ops.reshape(x, (-1, x.shape[-1])), kernel)
    return rows_like(flat, x, len(x.shape) - 1, kernel.shape[-1])


def rows_like(x: Tensor, other: Tensor, axes: int, *rest: int) -> Tensor:
    """`x` reshaped to the first `axes` axes of `other`, and then `rest`.

    With one unknown axis the new shape is a constant, without which LiteRT cuts its graph there.
    """
    known = tuple(other.shape[:axes])
    sizes = [size or -1 for size in known] if known.count(None) < 2 else ops.shape(other)[:axes]
    return ops.reshape(x, (*sizes, *rest))


class Linear(Part):
    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        self.kernel = self.add_weight((inputs, outputs), "glorot_uniform")
        self.bias: Tensor = self.add_weight((outputs,), "zeros") if bias else None

    def call(self, x: Tensor) -> Tensor:
        y = project(x, self.kernel)
        return y if self.bias is None else y + self.bias


class Norm(Part):
    """Layer normalisation, in float32 at any precision."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gamma = self.add_weight((width,), "ones", autocast=False)
        self.beta = self.add_weight((width,), "zeros", autocast=False)

    def call(self, x: Tensor) -> Tensor:
        x = ops.cast(x, "float32")
        x -= ops.mean(x, -1, keepdims=True)
        x *= ops.rsqrt(ops.mean(x * x, -1, keepdims=True) + 1e-5)
        return ops.cast(x * self.gamma + self.beta, self.compute_dtype)


class Embedding(Part):
    """A token table, scaled so that it can also serve as the output layer."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        start = keras.initializers.RandomNormal(stddev=width**-0.5)
        # In half precision a GPU adds up the gradient of repeated ids very slowly.
        self.table = self.add_weight((size, width), start, autocast=False)
        self.scale = width**0.5

    def call(self, ids: Tensor) -> Tensor:
        # The reshape is free, and makes TensorFlow's gradient dense. Keras would square a sparse
        # one before adding up repeated ids, which misleads Adam and clipping.
        rows = ops.take(ops.reshape(self.table, self.table.shape), ids, axis=0)
        return ops.cast(rows * self.scale, self.compute_dtype)


def hiding(hidden: Tensor) -> Tensor:
    """What to add to the scores of keys, so that the `hidden` ones get no weight."""
    return ops.cast(hidden, "float32") * -1e9


def attention_weights(scores: Tensor, mask: Tensor, override: Tensor | None = None) -> Tensor:
    """Softmax in float32, with a `mask` from `hiding`.

    A row of `override` that sums to s takes that share of the weight, and the rest keeps its shape.
    """
    weights = ops.softmax(ops.cast(scores, "float32") + mask)
    if override is None:
        return weights
    return override + (1 - ops.sum(override, -1, keepdims=True)) * weights
