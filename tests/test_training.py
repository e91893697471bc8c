import dataclasses
import errno
import io
import os
import shutil
import subprocess
import sys
import threading
import time
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
import safetensors.numpy
from filelock import FileLock
from tiny import PAIRS, corpus_file, new_run, random_model, with_weights

pytest.importorskip("keras")

import nmt
from nmt.atomic import replacing
from nmt.corpora.readers import Corpus
from nmt.networks import backend, devices
from nmt.networks.backend import keras
from nmt.networks.build import build_network
from nmt.networks.devices import Device
from nmt.results.alignment import links
from nmt.store import runs
from nmt.store.archive import export_run, import_run
from nmt.store.catalogue import find
from nmt.store.presets import PRESETS, fine_tuning
from nmt.store.runs import Run
from nmt.training import prepare as preparing
from nmt.training import trainer
from nmt.training.batches import EncodedCorpus, encode
from nmt.training.job import train
from nmt.training.launching import launch
from nmt.training.learner import Learner, Schedule
from nmt.training.order import Inputs, create_run
from nmt.training.prepare import prepare

SAVED = Path(__file__).parent / "saved" / "format-1"
SMALL_BATCHES = {"training.batch": 2, "training.epochs": 6, "network.dropout": 0.2}


def checkpoint(run):
    return safetensors.numpy.load_file(run.path / runs.CHECKPOINT_FILE)


def test_a_stopped_moved_and_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch):
    whole = new_run(tmp_path, PRESETS["quick"], SMALL_BATCHES, "whole")
    train(whole)

    monkeypatch.setattr(trainer, "REPORT_SECONDS", 0)
    broken, stop = (
        new_run(tmp_path, PRESETS["quick"], SMALL_BATCHES | {"training.epochs": 4}),
        threading.Event(),
    )
    status = train(broken, show=lambda status: status.step == 7 and stop.set(), stop=stop)
    assert (status.state, status.step) == ("stopped", 7)
    (tmp_path / "pairs.tsv").unlink()
    moved = Run(broken.path.rename(tmp_path / "moved"))
    assert train(moved, epochs=6).state == "finished"
    expected, found = checkpoint(whole), checkpoint(moved)
    for name in expected.keys() - {"seconds"}:
        np.testing.assert_allclose(found[name], expected[name], atol=1e-5, err_msg=name)
    assert [p.step for p in moved.history()] == [p.step for p in whole.history()]


def test_a_killed_run_resumes_after_a_full_disk_too(tmp_path, monkeypatch):
    run = new_run(tmp_path, PRESETS["quick"], {"training.epochs": 50_000})
    launch(run)
    with pytest.raises(nmt.NazarError, match="already being trained"):
        launch(run)
    for _ in range(1200):
        if run.status().step:
            break
        time.sleep(0.1)
    (process,) = (p for p in psutil.Process().children() if str(run.path) in p.cmdline())
    process.kill()
    psutil.wait_procs([process], timeout=10)
    assert run.status().state == "interrupted"
    before = (run.path / runs.CHECKPOINT_FILE).read_bytes()
    epochs = int(checkpoint(run)["step"]) + 3

    def sync(descriptor, real=os.fsync):
        if any(run.path.glob(f"{runs.CHECKPOINT_FILE}.*.partial")):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    with monkeypatch.context() as patch, pytest.raises(nmt.NazarError, match="disk is full"):
        patch.setattr(os, "fsync", sync)
        train(run, epochs)
    assert (run.path / runs.CHECKPOINT_FILE).read_bytes() == before
    assert train(run).state == "finished"


def test_a_second_run_waits_for_the_device(tmp_path, home):
    home.mkdir()
    stop, states = threading.Event(), []

    def show(status):
        states.append(status.state)
        if status.state == "waiting":
            stop.set()

    with FileLock(home / "cpu.lock"):
        train(new_run(tmp_path, PRESETS["quick"]), show=show, stop=stop)
    assert states[-2:] == ["waiting", "stopped"]


def test_a_stop_while_subwords_are_learnt_is_no_failure(tmp_path, monkeypatch):
    stop, learn = threading.Event(), preparing.learn_tokenizers
    monkeypatch.setattr(preparing, "learn_tokenizers", lambda *given: stop.set() or learn(*given))
    assert train(new_run(tmp_path, PRESETS["bahdanau"]), stop=stop).state == "stopped"


def test_running_out_of_memory_gives_advice(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "Trainer", lambda *_: keras.ops.ones((1 << 24, 1 << 24)) + 1)
    run = new_run(tmp_path, PRESETS["quick"])
    with pytest.raises(nmt.NazarError, match="smaller batch"):
        train(run)
    assert run.status().state == "failed"


def test_early_stopping_keeps_the_best_weights(tmp_path):
    run = new_run(
        tmp_path, PRESETS["classic-luong"], {"training.epochs": 2000, "training.patience": 2}
    )
    status = train(run)
    assert "Stopped early" in status.message and status.step < 1000
    kept = [point for point in run.history() if point.kept][-1]
    result = nmt.load(run.path).score(*next(run.pairs(runs.VALIDATION_FILE)))
    assert -result.log_probability / len(result.probabilities) == pytest.approx(kept.loss, rel=1e-3)
    assert kept.step < status.step
    assert train(run, epochs=round(run.history()[-1].epoch) + 3).step > status.step


def test_fine_tuning_starts_from_the_model_and_leaves_it_alone(tmp_path):
    base = find("ar-en/bahdanau")
    version, preset = base.version(), fine_tuning(base.settings)
    with pytest.raises(nmt.NazarError, match="keeps the model's network"):
        new_run(tmp_path, preset, {"network.units": 64}, base="ar-en/bahdanau")
    changes = {"training.epochs": 2, "training.rate": 1e-4}
    run = new_run(tmp_path, preset, changes, base="ar-en/bahdanau")
    train(run)
    assert run.history()[0].loss < 2 and base.version() == version
    assert not np.array_equal(run.weights()["readout.kernel"], base.weights()["readout.kernel"])


def test_fine_tuning_can_take_attention_away(tmp_path):
    preset = fine_tuning(find("ar-en/bahdanau").settings)
    changes = {"network.score": "final-state", "training.epochs": 1, "training.rate": 1e-6}
    run = new_run(tmp_path, preset, changes, base="ar-en/bahdanau")
    train(run)
    kept, base = run.weights(), find("ar-en/bahdanau").weights()
    assert base.keys() - kept.keys() == {name for name in base if name.startswith("score.")}
    np.testing.assert_allclose(kept["readout.kernel"], base["readout.kernel"], atol=1e-4)


def test_another_network_can_start_from_a_models_tokens_and_vectors(tmp_path):
    base, corpus = find("chat/transformer"), Corpus((str(corpus_file(tmp_path)),))
    inputs, preset = Inputs(corpus, "chat/transformer"), PRESETS["chat-bahdanau"]
    with pytest.raises(nmt.NazarError, match=r"keeps the model's network\.width"):
        create_run(tmp_path / "run", inputs, "own", preset.changed({"network.width": 64}))
    prepare(run := create_run(tmp_path / "run", inputs, "own", preset), iter)
    network = trainer.Trainer(run, backend.find_device(), print, bool).learner.network
    assert run.target.data == base.target.data and run.settings.network == preset.network
    np.testing.assert_array_equal(network.target.table, base.weights()["target.table"])


def test_the_linear_decay_ends_at_nothing():
    settings = (
        PRESETS["luong"].changed({"training.decay": "linear", "training.warmup": 10}).training
    )
    rates = [float(Schedule(settings, 100)(step)) / settings.rate for step in (0, 4, 50, 100)]
    assert rates == pytest.approx([0.1, 0.5, 0.5, 0])


def test_pretrained_vectors_set_the_width_and_the_rows(tmp_path):
    (tmp_path / "vectors.txt").write_text("the 1 0 0 0 -1\nhouse 0 2 0 0 0\n")
    preset = PRESETS["classic-chat-attention"]
    run = new_run(tmp_path, preset, vectors=str(tmp_path / "vectors.txt"))
    prepare(run, iter)
    network = trainer.Trainer(run, backend.find_device(), print, bool).learner.network
    row = network.export_weights()["target.table"][run.target.ids("the")[0]]
    np.testing.assert_allclose(row / row[0], [1, 0, 0, 0, -1])


def test_guidance_pulls_two_heads_to_the_links():
    preset = PRESETS["transformer"].changed(
        {"training.guidance": 2, "training.warmup": 5, "training.rate": 0.01}
    )
    model, pair = random_model(preset), ("البيت كبير شكرا", "The house is Thanks")
    examples = EncodedCorpus(
        encode([pair], model.backend.source, model.backend.target, ["2-0 0-1 1-3"]), preset.training
    )
    steps = iter(range(80))
    Learner(model.backend.network, preset.training, 80, False).learn(
        examples.stream(0), lambda: next(steps) < 79
    )
    result = with_weights(model).score(*pair)
    assert result.words(-1, 0).weights.argmax(1)[[0, 1, 3]].tolist() == [2, 0, 1]
    guided = dataclasses.replace(result.model, guided_heads=((1, 0), (1, 1)))
    assert links(dataclasses.replace(result, model=guided)) == [(0, 1), (1, 3), (2, 0)]


@pytest.mark.parametrize(
    ("name", "precision"),
    [
        ("classic-bahdanau", "mixed_float16"),
        ("bahdanau", "mixed_bfloat16"),
        ("transformer", "mixed_bfloat16"),
    ],
)
def test_a_gpus_precision_and_xla_for_a_few_steps(name, precision):
    preset = PRESETS[name].changed(
        {"training.warmup": 1, "training.rate": 0.01, "training.batch": 8}
    )
    model = random_model(preset)
    keras.config.set_dtype_policy(precision)
    try:
        network = build_network(
            model.backend.settings.network, len(model.backend.source), len(model.backend.target)
        )
    finally:
        keras.config.set_dtype_policy("float32")
    learner = Learner(network, preset.training, 100, xla=True)
    assert isinstance(learner.optimizer, keras.optimizers.LossScaleOptimizer) == (
        precision == "mixed_float16"
    )
    assert learner.jit_compile
    examples = EncodedCorpus(
        encode(PAIRS[2:3], model.backend.source, model.backend.target),
        preset.training,
        fixed_shapes=True,
    )
    losses = [learner.learn(examples.stream(0), lambda: False) for _ in range(12)]
    assert losses[-1] < losses[0]
    batch = next(examples.stream(0))
    features, maps = network(batch["source"], batch["target"])
    assert keras.backend.standardize_dtype(features.dtype) == precision.removeprefix("mixed_")
    assert maps["cross"].dtype == "float32"


def test_consistency_costs_only_what_dropout_makes_two_passes_differ_by():
    preset = PRESETS["transformer"].changed({"network.dropout": 0.3, "training.smoothing": 0})
    model, settings = random_model(preset), preset.changed({"training.consistency": 2}).training
    batch = next(
        EncodedCorpus(encode(PAIRS, model.backend.source, model.backend.target), settings).stream(0)
    )
    learner = Learner(model.backend.network, settings, 100, False)
    plain = Learner(model.backend.network, preset.training, 100, False)(batch)
    assert float(learner(batch)["loss"]) == pytest.approx(float(plain["loss"]), rel=1e-5)
    dropped = learner(batch, training=True)
    assert float(dropped["loss"]) > float(dropped["nll"]) + 0.1


def test_padding_and_filler_rows_change_no_loss():
    model, settings = random_model(PRESETS["classic-luong"]), PRESETS["classic-luong"].training
    learner, losses = Learner(model.backend.network, settings, 100, False), []
    for fixed in (False, True):
        examples = EncodedCorpus(
            encode(PAIRS, model.backend.source, model.backend.target), settings, fixed_shapes=fixed
        )
        losses.append(float(learner(next(examples.stream(0)))["loss"]))
        assert sorted(np.concatenate(examples.plan(3))) == list(range(len(PAIRS)))
    assert losses[0] == pytest.approx(losses[1], rel=1e-5)


@pytest.mark.needs("jax")
def test_the_command_trains_on_jax_and_tensorflow_reads_the_result(tmp_path):
    pairs = [(source, target) for source, target in PAIRS if len(target) < 7] + [
        ("لا", "No"),
        ("نعم", "Yes"),
    ]
    command = [sys.executable, "-m", "nmt", "train", corpus_file(tmp_path, pairs), "--swap"]
    command += ["--preset", "quick", "--epochs", "60", "--set", "training.patience=0"]
    done = subprocess.run(
        [*command, "--out", tmp_path / "run"],
        env=os.environ | {"KERAS_BACKEND": "jax"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "100%" in done.stderr, done.stderr
    source, target = next(Run(tmp_path / "run").pairs(runs.TRAIN_FILE))
    assert nmt.load(tmp_path / "run").translate(source).text == target and source.isascii()


def test_nothing_overwrites_a_run_or_a_shipped_model(tmp_path):
    new_run(tmp_path, PRESETS["quick"])
    with pytest.raises(nmt.NazarError, match="already exists"):
        new_run(tmp_path, PRESETS["quick"])
    with pytest.raises(nmt.NazarError, match="shipped models"):
        new_run(tmp_path, PRESETS["quick"], name=find("ar-en/bahdanau").path.parent / "new")


def test_a_run_saved_in_format_1_opens_and_resumes(tmp_path):
    run = Run(shutil.copytree(SAVED, tmp_path / "run"))
    assert nmt.load(run.path).translate("البيت كبير").text == "The house is big"
    last = run.history()[-1]
    train(run, epochs=round(last.epoch) + 2)
    assert run.history()[-1].step > last.step and run.history()[-1].train_loss < 0.5


def test_a_zip_goes_out_and_comes_in(home):
    data = export_run(Run(SAVED))
    assert not any(name.endswith(".tsv") for name in zipfile.ZipFile(io.BytesIO(data)).namelist())
    run = import_run(io.BytesIO(data), "theirs")
    assert find("runs/theirs").weights().keys() == Run(SAVED).weights().keys()
    assert run.history() == Run(SAVED).history() and not run.can_resume
    assert import_run(io.BytesIO(export_run(Run(SAVED), resumable=True)), "whole").can_resume
    with pytest.raises(nmt.NazarError, match="already exists"):
        import_run(io.BytesIO(data), "theirs")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("../outside.txt", b"x", "leaves its folder"),
        ("/absolute/card.md", b"x", "leaves its folder"),
        ("weights.safetensors", b"short", "weights.safetensors"),
        ("run.json", b'{"format": 99}', "Upgrade Nazar"),
        ("source.json", b"{}", "source.json"),
    ],
)
def test_a_bad_zip_changes_nothing(home, name, content, cause):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for member, value in (
            {p.name: p.read_bytes() for p in SAVED.iterdir()} | {name: content}
        ).items():
            archive.writestr(member, value)
    with pytest.raises(nmt.NazarError, match=cause):
        import_run(data, "theirs")
    assert [path.name for path in home.rglob("*")] == ["runs"]


def test_precision_follows_the_card_and_a_missing_gpu_is_explained(monkeypatch):
    monkeypatch.setattr(devices, "_ask_driver", {"name": "Tesla T4", "memory.total": "15 GB"}.get)
    assert [Device.card("x", n).precision for n in (6, 7, 9)] == [
        "float32",
        "mixed_float16",
        "mixed_bfloat16",
    ]
    assert Device.card("Tesla T4", 7).name == "Tesla T4 (15 GB)"
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    for system, cure in {
        "Linux": "tensorflow[and-cuda]",
        "Windows": "WSL2",
        "Darwin": "Colab",
    }.items():
        monkeypatch.setattr(devices.platform, "system", lambda name=system: name)
        assert cure in devices.missing_gpu(jax=False)


def test_overlapping_writers_leave_one_whole_file(tmp_path):
    with replacing(tmp_path / "a") as first:
        first.write(b"first")
        with replacing(tmp_path / "a") as second:
            second.write(b"the second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_a_damaged_status_is_a_failure_that_names_the_file(tmp_path):
    run = Run(shutil.copytree(SAVED, tmp_path / "run"))
    (run.path / runs.STATUS_FILE).write_text("{")
    assert run.status().state == "failed" and runs.STATUS_FILE in run.status().message


def test_batches_come_from_no_background_thread():
    """The garbage collector can wait for the autotuner's for ever."""
    options = backend.dataset(iter([]), ["source"]).options()
    assert options.autotune.enabled is False
    assert options.experimental_optimization.inject_prefetch is False


def test_fine_tuning_refuses_sides_that_are_the_wrong_way_round(tmp_path):
    preset = fine_tuning(find("ar-en/bahdanau").settings)
    with pytest.raises(nmt.NazarError, match="Swap the two sides"):
        new_run(tmp_path, preset, pairs=[pair[::-1] for pair in PAIRS], base="ar-en/bahdanau")
