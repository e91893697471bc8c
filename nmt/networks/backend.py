"""The only module that names a back end: what `keras.ops` lacks, for TensorFlow and for JAX."""

import logging
import threading
from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np

from nmt.networks.devices import Device, missing_gpu

Tensor = Any
Tensors = dict[str, Tensor]
Arrays = dict[str, np.ndarray[Any, Any]]
Specs = dict[str, tuple[tuple[int | None, ...], str]]  # a shape and a type

ON_JAX = keras.backend.backend() == "jax"

if ON_JAX:
    import jax
else:
    import tensorflow as tf


def scan(step: Callable[[Any, Any], Any], first: Any, inputs: Any) -> Any:
    """Every state of `state = step(state, input)` along the first axis of `inputs`.

    On TensorFlow `keras.ops.scan` sets no bound on its loop, which XLA needs for gradients.
    """
    if not ON_JAX:
        return tf.scan(step, inputs, first, parallel_iterations=1)
    return jax.lax.scan(lambda state, x: (step(state, x),) * 2, first, inputs)[1]


def value_and_gradient(function: Callable[[Tensor], Tensor], x: Tensor) -> tuple[Tensor, Tensor]:
    """`function(x)`, and the gradient of its sum."""
    if ON_JAX:
        y, back = jax.vjp(function, x)
        return y, back(keras.ops.ones_like(y))[0]
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(x)
        y = function(x)
    return y, tape.gradient(y, x)


class Compiled:
    """`function` as one graph over `layer`'s weights. Threads may share it.

    TensorFlow traces it once for each set of input names, with every dimension free. JAX compiles
    it for each shape.
    """

    def __init__(self, function: Callable[[Tensors], Tensors], layer: keras.Layer) -> None:
        self._function, self._layer = function, layer
        self._graphs: dict[frozenset[str], Callable[[Tensors], Tensors]] = {}
        self._tracing = threading.Lock()
        self._jitted = jax.jit(self._pure) if ON_JAX else None

    def __call__(self, inputs: Tensors) -> Arrays:
        if self._jitted:
            return dict(
                jax.device_get(self._jitted([w.value for w in self._layer.weights], inputs))
            )
        tensors = {name: tf.convert_to_tensor(value) for name, value in inputs.items()}
        with self._tracing:
            if (key := frozenset(tensors)) not in self._graphs:
                free = {n: tf.TensorSpec([None] * t.ndim, t.dtype) for n, t in tensors.items()}
                traced = tf.function(lambda x: self._function(x), autograph=False)
                self._graphs[key] = traced.get_concrete_function(free)
        return {name: np.asarray(value) for name, value in self._graphs[key](tensors).items()}

    def _pure(self, values: list[Tensor], inputs: Tensors) -> Tensors:
        with keras.StatelessScope(list(zip(self._layer.weights, values, strict=True))):
            return self._function(inputs)


def each_row(values: Tensor, places: Tensor) -> Tensor:
    """`values[row, places[row]]` for every row, in one operation. Only on TensorFlow."""
    return tf.gather(values, places, batch_dims=1)


def to_litert(function: Callable[[Tensors], Tensors], inputs: Specs) -> tuple[bytes, Specs]:
    """`function` as a LiteRT flatbuffer, and its outputs' shapes. Only on TensorFlow."""
    logging.getLogger("absl").setLevel(logging.ERROR)  # it warns of every name with a dot
    specs = {name: tf.TensorSpec(shape, kind, name) for name, (shape, kind) in inputs.items()}
    graph = tf.function(lambda x: function(x), autograph=False).get_concrete_function(specs)
    converted: bytes = tf.lite.TFLiteConverter.from_concrete_functions(
        [graph], tf.Module()
    ).convert()
    return converted, {
        n: (tuple(t.shape), t.dtype.name) for n, t in graph.structured_outputs.items()
    }


def dataset(batches: Iterator[Arrays], names: list[str]) -> Any:
    """What `Model.fit` takes, from endless batches of int32 matrices with these names.

    Given a generator, Keras would fix the first batches' shapes, and TensorFlow would make the C
    library hand memory back after every step.
    """
    if ON_JAX:
        return ((batch,) for batch in batches)

    def fetch(_: Tensor) -> Tensors:
        values = tf.numpy_function(
            lambda: list(map(next(batches).get, names)), [], [tf.int32] * len(names)
        )
        return {n: tf.ensure_shape(v, (None, None)) for n, v in zip(names, values, strict=True)}

    options = tf.data.Options()
    # Each of these starts a thread that outlives `fit`, and collecting the iterator can then hang.
    options.experimental_optimization.inject_prefetch = False
    options.autotune.enabled = False
    return tf.data.Dataset.counter().map(fetch).with_options(options)


def find_device() -> Device:
    """The first GPU that the back end can use, or else the CPU and the reason."""
    if ON_JAX:
        first = jax.devices()[0]
        if first.platform != "gpu":
            return Device.cpu(xla=True, note=missing_gpu(jax=True))
        return Device.card(first.device_kind, int(float(getattr(first, "compute_capability", 0))))
    cards = tf.config.list_physical_devices("GPU")
    details = tf.config.experimental.get_device_details(cards[0]) if cards else {}
    if "compute_capability" not in details:
        return Device.cpu(xla=False, note=missing_gpu(jax=False))
    return Device.card(details.get("device_name", "GPU"), details["compute_capability"][0])
