import gc
import lzma
import os
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import pytest
from hypothesis import settings

import nmt
from nmt.isolation import isolate

isolate()
# Tiny networks gain nothing from threads, and the tests already run on every core.
os.environ.update(TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"


# Each file goes to one process. These start first, so that both processes end together.
SLOWEST = ("test_training", "test_hub", "test_presets", "test_train_page", "test_your_models")


def pytest_collection_modifyitems(items):
    """TensorFlow, JAX, PyTorch and eflomal cannot be installed on every platform."""
    items.sort(key=lambda item: item.path.stem not in SLOWEST)
    for item in items:
        for marker in item.iter_markers("needs"):
            for name in marker.args:
                # This asks for the distribution, because `isolate` hides JAX from imports.
                if not any(distributions(name=name)):
                    item.add_marker(pytest.mark.skip(reason=f"{name} is not installed"))


@pytest.fixture(autouse=True)
def no_collecting():
    """Collecting earlier tests' TensorFlow graphs would take longer than the tests do."""
    yield
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data directory."""
    monkeypatch.setitem(os.environ, "NAZAR_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shipped():
    """Loads a shipped model once for the whole run."""
    return cache(nmt.load)


@pytest.fixture(scope="session")
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("the corpora are not beside this clone")
    return CORPORA


@pytest.fixture(scope="session")
def rows(corpora):
    def read(name):
        opener = lzma.open if name.endswith(".xz") else open
        with opener(corpora / name, "rt", encoding="utf-8", newline="\n") as lines:
            return [line.rstrip("\n").split("\t") for line in lines]

    return read
