"""What every network must do: each preset, shrunk, and a pairwise cover of the settings."""

import json
import subprocess
import sys

import numpy as np
import pytest
from allpairspy import AllPairs
from msgspec.structs import replace
from tiny import PAIRS, random_model, save

pytest.importorskip("keras")

from nmt.networks.backend import ops
from nmt.networks.base import logits
from nmt.store.presets import PRESETS
from nmt.store.settings import RecurrentSettings
from nmt.store.sizes import size_of
from nmt.text.tokens import PAD, START

CHOICES = {
    "score": ["additive", "dot", "scaled-dot", "general", "final-state", "none"],
    "cells": [(1, 0), (2, 1), (2, 2), (2, 0)],
    "readout": ["linear", "tanh", "tied"],
    "bridge": ["last", "summed", "joined"],
    "cell": ["gru", "lstm"],
    "encoder_layers": [1, 2],
    "bidirectional": [False, True],
    "chain_states": [False, True],
    "residual": [False, True],
}


def cover():
    for values in AllPairs(list(CHOICES.values())):
        chosen = dict(zip(CHOICES, values, strict=True))
        cells, before = chosen.pop("cells")
        network = RecurrentSettings(decoder_cells=cells, cells_before_attention=before, **chosen)
        yield "-".join(map(str, values)), replace(PRESETS["classic-luong"], network=network)


CASES = PRESETS | dict(cover())
SOURCES = [source for source, _ in PAIRS]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """One for all, so that the new process at the end finds their graphs."""
    monkeypatch.setenv("NAZAR_HOME", str(tmp_path_factory.getbasetemp() / "contract"))


@pytest.fixture(scope="module")
def outputs():
    """Each case's saved folder and output, for the one new process at the end."""
    return {}


@pytest.mark.parametrize("name", CASES)
def test_contract(name, outputs, tmp_path):
    model = random_model(CASES[name])
    network = model.backend.network
    has_attention = model.backend.settings.network.attention_shape != (0, 0)
    source, target = PAIRS[0]
    size = size_of(
        model.backend.settings.network, len(model.backend.source), len(model.backend.target)
    )
    assert size.weights == sum(value.size for value in network.export_weights().values())

    # Stepping equals the training pass, which here runs on a padded source and target.
    stepped = model.score(source, target)
    source_ids, target_ids = stepped.source.ids, stepped.target.ids
    s, t = len(source_ids), len(target_ids)
    padded = np.array([source_ids + [PAD] * 3], "int32")
    previous = np.array([[START, *target_ids, PAD]], "int32")
    features, maps = network(padded, previous)
    chances = np.array(ops.softmax(logits(features, network.output_layer())))[0]
    np.testing.assert_allclose(stepped.probabilities, chances[range(t), target_ids], rtol=2e-3)
    kinds = {
        "cross": (stepped.attention, t, s),
        "encoder": (stepped.encoder_attention, s, s),
        "decoder": (stepped.decoder_attention, t, t),
    }
    assert ("cross" in maps) == has_attention == (stepped.summary is None)
    if has_attention and model.info.family == "recurrent":
        powers = np.exp(model.steps(stepped).scores)
        np.testing.assert_allclose(
            powers / powers.sum(1)[:, None], stepped.attention[0, 0], atol=1e-4
        )
    for kind, (found, queries, keys) in kinds.items():
        assert (found is None) == (kind not in maps)
        if found is not None:
            np.testing.assert_allclose(found, maps[kind][0, :, :, :queries, :keys], atol=1e-4)
            np.testing.assert_allclose(found.sum(-1), 1, atol=1e-4)

    # Batching changes nothing, for any search, and a search reports the path that it took.
    for options in ({}, {"beam": 3}, {"temperature": 1.0, "seed": 5}):
        together = model.translate([*SOURCES[2::-1], SOURCES[2][::-1]], **options)[0]
        alone = model.translate(SOURCES[2], **options)
        assert together.target.ids == alone.target.ids
        np.testing.assert_array_equal(together.probabilities, alone.probabilities)
    beamed = model.translate(source, beam=3)
    ids = beamed.target.ids
    features, maps = network(padded, np.array([[START, *ids[:-1]]], "int32"))
    chances = np.array(ops.softmax(logits(features, network.output_layer())))[0]
    np.testing.assert_allclose(beamed.probabilities, chances[range(len(ids)), ids], rtol=5e-3)
    if has_attention:
        np.testing.assert_allclose(beamed.attention, maps["cross"][0, ..., :s], atol=1e-3)

    # Given embeddings stand in for the table's, and an override for every head's weights.
    memory, _ = network.encode(padded, network.source(padded[:, ::-1].copy()))
    plain, _ = network.encode(padded)
    first = previous[:, :2]
    usual = network.decode(plain, first)[0]
    assert not np.allclose(usual, network.decode(memory, first)[0])
    if has_attention:
        override = np.eye(s + 3, dtype="float32")[None, [1, 1]]
        edited, _, maps = network.decode(plain, first, override=override)
        assert (np.array(maps["cross"]) == override[0, 0]).all()
        assert not np.allclose(usual, edited)

    outputs[str(save(model, tmp_path))] = stepped.probabilities.tolist()


def test_a_reload_in_a_new_process_gives_the_same_output(outputs):
    if not outputs:
        pytest.skip("needs the contract test's models")
    script = (
        "import json, sys, nmt\n"
        "print(json.dumps({p: nmt.load(p).score(*sys.argv[1:3]).probabilities.tolist()"
        " for p in sys.argv[3:]}))"
    )
    command = [sys.executable, "-c", script, *PAIRS[0], *outputs]
    assert json.loads(subprocess.check_output(command)) == outputs
