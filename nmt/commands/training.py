"""Commands that train a model."""

from __future__ import annotations

import argparse
import json
import math
import signal
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Never

from nmt.commands.corpus_options import chosen_corpus, opened
from nmt.errors import NazarError
from nmt.isolation import isolate

if TYPE_CHECKING:
    from nmt.store.presets import Preset
    from nmt.store.runs import Run, Status


def presets(arguments: argparse.Namespace) -> None:
    """List the presets, or one preset's settings."""
    from nmt.store.presets import PRESETS

    if arguments.name is None:
        print(*PRESETS, sep="\n")
        return
    for name, value in _preset(arguments.name).flattened().items():
        print(f"{name}={value if isinstance(value, str) else json.dumps(value)}")


def train(arguments: argparse.Namespace) -> None:
    """Train a model, or resume a run. Ctrl-C stops it and keeps the work."""
    from nmt.store.runs import INPUTS_FILE, open_run

    isolate(training=True)
    if arguments.resume:
        fixed = (
            "corpus",
            "preset",
            "fine_tune",
            "out",
            "swap",
            "columns",
            "header",
            "sheet",
            "set",
            "vectors",
            "watch",
        )
        if any(getattr(arguments, name) for name in fixed):
            raise NazarError("A run keeps its corpus and settings: --resume takes only --epochs.")
        _follow(open_run(arguments.resume), arguments.epochs)
        return
    existed = bool(arguments.out) and Path(arguments.out).expanduser().exists()
    run = _new_run(arguments)
    try:
        _follow(run, None)
    except NazarError:
        # Nothing was trained, so the run's name is freed again.
        if (run.path / INPUTS_FILE).is_file():
            run.delete(keep_folder=existed)
        raise


def _preset(name: str) -> Preset:
    from nmt.store.presets import PRESETS

    if name not in PRESETS:
        raise NazarError(f"There is no preset '{name}'. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[name]


def _new_run(arguments: argparse.Namespace) -> Run:
    from tqdm import tqdm

    from nmt.corpora.downloads import DOWNLOADS, download
    from nmt.store.catalogue import find
    from nmt.store.presets import FINE_TUNING, fine_tuning
    from nmt.store.runs import run_path
    from nmt.training.order import Inputs, create_run

    if not (arguments.corpus and (arguments.preset or arguments.fine_tune)):
        raise NazarError("Give a CORPUS with --preset, --fine-tune or both; or give --resume.")
    name = arguments.preset or FINE_TUNING
    preset = _preset(name) if arguments.preset else fine_tuning(find(arguments.fine_tune).settings)
    changes = {key: value for key, _, value in (text.partition("=") for text in arguments.set)}
    if arguments.epochs is not None:
        changes["training.epochs"] = arguments.epochs
    preset = preset.changed(changes)

    paths = tuple(arguments.corpus)
    if len(paths) == 1 and paths[0] in DOWNLOADS:
        with tqdm(desc="Downloading", unit="B", unit_scale=True, delay=0.5) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total or None
                bar.update(done - bar.n)

            paths = (str(download(paths[0], progress)),)
    corpus = chosen_corpus(paths, arguments)
    opened(corpus)
    inputs = Inputs(corpus, arguments.fine_tune, arguments.vectors)
    out = Path(arguments.out or run_path(f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"))
    return create_run(out, inputs, name, preset, arguments.watch)


def _follow(run: Run, epochs: int | None) -> None:
    """Train with a progress bar on standard error, and print the result."""
    from tqdm import tqdm

    from nmt.corpora.survey import describe_dropped
    from nmt.training import job

    stop = threading.Event()

    def interrupted(number: int, frame: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C ends the process at once.

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupted)
    bars: list[tqdm[Never]] = []
    said: set[str] = set()

    def show(status: Status) -> None:
        if status.state == "training":
            if not bars:
                recipe = run.recipe()
                summary = f"{recipe.pairs:,} pairs on the {status.message}."
                print(summary, describe_dropped(recipe.dropped), file=sys.stderr)
                pause = 0.5 if sys.stderr.isatty() else 30
                bars.append(
                    tqdm(total=status.steps, initial=status.step, unit="step", mininterval=pause)
                )
            bars[0].set_postfix_str(_scores(run), refresh=False)
            bars[0].update(status.step - bars[0].n)
        elif status.state == "waiting" and status.message not in said:
            said.add(status.message)
            print(status.message, file=sys.stderr)
        elif bars:
            bars[0].update(status.step - bars[0].n)
            bars[0].close()

    status = job.train(run, epochs, show, stop)
    print(status.message, _scores(run))
    print(run.path)
    if stop.is_set():
        raise KeyboardInterrupt


def _scores(run: Run) -> str:
    kept = [point for point in run.history() if point.kept]
    if not kept:
        return ""
    best, unigram = kept[-1], math.exp(run.recipe().unigram_loss or 0)
    return (
        f"Validation perplexity {math.exp(min(best.loss, 99)):.1f} (unigram {unigram:.1f}), "
        f"BLEU {best.bleu:.1f}, chrF {best.chrf:.1f}, exact {best.exact:.0%}"
    )
