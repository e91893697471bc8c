"""The small layers that both networks are made of."""

from nmt.networks.backend import Tensor, keras, ops
from nmt.networks.fast_ops import project


class Module(keras.Layer):
    """A Keras layer that creates its weights in `__init__`, as a PyTorch module does.

    Under mixed precision, Keras casts the arguments of `call` to half precision. A module that
    takes a mask or attention weights, which must stay in float32, has a plain `forward` instead.
    """

    def __init__(self) -> None:
        super().__init__()
        self.built = True


class Linear(Module):
    """Maps `x` [..., inputs] to `x @ kernel + bias` [..., outputs]."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        self.kernel = self.add_weight((inputs, outputs), "glorot_uniform")
        self.bias: Tensor = self.add_weight((outputs,), "zeros") if bias else None

    def call(self, x: Tensor) -> Tensor:
        y = project(x, self.kernel)
        return y if self.bias is None else y + self.bias


class LayerNorm(Module):
    """Layer normalisation of `x` [..., width]. It is always computed in float32."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gamma = self.add_weight((width,), "ones", autocast=False)
        self.beta = self.add_weight((width,), "zeros", autocast=False)

    def call(self, x: Tensor) -> Tensor:
        x = ops.cast(x, "float32")
        centred = x - ops.mean(x, -1, keepdims=True)
        variance = ops.mean(centred * centred, -1, keepdims=True)
        normalised = centred * ops.rsqrt(variance + 1e-5)
        return ops.cast(normalised * self.gamma + self.beta, self.compute_dtype)


class Embedding(Module):
    """Maps token ids [B, T] to vectors [B, T, width].

    The table starts small and its rows are scaled by √width, so that the same table can also serve
    as the output layer.
    """

    def __init__(self, vocabulary_size: int, width: int) -> None:
        super().__init__()
        initializer = keras.initializers.RandomNormal(stddev=width**-0.5)
        # The table stays in float32: in half precision a GPU sums repeated ids' gradients slowly.
        self.table = self.add_weight((vocabulary_size, width), initializer, autocast=False)
        self.scale = width**0.5

    def call(self, ids: Tensor) -> Tensor:
        # The reshape is free, and makes TensorFlow's gradient dense. Keras would square a sparse
        # gradient before it adds up repeated ids, which misleads Adam and gradient clipping.
        rows = ops.take(ops.reshape(self.table, self.table.shape), ids, axis=0)
        return ops.cast(rows * self.scale, self.compute_dtype)


def to_mask_bias(is_masked: Tensor) -> Tensor:
    """Turn a boolean mask into a bias for attention scores: -1e9 where it is true, and else 0."""
    return ops.cast(is_masked, "float32") * -1e9


def attention_weights(scores: Tensor, mask_bias: Tensor, override: Tensor | None = None) -> Tensor:
    """Return softmax(scores + mask_bias) in float32. All three broadcast to [..., Q, K].

    `override` moves attention by hand. If one of its rows sums to s, that row is added to the
    network's own weights after they are scaled by 1 - s. So a row of zeros changes nothing.
    """
    weights = ops.softmax(ops.cast(scores, "float32") + mask_bias)
    if override is None:
        return weights
    return override + (1 - ops.sum(override, -1, keepdims=True)) * weights
