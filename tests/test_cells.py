"""Our cells against Keras's own, given the same weights."""

import numpy as np
import pytest

pytest.importorskip("keras")

import keras

from nmt.networks.cells import Gru, Lstm


@pytest.mark.parametrize(("ours", "theirs"), [(Gru, keras.layers.GRU), (Lstm, keras.layers.LSTM)])
def test_a_cell_equals_keras(ours, theirs):
    random = np.random.default_rng(0)
    cell, reference = ours(5, 4), theirs(4, return_sequences=True)
    for weight in cell.weights:
        weight.assign(random.normal(size=weight.shape))
    x = random.normal(size=(2, 6, 5)).astype("float32")
    reference.build(x.shape)
    bias = np.stack([cell.entry.bias, cell.recurrent_bias]) if ours is Gru else cell.entry.bias
    reference.set_weights([np.array(w) for w in (cell.entry.kernel, cell.recurrent_kernel, bias)])
    first = (keras.ops.zeros((2, 4)),) * cell.parts
    np.testing.assert_allclose(cell.run(x, first)[0], reference(x), atol=1e-5)
