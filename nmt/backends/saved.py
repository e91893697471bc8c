"""A saved result in the place of a model, so that pages and talks can show it like any other."""

from dataclasses import replace
from pathlib import Path

from nmt.backends.base import Backend
from nmt.results import saving
from nmt.results.model_info import Ability
from nmt.results.paragraph import join
from nmt.results.result import Result
from nmt.text.tokens import Tokenized

CARD = "A result that was read from a file. No model runs, so its text cannot be changed."


class SavedBackend(Backend):
    """Whatever text it is given, it answers with the result in its file.

    >>> nmt.load("result.npz").sentences("")
    """

    def __init__(self, path: Path) -> None:
        saved = saving.open(path)
        info = replace(
            saved.model,
            name=path.name,
            address=str(path.resolve()),
            abilities=frozenset({Ability.READ}),
            card=CARD,
            version=path.stat().st_mtime_ns,
        )
        # The result keeps its model's task, on which its warnings depend.
        self.result = join(saved.source.text, [replace(s, model=info) for s in saved.sentences])
        self.info = replace(info, task="reading")

    def tokenize(self, text: str) -> Tokenized:
        return self.result.source

    def read(self, text: str, second: str = "") -> Result:
        return self.result
