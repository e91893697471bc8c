"""Creates a new run. The Train page and the command both start here."""

import shutil
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nmt.corpora.readers import Corpus
from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.store.catalogue import catalogue, find
from nmt.store.presets import FINE_TUNING, Preset, check_fits
from nmt.store.runs import UPLOADS_FOLDER, Recipe, Run
from nmt.store.settings import FORMAT
from nmt.text.scripts import check_sides


class Inputs(msgspec.Struct, frozen=True):
    """The files that a run reads once, while it is prepared. `base` is a model to fine-tune."""

    corpus: Corpus
    base: str = ""
    vectors: str = ""


def create_run(
    path: Path,
    inputs: Inputs,
    preset_name: str,
    preset: Preset,
    watched: str = "",
    copy: bool = False,
) -> Run:
    """Create a run's folder, ready for `nmt.training.job.train`.

    With `copy`, the corpus's files are copied into it, for when they are only temporary.
    """
    check_text(watched)
    if inputs.base and inputs.vectors:
        raise NazarError("A model that is fine-tuned keeps its own vectors.")
    base = ""
    if inputs.base:
        model = find(inputs.base)
        check_fits(preset, model.settings, same_network=preset_name == FINE_TUNING)
        check_sides(inputs.corpus.pairs(), model.info.languages)
        base = str(model.path)

    corpus = inputs.corpus
    originals = [Path(each).expanduser().resolve() for each in corpus.paths]
    inside = path.expanduser().resolve() / UPLOADS_FOLDER
    files = [inside / str(i) / file.name for i, file in enumerate(originals)] if copy else originals
    if not corpus.generated:
        corpus = replace(corpus, paths=tuple(map(str, files)))
    vectors = inputs.vectors and str(Path(inputs.vectors).expanduser().resolve())

    names = " and ".join(file.name for file in files)
    if corpus.swap:
        names += ", swapped"
    base_name = inputs.base if inputs.base in catalogue() else Path(base).name
    recipe = Recipe(FORMAT, preset_name, preset, names, watched.strip(), base_name)
    run = Run.create(path, recipe, Inputs(corpus, base, vectors))
    for original, file in zip(originals, files, strict=True):
        if file != original:
            file.parent.mkdir(parents=True)
            shutil.copyfile(original, file)
    return run
