"""Nazar: see what a translation model looks at.

Importing this package loads neither TensorFlow nor Plotly; each name loads what it needs.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nmt import notebook
from nmt.errors import NazarError

if TYPE_CHECKING:
    from nmt.figures.exports import export
    from nmt.figures.heatmap import heatmap
    from nmt.lesson.by_hand import attend
    from nmt.loading import load
    from nmt.results.arrays import from_arrays
    from nmt.results.comparison import difference
    from nmt.results.insights import rank_agreement
    from nmt.results.result import Continuation, Reading, Result, Translation
    from nmt.results.saving import open as open
    from nmt.results.toolkits import read_alignments

# `open` is left out, so that `from nmt import *` does not hide Python's own.
__all__ = [
    "Continuation",
    "NazarError",
    "Reading",
    "Result",
    "Translation",
    "attend",
    "difference",
    "export",
    "from_arrays",
    "heatmap",
    "load",
    "rank_agreement",
    "read_alignments",
]

_HOMES = {
    "Continuation": "nmt.results.result",
    "Reading": "nmt.results.result",
    "Result": "nmt.results.result",
    "Translation": "nmt.results.result",
    "attend": "nmt.lesson.by_hand",
    "difference": "nmt.results.comparison",
    "export": "nmt.figures.exports",
    "from_arrays": "nmt.results.arrays",
    "heatmap": "nmt.figures.heatmap",
    "load": "nmt.loading",
    "open": "nmt.results.saving",
    "rank_agreement": "nmt.results.insights",
    "read_alignments": "nmt.results.toolkits",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nmt' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def _draw_in_notebook(shown: Any) -> str:
    from nmt.figures.exports import notebook_html

    return notebook_html(shown)


notebook.register(_draw_in_notebook)
