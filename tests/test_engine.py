"""LiteRT's side of a model: its graphs, its int8 products and its batches."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
import safetensors.numpy
from msgspec.structs import replace

import nmt
from nmt.backends.litert.engine import CORES
from nmt.backends.litert.graphs import SHIPPED, Shape, graphs
from nmt.store.catalogue import catalogue
from nmt.store.examples import examples
from nmt.store.presets import PRESETS
from nmt.text.tokens import START
from recipes.graphs import shipped_shapes


def test_the_shipped_graphs_are_of_this_code():
    wanted = {shape.file for shape in shipped_shapes()}
    assert {path.name for path in SHIPPED.iterdir()} == wanted, "run: python -m recipes.graphs"


@pytest.mark.needs("tensorflow")
def test_other_graphs_are_kept_and_made_again_if_damaged(home):
    shape = Shape(replace(PRESETS["classic-char-lstm"].network, width=4, units=4), 9, 9)
    made = graphs.__wrapped__(shape)
    (kept,) = (home / "graphs").iterdir()
    whole = kept.read_bytes()
    assert graphs.__wrapped__(shape) == made
    kept.write_bytes(damaged := whole[:500] + bytes(50) + whole[550:])
    assert all(graphs.__wrapped__(shape)) and kept.read_bytes() != damaged


@pytest.mark.parametrize("name", ["ar-en/transformer", "ar-en/bahdanau"])
@pytest.mark.needs("tensorflow")
def test_int8_products_stay_close_to_the_float32_network(shipped, name):
    from nmt.networks.backend import ops
    from nmt.networks.base import logits

    model = shipped(name)
    for result in model.translate(examples()["ar-en"].more[:3]):
        ids = result.target.ids
        sides = (np.array([each], "int32") for each in (result.source.ids, [START, *ids[:-1]]))
        features, maps = model.backend.network(*sides)
        chances = np.array(ops.softmax(logits(features, model.backend.network.output_layer())))[0]
        np.testing.assert_allclose(result.probabilities, chances[range(len(ids)), ids], atol=0.05)
        np.testing.assert_allclose(result.attention, maps["cross"][0], atol=0.05)


@pytest.mark.parametrize("beam", [1, 4])
@pytest.mark.parametrize("name", ["ar-en/transformer", "ar-en/bahdanau", "chat/transformer"])
def test_a_sentence_gets_the_same_numbers_in_a_batch_alone_and_scored(shipped, name, beam):
    model, texts = shipped(name), examples()["ar-en" if "ar-" in name else "en-hi"].more
    with ThreadPoolExecutor(6) as threads:
        singly = list(threads.map(lambda text: model.translate(text, beam=beam), texts))
    for together, alone in zip(model.translate(texts, beam=beam), singly, strict=True):
        others = [together]
        if (scored := model.score(alone.source.text, alone.text)).target.ids == alone.target.ids:
            others.append(scored)
        for other in others:
            assert other.target.ids == alone.target.ids
            for kind in ("probabilities", "attention", "decoder_attention"):
                np.testing.assert_array_equal(getattr(other, kind), getattr(alone, kind))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("readout.kernel.scale", lambda scale: scale[:, :5].copy(), "scale of readout.kernel"),
        ("readout.kernel", lambda kernel: kernel.astype("float32"), "scale of readout.kernel"),
        ("readout.kernel.scale", lambda scale: -scale, "scale of readout.kernel"),
        ("readout.bias", lambda bias: bias * np.float32("nan"), "not numbers"),
        ("readout.bias", lambda bias: bias.reshape(2, -1), "readout.bias has the shape"),
    ],
)
def test_damaged_weights_are_named(tmp_path, name, change, cause):
    folder = shutil.copytree(catalogue()["ar-en/bahdanau"].path, tmp_path / "moved")
    tensors = safetensors.numpy.load_file(path := folder / "weights.safetensors")
    path.write_bytes(safetensors.numpy.save(tensors | {name: change(tensors[name])}))
    with pytest.raises(nmt.NazarError, match=cause):
        nmt.load(folder).translate("نعم")


def test_a_very_large_search_is_not_kept_in_memory():
    model = nmt.load("en-hi/transformer")
    model.translate("tea")
    assert any(model.backend.engine._idle.queue)
    model.generate("I like tea and " * 60, beam=16, max_new_tokens=3)
    assert not any(model.backend.engine._idle.queue)


def test_long_searches_that_hold_every_run_keep_no_other_waiting(shipped):
    model = shipped("en-hi/transformer")
    usual, engine = model.translate("I like tea.").text, model.backend.engine
    with ExitStack() as held:
        for _ in range(CORES):
            held.enter_context(engine.start([[3]]))
        assert model.translate("I like tea.").text == usual
    assert engine._idle.qsize() == CORES
