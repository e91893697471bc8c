"""Our cells against Keras's own, given the same weights."""

from importlib.util import find_spec

import numpy as np
import pytest

if not find_spec("keras"):
    pytest.skip("Keras is not installed", allow_module_level=True)

from nmt.networks.backend import keras
from nmt.networks.cells import Gru, Lstm


@pytest.mark.parametrize(("ours", "theirs"), [(Gru, keras.layers.GRU), (Lstm, keras.layers.LSTM)])
def test_a_cell_equals_keras(ours, theirs):
    rng = np.random.default_rng(0)
    cell, reference = ours(5, 4), theirs(4, return_sequences=True)
    for weight in cell.weights:
        weight.assign(rng.normal(size=weight.shape))
    x = rng.normal(size=(2, 6, 5)).astype("float32")
    reference.build(x.shape)
    bias = (
        np.stack([cell.input_projection.bias, cell.recurrent_bias])
        if ours is Gru
        else cell.input_projection.bias
    )
    reference.set_weights(
        [np.array(w) for w in (cell.input_projection.kernel, cell.recurrent_kernel, bias)]
    )
    first = (keras.ops.zeros((2, 4)),) * cell.state_parts
    np.testing.assert_allclose(cell.forward(x, first)[0], reference(x), atol=1e-5)
