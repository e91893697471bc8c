"""The `nmt` command: its arguments, and how it ends."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from nmt.commands.align import align
from nmt.commands.corpus_options import add_corpus_options
from nmt.commands.evaluate import evaluate
from nmt.commands.export import export
from nmt.commands.training import presets, train
from nmt.commands.use import app, models, translate
from nmt.errors import NazarError


def head(typed: str) -> int | str:
    """argparse names this function when it refuses a value."""
    return typed if typed == "mean" else int(typed)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(prog="nmt", description="See what a translation model looks at.")
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Callable[[argparse.Namespace], None], model: bool = False
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=run)
        if model:
            added.add_argument(
                "model", metavar="MODEL", help="a catalogue name, a folder or hf:NAME"
            )
        return added

    def search(add: Callable[..., object]) -> None:
        add("--beam", type=int, metavar="N", help="hypotheses to keep; 1 is greedy search")
        add("--temperature", type=float, default=0.0, metavar="T", help="above 0, sample")
        add("--seed", type=int, metavar="N", help="make sampling repeatable")

    command(app).epilog = "Other options go to Streamlit, as in: nmt app --server.port 8600"
    command(models)
    add = command(translate, model=True).add_argument
    add("text", metavar="TEXT", nargs="?", help="without it, each line of standard input")
    search(add)
    add("--json", action="store_true", help="a JSON line with the words and their attention")
    add = command(align, model=True).add_argument
    add("file", metavar="FILE", nargs="+", help="pairs, or - for lines of source TAB target")
    add_corpus_options(add)
    add = command(evaluate, model=True).add_argument
    add("file", metavar="FILE", nargs="+", help="pairs, in any form that nmt train reads")
    add_corpus_options(add)
    add("--beam", type=int, metavar="N", help="hypotheses to keep; 1 is greedy search")
    add("--json", action="store_true", help="one JSON object")
    add("--save", metavar="NAME", help="keep the scores in the model's folder, for Compare")
    add = command(export, model=True).add_argument
    add("text", metavar="TEXT", nargs="?", help="without it, MODEL is the file of a talk")
    add("--out", metavar="FILE", required=True, help=".png, .svg, .html, .csv, .json or .txt")
    add("--beside", action="append", default=[], metavar="MODEL", help="a further model")
    add("--second", metavar="TEXT", default="", help="a second text beside the first")
    add("--forced", metavar="TEXT", default="", help="make the models write this")
    add("--follow", metavar="MODEL", default="", help="make them write what this model does")
    add("--difference", action="store_true", help="of the first two, once they write the same")
    add("--reference", metavar="TEXT", default="", help="a translation for their chrF")
    add("--unguided", action="store_true", help="move on from a guided head")
    search(add)
    add("--layer", type=int, metavar="N", help="counted from 0")
    add("--head", type=head, metavar="N", help="counted from 0, or mean for the layer's mean")
    add("--unit", choices=("words", "pieces"), help="the labels")
    add("--end", action="store_true", help="show the markers, a chat template and the sink")
    add("--glosses", action="store_true", help="romanise Hindi, and gloss an example")
    add("--caption", metavar="TEXT", default="", help="a line above the figure")

    add = command(train).add_argument
    add("corpus", metavar="CORPUS", nargs="*", help="one or two files, a task or a download")
    add("--preset", metavar="NAME", help="see: nmt presets")
    add("--fine-tune", metavar="MODEL", default="", help="start from its tokens and weights")
    add("--out", metavar="DIR", help="a new folder; by default one in the user's data directory")
    add_corpus_options(add)
    add("--epochs", type=int, metavar="N", help="the total; with --resume, a new total")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="change one setting")
    add("--vectors", metavar="FILE", default="", help="GloVe or word2vec text to start from")
    add("--watch", metavar="TEXT", default="", help="the sentence whose heatmap is recorded")
    add("--resume", metavar="DIR", help="go on with this run")
    command(presets).add_argument("name", metavar="NAME", nargs="?")
    return main


def main(argv: Sequence[str] | None = None) -> int:
    commands = parser()
    arguments, rest = commands.parse_known_args(argv)
    if getattr(arguments, "text", "") is None and len(rest) == 1 and not rest[0].startswith("-"):
        arguments.text = rest.pop()  # argparse misses an optional positional after an option
    if rest and arguments.run is not app:
        commands.error(f"unrecognized arguments: {' '.join(rest)}")
    arguments.rest = rest
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    sys.stderr.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except (NazarError, OSError) as error:
        message = error.for_command() if isinstance(error, NazarError) else error
        print(f"nmt: {message}", file=sys.stderr)
        return 1
    return 0
