"""Train a shipped model, put a run in its place, or measure it. See docs/models.md."""

import argparse
import sys
from pathlib import Path

from nmt.commands.use import load_quietly
from nmt.isolation import isolate
from recipes import checks
from recipes.catalogue import RECIPES
from recipes.shipping import ship
from recipes.training import train

parser = argparse.ArgumentParser(
    "python -m recipes", description=__doc__, epilog="Other options go to nmt train."
)
parser.add_argument("action", choices=("train", "ship", "check", "eflomal"))
parser.add_argument("model", choices=RECIPES, metavar="MODEL", help=", ".join(RECIPES))
parser.add_argument("corpora", type=Path, help="the folder that holds ar-en, en-hi and chat")
parser.add_argument("run", type=Path, nargs="?", help="the run's folder, for train and ship")
arguments, options = parser.parse_known_args()
name, folder = arguments.model, arguments.corpora / arguments.model.split("/")[0]
if not (folder / "dev.tsv.xz").is_file():
    parser.error(f"{folder} has no dev.tsv.xz")
if arguments.action in ("train", "ship") and not arguments.run:
    parser.error(f"{arguments.action} needs the run's folder")

if arguments.action == "train":
    sys.exit(train(name, folder, arguments.run, options))
elif arguments.action == "ship":
    isolate()
    ship(name, folder, arguments.run)
else:
    eflomal = arguments.action == "eflomal"
    found = checks.eflomal(folder) if eflomal else checks.check(load_quietly(name), folder)
    for what, figure in found:
        print(f"{what}: {round(figure, 3):g}", flush=True)
