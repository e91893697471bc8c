"""Train a shipped model, put a run in its place, or measure it. See docs/models.md."""

import argparse
import sys
from pathlib import Path

from nmt.commands.use import load_model
from nmt.errors import NazarError
from nmt.isolation import isolate
from recipes import checks
from recipes.catalogue import RECIPES
from recipes.corpora import stored
from recipes.mixtures import Stage
from recipes.shipping import score, ship
from recipes.teaching import write_translations
from recipes.training import prepared, train

WITH_A_RUN = ("prepare", "train", "ship")


def main() -> int:
    parser = argparse.ArgumentParser("python -m recipes", description=__doc__)
    parser.add_argument("action", choices=("teach", *WITH_A_RUN, "score", "check", "eflomal"))
    parser.add_argument("model", choices=RECIPES, metavar="MODEL", help=", ".join(RECIPES))
    parser.add_argument("corpora", type=Path, help="the folder that holds ar-en, en-hi and chat")
    parser.add_argument("run", type=Path, nargs="?", help=f"for {', '.join(WITH_A_RUN)}")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument(
        "--from", dest="parent", default="", metavar="MODEL", help="go on from it, for one pass"
    )
    parser.add_argument(
        "--everyday", action="store_true", help="with --from: a short pass on everyday text"
    )
    arguments = parser.parse_args()
    action, name, run = arguments.action, arguments.model, arguments.run
    folder = arguments.corpora / name.partition("/")[0]
    changes = dict(text.partition("=")[::2] for text in arguments.set)
    stage: Stage = "everyday" if arguments.everyday else "general" if arguments.parent else "whole"
    if not (stored(folder) / "dev.tsv.xz").is_file():
        parser.error(f"{stored(folder)} has no dev.tsv.xz")
    if action in WITH_A_RUN and not run:
        parser.error(f"{action} needs the run's folder")
    if action == "teach" and not name.startswith("en-hi"):
        parser.error("teach needs a model that translates English into Hindi")

    if action == "train":
        return train(RECIPES[name], folder, run, changes, arguments.parent, stage)
    if action == "prepare":
        prepared(RECIPES[name], folder, run, changes, arguments.parent, stage)
    elif action == "teach":
        write_translations(load_model(name), folder)
    elif action == "ship":
        isolate()
        ship(name, folder, run)
    elif action == "score":
        isolate()
        score(name, folder)
    else:
        eflomal = action == "eflomal"
        found = checks.eflomal(folder) if eflomal else checks.check(load_model(name), folder)
        for what, figure in found:
            print(f"{what}: {round(figure, 3):g}", flush=True)
    return 0


try:
    sys.exit(main())
except (NazarError, OSError) as error:
    sys.exit(str(error))
