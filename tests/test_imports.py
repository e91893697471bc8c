"""What a process loads. The rules about who may import what are in pyproject.toml."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from nmt.networks import devices

ROOT = Path(__file__).resolve().parents[1]


def last_line(code):
    """Run `code` in a new process, without the settings that this one put in the environment."""
    ours = ("TF_", "KERAS_BACKEND", "XLA_", "JAX_", "CUDA_VISIBLE_DEVICES")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True).splitlines()[-1]


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import nmt, nmt.cli", ["keras", "tensorflow", "streamlit", "plotly", "numpy"]),
        ("import app, nmt.ui.translate, nmt.ui.chat; nmt.heatmap", ["keras", "tensorflow"]),
        ("import streamlit as st, nmt.ui.typing_box; st.text_area('a')", ["pandas"]),
        (
            "import nmt.training.launching, nmt.training.order, nmt.networks.devices",
            ["keras", "tensorflow", "jax"],
        ),
        (
            "from nmt.chat.guard import fixed_reply; fixed_reply('helo')",
            ["keras", "tensorflow", "torch", "transformers", "streamlit"],
        ),
        (
            "from nmt.cli import main; main(['translate', 'ar-en/bahdanau', 'نعم'])",
            ["keras", "tensorflow", "pandas", "pyarrow", "torch"],
        ),
    ],
)
def test_what_a_process_never_loads(code, absent):
    check = f"{code}\nimport sys\nprint([name for name in {absent} if name in sys.modules])"
    assert last_line(check) == "[]"


def test_isolating_leaves_other_libraries_and_the_gpu_alone():
    code = """
import os
from nmt.isolation import importing_keras, isolate
isolate()
with importing_keras():
    try:
        import pandas
    except ImportError:
        pass
    else:
        raise SystemExit("Keras could import pandas")
import pandas
print([name for name in ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS") if name in os.environ])
"""
    assert last_line(code) == "[]"


REPORT = """
import json, os, sys
import tensorflow as tf
print(json.dumps({
    "loaded": [name for name in ("pandas", "pyarrow", "matplotlib", "jax") if name in sys.modules],
    "log level": os.environ["TF_CPP_MIN_LOG_LEVEL"],
    "gpus": len(tf.config.get_visible_devices("GPU")),
}))
"""


@pytest.mark.needs("tensorflow")
def test_attribution_keeps_tensorflow_off_the_gpu_and_away_from_pyarrow():
    code = """
import nmt
from nmt.isolation import isolate
isolate()
import nmt.backends.keras_gradients
model = nmt.load("ar-en/bahdanau")
model.attribute(model.translate("نعم"))
"""
    assert json.loads(last_line(code + REPORT)) == {"loaded": [], "log level": "3", "gpus": 0}


@pytest.mark.needs("tensorflow")
def test_training_keeps_tensorflow_away_from_pyarrow(tmp_path):
    (corpus := tmp_path / "pairs.tsv").write_text("".join(f"a{n}\tb{n}\n" for n in range(40)))
    arguments = ["train", str(corpus), "--preset", "quick", "--epochs", "1"]
    code = f"from nmt.cli import main; assert not main({arguments})"
    found = json.loads(last_line(code + REPORT))
    assert (found["loaded"], found["log level"]) == ([], "3")


@pytest.mark.parametrize(
    ("installed", "advice"),
    [
        ((), "tensorflow[and-cuda]"),
        (("nvidia-cudnn-cu13",), ".[jax-cuda]"),
        (("nvidia-cudnn-cu12", "nvidia-cudnn-cu13"), "new environment"),
    ],
)
def test_the_advice_never_installs_a_second_cudnn(monkeypatch, installed, advice):
    monkeypatch.setattr(devices.platform, "system", lambda: "Linux")
    monkeypatch.setattr(devices, "_ask_driver", lambda field: "Tesla T4")
    monkeypatch.setattr(devices, "_is_installed", installed.__contains__)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert advice in devices.missing_gpu(jax=False)
