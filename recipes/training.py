"""A recipe as a call of `nmt train`."""

import tempfile
from pathlib import Path
from random import Random

from nmt.cli import main as nmt
from recipes.catalogue import ANNEALED, RECIPES


def train(name: str, folder: Path, run: Path, options: list[str]) -> int:
    """`options` go to `nmt train`, after the recipe's own. An existing run is resumed."""
    if run.exists():
        return nmt(["train", "--resume", str(run), *options])
    recipe = RECIPES[name]
    changes = [f"--set={key}={value}" for key, value in (ANNEALED | recipe.changes).items()]
    own = [f"--preset={recipe.preset}", f"--fine-tune={recipe.start}", f"--epochs={recipe.epochs}"]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "mixture.tsv")
        pairs = recipe.mixture(folder, Random(0))
        corpus.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
        return nmt(["train", str(corpus), f"--out={run}", *own, *changes, *options])
