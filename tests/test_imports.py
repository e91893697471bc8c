"""The import rules of docs/architecture.md."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BASE = {"errors", "limits", "paths", "isolation"}
BOTTOM = BASE | {"text", "results", "store", "corpora"}
MAY_IMPORT = {
    **dict.fromkeys(BASE, BASE),
    "text": BASE,
    "results": BASE | {"text"},
    "store": BASE | {"text", "results"},
    "corpora": BASE | {"text", "store"},
    "chat": BASE | {"text"},
    "networks": BOTTOM,
    "inference": BOTTOM | {"networks"},
    "training": BOTTOM | {"networks", "inference"},
    "figures": BOTTOM,
    "processes": BOTTOM,
    "ui": BOTTOM | {"chat", "figures", "processes"},
    "pages": {"ui"},
    "app": {"ui"},
}
HEAVY = {
    "keras": {"networks", "inference", "training"},
    "tensorflow": {"networks"},
    "ai_edge_litert": {"inference"},
    "jax": {"networks"},
    "torch": {"inference"},
    "streamlit": {"ui", "pages", "app", "commands"},
    "plotly": {"figures", "ui"},
}
ENTRY_POINTS = {"commands", "cli", "__init__", "__main__"}
FILES = [ROOT / "app.py", *(ROOT / "pages").glob("*.py"), *(ROOT / "nmt").rglob("*.py")]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_one_way():
    for path in FILES:
        parts = path.relative_to(ROOT).with_suffix("").parts
        home = parts[1] if parts[0] == "nmt" else parts[0]
        for library, *inner in imports(path):
            notebook = path.name == "translation.py" and inner[-1:] == ["notebook_html"]
            if library == "nmt" and home not in ENTRY_POINTS and not notebook:
                assert inner[0] in MAY_IMPORT[home] | {home}, f"{path} imports nmt.{inner[0]}"
            assert home in HEAVY.get(library, {home}), f"{path} imports {library}"
            assert library not in ("tensorflow", "jax") or path.name == "backend.py"


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import nmt, nmt.cli", ["keras", "tensorflow", "streamlit", "plotly", "numpy"]),
        ("import app, nmt.ui.translate, nmt.ui.chat; nmt.heatmap", ["keras", "tensorflow"]),
        ("import streamlit as st, nmt.ui.typing_box; st.text_area('a')", ["pandas"]),
        (
            "from nmt.chat.guard import fixed_reply; fixed_reply('helo')",
            ["keras", "tensorflow", "torch", "transformers", "streamlit"],
        ),
        (
            "from nmt.cli import main; main(['translate', 'ar-en/bahdanau', 'نعم'])",
            ["keras", "tensorflow", "pyarrow", "torch"],
        ),
    ],
)
def test_what_a_process_never_loads(code, absent):
    check = f"{code}\nimport sys\nprint([name for name in {absent} if sys.modules.get(name)])"
    output = subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True)
    assert output.splitlines()[-1] == "[]"
