"""Presets shrunk to a few units, with random weights."""

import pytest
from msgspec.structs import replace

from nmt.corpora.readers import Corpus
from nmt.loading import own_model
from nmt.store.folder import ModelFolder
from nmt.store.presets import FINE_TUNING
from nmt.store.settings import FORMAT, ModelSettings, TransformerSettings
from nmt.text.tokenizers import TOKENIZERS
from nmt.training.order import Inputs, create_run

PAIRS = [
    ("أنا أعلم أين تسكن", "I know where you live"),
    ("هل تحب القهوة؟", "Do you like coffee?"),
    ("البيت كبير", "The house is big"),
    ("ذهب الولد إلى المدرسة في الصباح", "The boy went to school in the morning"),
    ("شكرا", "Thanks"),
    ("الولد يحب البيت", "The boy likes the house"),
]


def shrunk(network, size=12):
    if isinstance(network, TransformerSettings):
        layers = {"encoder_layers": 1, "decoder_layers": 2}
        return replace(network, width=size, heads=2, feed=2 * size, **layers)
    return replace(network, width=size - 2, units=size, attention_units=size - 4)


def random_model(preset, pairs=PAIRS):
    """This skips the calling test where Keras is not installed."""
    keras = pytest.importorskip("keras")
    from nmt.networks.build import build_network

    keras.utils.set_random_seed(0)
    source, target = (
        TOKENIZERS[side.tokens].learn(texts, side.normaliser, 330)
        for side, texts in zip(
            (preset.source, preset.target), zip(*pairs, strict=True), strict=True
        )
    )
    settings = ModelSettings(FORMAT, shrunk(preset.network), preset.source, preset.target)
    network = build_network(settings.network, len(source), len(target))
    return own_model(settings, source, target, network.export_weights())


def with_weights(model, changes=()):
    """A model with the weights that `model.backend.network` has now, and these `changes`."""
    weights = model.backend.network.export_weights() | dict(changes)
    return own_model(model.backend.settings, model.backend.source, model.backend.target, weights)


def save(model, path):
    path.mkdir(exist_ok=True)
    folder = ModelFolder(path)
    folder.write_description(
        model.backend.settings, model.backend.source, model.backend.target, "A test model."
    )
    folder.write_weights(model.backend.network.export_weights())
    return path


def corpus_file(folder, pairs=PAIRS):
    path = folder / "pairs.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
    return path


def new_run(folder, preset, changes=(), name="run", pairs=PAIRS, **inputs):
    """A run of a shrunk preset."""
    network = preset.network if inputs.get("base") else shrunk(preset.network, 32)
    fast = {"training.rate": 0.01, "training.warmup": 5, "training.patience": 0}
    preset = replace(preset, network=network).changed(fast | dict(changes))
    inputs = Inputs(Corpus((str(corpus_file(folder, pairs)),)), **inputs)
    return create_run(folder / name, inputs, FINE_TUNING if inputs.base else "test", preset)
