"""Asking for a run: the one entry that the page and the command share."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from nmt.corpora.readers import Corpus
from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.store.catalogue import catalogue, find
from nmt.store.presets import Preset, check_fits
from nmt.store.runs import Recipe, Run
from nmt.store.settings import FORMAT


class Inputs(msgspec.Struct, frozen=True):
    """The files that a run reads once, while it is prepared. `base` is a model to fine-tune."""

    corpus: Corpus
    base: str = ""
    vectors: str = ""


def create_run(
    path: Path, inputs: Inputs, preset_name: str, preset: Preset, watched: str = ""
) -> Run:
    """A new run folder, ready for `nmt.training.job.train`."""
    check_text(watched)
    if inputs.base and inputs.vectors:
        raise NazarError("A model that is fine-tuned keeps its own vectors.")

    def absolute(path: str) -> str:
        return str(Path(path).expanduser().resolve()) if path else ""

    corpus = inputs.corpus
    names = " and ".join(Path(path).name for path in corpus.paths) + ", swapped" * corpus.swap
    if not corpus.generated:
        corpus = replace(corpus, paths=tuple(map(absolute, corpus.paths)))
    base = ""
    if inputs.base:
        model = find(inputs.base)
        check_fits(preset, model.settings)
        base = str(model.path)
    base_name = inputs.base if inputs.base in catalogue() else Path(base).name
    recipe = Recipe(FORMAT, preset_name, preset, names, watched, base_name)
    return Run.create(path, recipe, Inputs(corpus, base, absolute(inputs.vectors)))
