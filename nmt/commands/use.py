"""Commands that use a model."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import nmt
from nmt import limits
from nmt.commands.lines import Output, each_line
from nmt.isolation import isolate
from nmt.paths import app_path

if TYPE_CHECKING:
    from nmt.model import Model


def app(arguments: argparse.Namespace) -> None:
    """Start the app in the browser."""
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(app_path("app.py")), *arguments.rest], prog_name="streamlit")


def models(_: argparse.Namespace) -> None:
    """List the shipped models."""
    from nmt.store.catalogue import catalogue

    for name, folder in catalogue().items():
        test, scores = next(
            (t, s) for t, s in folder.settings.scores.items() if t.startswith("test")
        )
        print(f"{name:<20} chrF {scores['chrf']:4.1f}  BLEU {scores['bleu']:4.1f}  on {test}")


def translate(arguments: argparse.Namespace) -> None:
    """Translate a text, or reply to it."""
    options = {name: getattr(arguments, name) for name in ("beam", "temperature", "seed")}
    limits.check_search(**options)
    limits.check_text(arguments.text or "")
    model, as_json = load_model(arguments.model), arguments.json

    def outputs(texts: Sequence[str]) -> list[Output]:
        results = model.translate(texts, **options)
        return [
            Output(json.dumps(r.to_dict(), ensure_ascii=False) if as_json else r.text, r.warnings)
            for r in results
        ]

    if arguments.text is None:
        each_line("-", outputs)
    else:
        outputs([arguments.text])[0].show()


def load_model(name: str) -> Model:
    isolate()
    return nmt.load(name)
