"""A recipe as a run of Nazar's trainer."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from random import Random

from nmt.corpora.readers import Corpus
from nmt.errors import NazarError
from nmt.store.runs import RECIPE_FILE, VECTORS_FILE, Run
from nmt.store.weights import pack
from nmt.training.order import Inputs, create_run
from nmt.training.prepare import prepare
from recipes.catalogue import ModelRecipe
from recipes.mixtures import Stage
from recipes.transfer import child_of
from recipes.vectors import WIDEST, starting_vectors


def train(
    recipe: ModelRecipe,
    folder: Path,
    path: Path,
    changes: Mapping[str, object],
    parent: str = "",
    stage: Stage = "whole",
) -> int:
    """Returns the exit status of `nmt train`. An existing run is resumed."""
    if not (path / RECIPE_FILE).is_file():
        prepared(recipe, folder, path, changes, parent, stage)
    elif changes:
        raise NazarError("A run keeps its settings: leave out --set, or name a new folder.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the trainer, which saves first
    return subprocess.call([sys.executable, "-m", "nmt", "train", "--resume", path])


def prepared(
    recipe: ModelRecipe,
    folder: Path,
    path: Path,
    changes: Mapping[str, object],
    parent: str = "",
    stage: Stage = "whole",
) -> Run:
    """A run that needs nothing outside its folder, so that it can move to a machine with a GPU.

    With a `parent`, it is one pass that goes on from that model's weights.
    """
    preset = (recipe.going_on if parent else recipe.settings).changed(changes)
    has_vectors = preset.source.tokens == "subwords" and not parent
    if has_vectors and preset.network.width > WIDEST:
        raise NazarError(f"The starting vectors allow a network.width of up to {WIDEST}.")
    pairs = recipe.mixture(folder, Random(1 if stage == "everyday" else 0), stage)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "mixture.tsv")
        corpus.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
        base = parent and str(child_of(parent, preset, pairs, folder, Path(scratch, "start")))
        run = create_run(path, Inputs(Corpus((str(corpus),)), base), recipe.preset, preset)
        try:
            prepare(run, iter)
            if has_vectors:
                vectors = starting_vectors(run.source, run.target, preset.network.width)
                run.write(VECTORS_FILE, pack(vectors, int8=True))
        except BaseException:  # half prepared, it would be resumed without its vectors
            run.delete()
            raise
    return run
