"""Keras, and the few operations that `keras.ops` lacks, for TensorFlow and for JAX.

This is the only module that imports any of the three. The others take `keras` and `ops` from here,
so Keras is always loaded with the settings in `nmt.isolation`.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from nmt import isolation
from nmt.networks.devices import Device, missing_gpu

with isolation.importing_keras():
    import keras as keras
    from keras import ops as ops

    ON_JAX = keras.backend.backend() == "jax"
    if ON_JAX:
        import jax
    else:
        import tensorflow as tf

if isolation.is_cpu_only():
    if ON_JAX:
        jax.config.update("jax_platforms", "cpu")
    else:
        with suppress(RuntimeError):  # The program has already used TensorFlow, so it is too late.
            tf.config.set_visible_devices([], "GPU")

Tensor = Any
Tensors = dict[str, Tensor]
Arrays = dict[str, np.ndarray[Any, Any]]
Specs = dict[str, tuple[tuple[int | None, ...], str]]  # Each tensor's shape and dtype, by name.


def scan(step: Callable[[Any, Any], Any], initial: Any, inputs: Any) -> Any:
    """Apply `state = step(state, input)` along the first axis of `inputs`, and return every state.

    `keras.ops.scan` will not do: on TensorFlow it sets no bound on its loop, and XLA needs one to
    compute gradients.
    """
    if not ON_JAX:
        return tf.scan(step, inputs, initial, parallel_iterations=1)

    def carry_and_output(state: Any, x: Any) -> tuple[Any, Any]:
        state = step(state, x)
        return state, state

    return jax.lax.scan(carry_and_output, initial, inputs)[1]


def value_and_gradient(function: Callable[[Tensor], Tensor], x: Tensor) -> tuple[Tensor, Tensor]:
    """Return `function(x)`, and the gradient of its sum with respect to `x`."""
    if ON_JAX:
        y, backward = jax.vjp(function, x)
        return y, backward(ops.ones_like(y))[0]
    with tf.GradientTape(watch_accessed_variables=False) as tape:
        tape.watch(x)
        y = function(x)
    return y, tape.gradient(y, x)


class Compiled:
    """A function of `layer`'s weights, compiled into one graph. Threads may share it.

    TensorFlow traces it once for each set of input names, with every dimension left free. JAX
    compiles it again for each shape.
    """

    def __init__(self, function: Callable[[Tensors], Tensors], layer: keras.Layer) -> None:
        self._function, self._layer = function, layer
        self._graphs: dict[frozenset[str], Callable[[Tensors], Tensors]] = {}
        self._tracing = threading.Lock()
        self._jitted = jax.jit(self._stateless) if ON_JAX else None

    def __call__(self, inputs: Tensors) -> Arrays:
        if self._jitted:
            weights = [weight.value for weight in self._layer.weights]
            return dict(jax.device_get(self._jitted(weights, inputs)))
        tensors = {name: tf.convert_to_tensor(value) for name, value in inputs.items()}
        with self._tracing:
            if (key := frozenset(tensors)) not in self._graphs:
                specs = {n: tf.TensorSpec([None] * t.ndim, t.dtype) for n, t in tensors.items()}
                traced = tf.function(lambda x: self._function(x), autograph=False)
                self._graphs[key] = traced.get_concrete_function(specs)
        return {name: np.asarray(value) for name, value in self._graphs[key](tensors).items()}

    def _stateless(self, weights: list[Tensor], inputs: Tensors) -> Tensors:
        with keras.StatelessScope(list(zip(self._layer.weights, weights, strict=True))):
            return self._function(inputs)


def gather_per_row(values: Tensor, indices: Tensor) -> Tensor:
    """Return `values[row, indices[row]]` for every row, in one operation. It needs TensorFlow."""
    return tf.gather(values, indices, batch_dims=1)


def to_litert(function: Callable[[Tensors], Tensors], inputs: Specs) -> tuple[bytes, Specs]:
    """Return `function` as a LiteRT flatbuffer, with its outputs' shapes. It needs TensorFlow."""
    logging.getLogger("absl").setLevel(logging.ERROR)  # It warns about every name with a dot.
    specs = {name: tf.TensorSpec(shape, dtype, name) for name, (shape, dtype) in inputs.items()}
    graph = tf.function(lambda x: function(x), autograph=False).get_concrete_function(specs)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([graph], tf.Module())
    outputs = {n: (tuple(t.shape), t.dtype.name) for n, t in graph.structured_outputs.items()}
    return converter.convert(), outputs


def dataset(batches: Iterator[Arrays], names: list[str]) -> Any:
    """Wrap an endless stream of batches for `Model.fit`. Each has int32 matrices with these names.

    A plain generator will not do on TensorFlow. Keras would fix the shapes to those of the first
    batches, and the C library would hand memory back to the system after every step.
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
    """Return the first GPU that Keras can use, or else the CPU with a note that says why."""
    if ON_JAX:
        first = jax.devices()[0]
        if first.platform != "gpu":
            return Device.cpu(xla=True, note=missing_gpu(jax=True))
        return Device.card(first.device_kind, int(float(getattr(first, "compute_capability", 0))))
    gpus = tf.config.get_visible_devices("GPU")
    details = tf.config.experimental.get_device_details(gpus[0]) if gpus else {}
    if "compute_capability" not in details:
        return Device.cpu(xla=False, note=missing_gpu(jax=False))
    return Device.card(details.get("device_name", "GPU"), details["compute_capability"][0])
