"""The command that scores a model."""

from __future__ import annotations

import argparse
import json
import unicodedata
from collections import Counter
from typing import TYPE_CHECKING

from nmt.commands.corpus_options import chosen_corpus, opened
from nmt.commands.use import load_model
from nmt.errors import NazarError

if TYPE_CHECKING:
    from nmt.corpora.readers import Pair
    from nmt.model import Model

# A token covers at least one byte, so a sentence of up to this many bytes fits any model.
_SURELY_SHORT = 128


def evaluate(arguments: argparse.Namespace) -> None:
    """Score a model on a file of pairs: BLEU, chrF, perplexity, and chrF by sentence length."""
    from sys import stderr

    from msgspec.structs import replace
    from tqdm import tqdm

    from nmt.corpora.survey import describe_dropped
    from nmt.store.catalogue import catalogue, find
    from nmt.store.folder import SETTINGS_FILE

    folder = find(arguments.model) if arguments.save else None
    if folder and folder.name in catalogue():
        raise NazarError("A shipped model keeps its own scores. Copy its folder to save others.")
    dropped: Counter[str] = Counter()
    pairs = list(opened(chosen_corpus(arguments.file, arguments)).pairs(dropped))
    model = load_model(arguments.model)
    refused = set(_too_long(model, [pair for pair in pairs if _may_be_too_long(pair)]))
    dropped.update("too long for this model" for pair in pairs if pair in refused)
    pairs = [pair for pair in pairs if pair not in refused]
    if dropped:
        print(describe_dropped(dropped), file=stderr)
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


def _may_be_too_long(pair: Pair) -> bool:
    return any(len(unicodedata.normalize("NFKC", side).encode()) > _SURELY_SHORT for side in pair)


def _too_long(model: Model, pairs: list[Pair]) -> list[Pair]:
    """Return the pairs that the model refuses as too long.

    Only it knows its tokens and its limit, so it scores up to 500 pairs at a time, and a batch that
    fails is halved.
    """
    if len(pairs) <= 500:
        try:
            model.score_pairs(pairs)
        except NazarError:
            if len(pairs) <= 1:
                return pairs
        else:
            return []
    half = len(pairs) // 2
    return _too_long(model, pairs[:half]) + _too_long(model, pairs[half:])
