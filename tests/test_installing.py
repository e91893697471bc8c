"""The lock file, and what a person is told where TensorFlow is not installed."""

import re
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

import pytest
from msgspec.structs import replace
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import nmt
from nmt.backends.litert.graphs import Shape, graphs
from nmt.isolation import require_tensorflow
from nmt.store.presets import PRESETS
from nmt.training.launching import training_device

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PYTHONS = list(
    SpecifierSet(PYPROJECT["project"]["requires-python"]).filter(f"3.{n}" for n in range(40))
)
WITH_TENSORFLOW = [
    ("linux", "x86_64"),
    ("linux", "aarch64"),
    ("darwin", "arm64"),
    ("win32", "AMD64"),
]
WITHOUT_TENSORFLOW = [("darwin", "x86_64"), ("win32", "ARM64")]


def listed(name):
    lines = (line.partition("#")[0].strip() for line in (ROOT / name).read_text().splitlines())
    return [Requirement(line) for line in lines if line]


def applying(requirements, python, system, machine):
    environment = {"python_version": python, "python_full_version": f"{python}.0"}
    environment |= {"sys_platform": system, "platform_machine": machine}
    return [each for each in requirements if not each.marker or each.marker.evaluate(environment)]


def wanted(*extras):
    optional = PYPROJECT["project"]["optional-dependencies"]
    return listed("requirements.txt") + [Requirement(r) for name in extras for r in optional[name]]


def test_the_lock_has_one_version_that_satisfies_each_requirement_everywhere():
    lock = listed("requirements.lock")
    requirements = wanted("dev", "guidance", "jax", "large")
    requirements += map(Requirement, PYPROJECT["build-system"]["requires"])
    for python, platform in product(PYTHONS, WITH_TENSORFLOW + WITHOUT_TENSORFLOW):
        versions = {}
        for pin in applying(lock, python, *platform):
            (only,) = pin.specifier
            assert only.operator == "==" and pin.name not in versions, pin
            versions[pin.name] = only.version
        for each in applying(requirements, python, *platform):
            version = versions.get(canonicalize_name(each.name))
            assert version and version in each.specifier, f"{each} is not locked. Run: make lock"


def test_the_lock_names_no_index_path_or_local_build():
    assert not re.search(r"[/\\@+]|^-", (ROOT / "requirements.lock").read_text(), re.MULTILINE)


@pytest.mark.parametrize("platform", WITH_TENSORFLOW + WITHOUT_TENSORFLOW)
def test_a_framework_is_asked_for_only_where_it_has_a_wheel(platform):
    frameworks = {"tensorflow", "keras", "jax", "torch"}
    asked = {each.name for each in applying(wanted("dev"), PYTHONS[0], *platform)}
    assert asked & frameworks == (frameworks if platform in WITH_TENSORFLOW else set())
    assert "eflomal" not in asked  # the Makefile tries it separately, since it may not compile


def test_the_readme_the_makefile_and_ci_name_the_same_pythons():
    for name in ("README.md", "Makefile"):
        assert f"Python {PYTHONS[0]} to {PYTHONS[-1]}" in (ROOT / name).read_text("utf-8")
    assert f"NEWEST={PYTHONS[-1]}\n" in (ROOT / ".ci" / "run").read_text()


@pytest.fixture
def no_tensorflow(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    monkeypatch.setenv("KERAS_BACKEND", "tensorflow")


def test_without_tensorflow_training_says_so_and_leaves_no_run(no_tensorflow, home):
    code = "import sys, nmt.cli; sys.modules['tensorflow'] = None; sys.exit(nmt.cli.main())"
    command = [sys.executable, "-c", code, "train", "dates", "--preset", "quick"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("nmt: Training needs TensorFlow")
    assert not list(home.glob("runs/*"))
    with pytest.raises(nmt.NazarError, match=r"^Training needs TensorFlow"):
        training_device()


def test_without_tensorflow_a_shipped_model_translates_and_attribution_says_so(no_tensorflow):
    model = nmt.load("ar-en/bahdanau")
    result = model.translate("شكرا جزيلا")
    assert result.text.startswith("Thank")
    with pytest.raises(nmt.NazarError, match=r"^Attribution needs TensorFlow"):
        model.attribute(result)


def test_without_tensorflow_a_new_network_says_so(no_tensorflow):
    shape = Shape(replace(PRESETS["quick"].network, units=6), 9, 9)
    with pytest.raises(nmt.NazarError, match="not shipped needs TensorFlow"):
        graphs(shape)


def test_training_on_jax_asks_for_jax_and_not_for_tensorflow(no_tensorflow, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(nmt.NazarError, match="on JAX needs JAX"):
        require_tensorflow("Training")
