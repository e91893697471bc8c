"""The options for reading a corpus, which the commands share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nmt.corpora.readers import Corpus, OpenCorpus


def add_corpus_options(add: Callable[..., object]) -> None:
    add("--swap", action="store_true", help="exchange the source and the target")
    add("--columns", metavar="A,B", default="", help="the two columns, by name or number from 1")
    add("--header", type=int, metavar="N", help="the row that names the columns; 0 if none does")
    add("--sheet", metavar="NAME", default="", help="the sheet of a workbook that has several")


def chosen_corpus(paths: Sequence[str], arguments: argparse.Namespace) -> Corpus:
    from nmt.corpora.readers import Corpus

    return Corpus.of(paths, arguments.swap, arguments.columns, arguments.header, arguments.sheet)


def opened(corpus: Corpus) -> OpenCorpus:
    """Open a corpus, and print what was inferred about it to standard error."""
    reading = corpus.open()
    if notes := reading.notes():
        print(*notes, file=sys.stderr)
    return reading
