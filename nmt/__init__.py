"""Nazar: see what a translation model looks at.

Importing this package loads neither TensorFlow nor Plotly; each name loads what it needs.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nmt.errors import NazarError

if TYPE_CHECKING:
    from os import PathLike

    from nmt.figures.heatmap import heatmap
    from nmt.inference.model import Model
    from nmt.results.translation import Translation

__all__ = ["NazarError", "Translation", "heatmap", "load"]

_HOMES = {"Translation": "nmt.results.translation", "heatmap": "nmt.figures.heatmap"}


def load(name: str | PathLike[str]) -> Model:
    """A model by its catalogue name, such as "ar-en/transformer", or from its folder."""
    from nmt.store.catalogue import find

    folder = find(name)
    from nmt.inference.model import Model

    return Model.load(folder)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nmt' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
