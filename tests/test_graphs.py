"""The key of the graph cache changes with the code that makes a graph, and with nothing else."""

import ast
import shutil

import pytest
from msgspec.structs import replace

from nmt.backends.litert import graph_key
from nmt.backends.litert.graph_key import bare_code, fingerprint
from nmt.backends.litert.graphs import Shape
from nmt.paths import PACKAGE
from nmt.store.settings import TransformerSettings

NETWORKS = sorted(
    f"networks/{path.name}"
    for path in (PACKAGE / "networks").glob("*.py")
    if path.name not in graph_key.UNRELATED_MODULES
)
SOURCES = [*NETWORKS, *graph_key.DEFINITIONS]
# The networks import these too, but they play no part in a graph.
NOT_IN_A_GRAPH = {"isolation", "Device", "missing_gpu", "Weights", "check_shapes"}
UNION_OF_DEFINITIONS = {"NetworkSettings"}


@pytest.fixture
def package(tmp_path):
    for name in [*SOURCES, "networks/devices.py"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PACKAGE / name, tmp_path / name)
    return tmp_path


def rewrite(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_bytes(text.replace(old, new).encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n\n\n", '\n\n# It\'s a new comment, with """ in it.\n\n\n'),
        (":\n", ":  # A remark.\n"),
        ('."""\n', '.\n\nMore about "it" # and more.\n"""\n'),
    ],
)
def test_prose_and_line_endings_do_not_count(package, old, new):
    for name in SOURCES:
        if old in (package / name).read_text("utf-8"):
            rewrite(package / name, old, new)
    assert fingerprint(package) == fingerprint()


@pytest.mark.parametrize(
    ("name", "old", "new", "counts"),
    [
        ("networks/layers.py", "1e-5", "1e-6", True),
        ("networks/export.py", '"probabilities"', '"p"', True),
        ("networks/stored_names.py", '"own"', '"self"', True),
        ("store/weights.py", 'endswith("kernel")', 'endswith("bias")', True),
        ("store/weights.py", "shape) == 4", "shape) == 5", True),
        ("store/settings.py", "return self.units + self.memory_width", "return 2", True),
        ("backends/litert/graphs.py", "lzma.compress", "zlib.compress", True),
        ("store/weights.py", '"crc32"', '"sum"', False),
        ("store/settings.py", "250_000", "300_000", False),
        ("networks/devices.py", "nvidia-smi", "other", False),
    ],
)
def test_only_code_that_shapes_a_graph_counts(package, name, old, new, counts):
    rewrite(package / name, old, new)
    assert (fingerprint(package) != fingerprint()) == counts


@pytest.mark.parametrize("name", ["PAD", "START", "RUNNERS_UP"])
def test_a_constant_counts(monkeypatch, name):
    before = fingerprint()
    monkeypatch.setitem(graph_key.CONSTANTS, name, 99)
    assert fingerprint() != before


def test_every_setting_but_dropout_counts():
    network = TransformerSettings()
    shapes = [Shape(network, 9, 9), Shape(network, 8, 9), Shape(replace(network, heads=2), 9, 9)]
    assert len({shape.file for shape in shapes}) == len(shapes)
    assert Shape(replace(network, dropout=0.5), 9, 9).file == shapes[0].file


def test_the_key_covers_all_that_the_networks_import():
    covered = {*graph_key.CONSTANTS, *(n for each in graph_key.DEFINITIONS.values() for n in each)}
    for name in NETWORKS:
        for node in ast.walk(ast.parse((PACKAGE / name).read_text("utf-8"))):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("nmt") for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("nmt"):
                file = node.module.removeprefix("nmt.").replace(".", "/") + ".py"
                imported = set() if file in NETWORKS else {alias.name for alias in node.names}
                assert imported <= covered | NOT_IN_A_GRAPH | UNION_OF_DEFINITIONS, name


@pytest.mark.parametrize("name", SOURCES)
def test_bare_code_loses_nothing_but_docstrings(name):
    tree = ast.parse((PACKAGE / name).read_text("utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            if ast.get_docstring(node):
                del node.body[0]
            if not node.body and isinstance(node, ast.ClassDef):
                node.body.append(ast.Pass())
    # The one class here that has nothing but a docstring needs a body to be parsed.
    empty = "forbid_unknown_fields=True):\n"
    code = bare_code(PACKAGE / name).replace(empty, f"{empty}    pass\n")
    assert ast.dump(ast.parse(code)) == ast.dump(tree)
