"""The command that scores a model."""

import argparse
import json

from nmt.commands.use import load_model
from nmt.errors import NazarError


def evaluate(arguments: argparse.Namespace) -> None:
    """Score a model on a file of pairs: BLEU, chrF, perplexity, and chrF by sentence length."""
    from collections import Counter
    from sys import stderr

    from msgspec.structs import replace
    from tqdm import tqdm

    from nmt.corpora.readers import Corpus
    from nmt.corpora.survey import describe_dropped
    from nmt.store.catalogue import catalogue, find
    from nmt.store.folder import SETTINGS_FILE

    folder = find(arguments.model) if arguments.save else None
    if folder and folder.name in catalogue():
        raise NazarError("A shipped model keeps its own scores. Copy its folder to save others.")
    dropped: Counter[str] = Counter()
    pairs = list(Corpus.of(arguments.file, arguments.swap, arguments.columns).pairs(dropped))
    if dropped:
        print(describe_dropped(dropped), file=stderr)
    model = load_model(arguments.model)
    report = model.evaluate(tqdm(pairs, unit="pair", disable=None, leave=False), arguments.beam)
    if arguments.json:
        print(json.dumps(report.scores | {"lengths": [bin_._asdict() for bin_ in report.lengths]}))
    else:
        print(*(f"{name:<11} {value:g}" for name, value in report.scores.items()), sep="\n")
        for shortest, longest, count, score in report.lengths:
            words = f"{shortest} to {longest}" if shortest < longest else longest
            print(f"chrf {score:4.1f} on {count:,} sentences of {words} words")
    if folder:
        settings, name = folder.settings, arguments.save
        scores, lengths = {name: report.scores}, {name: report.lengths}
        saved = replace(
            settings, scores=settings.scores | scores, lengths=settings.lengths | lengths
        )
        folder.write_json(SETTINGS_FILE, saved)
