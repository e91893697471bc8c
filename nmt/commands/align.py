"""The command that aligns the words of sentence pairs."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from nmt.commands.corpus_options import chosen_corpus, opened
from nmt.commands.lines import Output, each_line
from nmt.commands.use import load_model
from nmt.errors import NazarError

if TYPE_CHECKING:
    from nmt.corpora.readers import Corpus, OpenCorpus, Pair, Row
    from nmt.model import Model

_BATCH, _ENOUGH_TO_JUDGE = 500, 200
_NO_TAB = "There is no TAB between the source and the target."


def align(arguments: argparse.Namespace) -> None:
    """Print the i-j links between the words of each sentence pair."""
    first = Path(arguments.file[0])
    # A pipe cannot be read twice, so its format cannot be detected first.
    piped = first.exists() and not first.is_dir() and not (first.is_file() and first.stat().st_size)
    if len(arguments.file) == 1 and (arguments.file[0] == "-" or piped):
        if arguments.columns or arguments.header or arguments.sheet:
            raise NazarError("A stream is lines of source TAB target. Other forms need a file.")
        _align_stream(load_model(arguments.model), arguments.file[0], arguments.swap)
    else:
        reading = _reading(chosen_corpus(arguments.file, arguments))
        _align_file(load_model(arguments.model), reading)


def _align_stream(model: Model, path: str, swap: bool) -> None:
    from nmt.corpora.damage import check_undamaged
    from nmt.corpora.delimited import is_quoted, tab_rows
    from nmt.text.scripts import check_sides

    seen: list[Pair] = []

    def pair(line: str) -> Pair:
        if line.strip() and "\t" not in line:
            raise NazarError(_NO_TAB)
        (cells,) = tab_rows([line.replace("\r", " ") + "\t"], is_quoted(line))
        source, target = cells[:2]
        return (target, source) if swap else (source, target)

    def outputs(lines: Sequence[str]) -> list[Output]:
        pairs = list(map(pair, lines))
        start = [*seen, *filter(all, pairs)][:_ENOUGH_TO_JUDGE]
        check_undamaged(start, "The input")
        check_sides(start, model.info.languages)
        found = [Output(links) for links in _links(model, pairs)]
        seen[:] = start
        return found

    each_line(path, outputs)


def _reading(corpus: Corpus) -> OpenCorpus:
    """Open a corpus. If the columns of a TAB-separated file are unclear, use the first two."""
    from msgspec.structs import replace

    from nmt.corpora.columns import UnclearColumnsError
    from nmt.corpora.formats import read_table

    try:
        return opened(corpus)
    except UnclearColumnsError:
        if read_table(corpus.paths, sheet=corpus.sheet).separator != "\t":
            raise
        return opened(replace(corpus, columns=("1", "2")))


def _align_file(model: Model, reading: OpenCorpus) -> None:
    """Print one line for each row of the file, so that the two can be laid side by side."""
    from nmt.text.scripts import check_sides

    check_sides(reading.pairs(), model.info.languages)
    rows = enumerate(reading.rows(), 1)

    def emit(batch: list[tuple[int, Row]]) -> None:
        try:
            pairs = [_pair(row, reading.table.separator) for _, row in batch]
            print(*_links(model, pairs), sep="\n")
        except NazarError as error:
            if len(batch) == 1:
                raise NazarError(f"Line {batch[0][0]}: {error}") from error
            emit(batch[: len(batch) // 2])
            emit(batch[len(batch) // 2 :])

    while batch := list(islice(rows, _BATCH)):
        emit(batch)


def _pair(row: Row, separator: str) -> Pair:
    from nmt.corpora.readers import HEADER, ONE_SIDE, SPILT

    if row.fault in ("", "empty", HEADER) or (row.fault, separator) == (SPILT, "\t"):
        return row.source, row.target
    if (row.fault, separator) == (ONE_SIDE, "\t"):
        raise NazarError(_NO_TAB)
    raise NazarError(f"It gives no pair: {row.fault}.")


def _links(model: Model, pairs: Sequence[Pair]) -> Iterator[str]:
    from nmt.results.alignment import links, pharaoh

    return (pharaoh(links(result)) for result in model.score_pairs(pairs))
