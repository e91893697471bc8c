"""How a result draws itself in a notebook, although results know nothing of figures."""

from collections.abc import Callable
from typing import Any

_renderers: list[Callable[[Any], str]] = []


def register(renderer: Callable[[Any], str]) -> None:
    """The package registers its renderer when it is imported."""
    _renderers.append(renderer)


def as_html(shown: object) -> str:
    return _renderers[-1](shown)
