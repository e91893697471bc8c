"""Word links from eflomal, for the guided-alignment loss (Chen et al. 2016)."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import regex

from nmt.errors import NazarError
from nmt.store.runs import LINKS_FILE, TRAIN_FILE, Run
from nmt.text.normalise import Normaliser
from nmt.text.tokens import Tokenized

_FOLD = Normaliser(fold=True, lowercase=True)


def write_links(run: Run) -> None:
    """A line of `i-j` links between space-separated words for each training pair."""
    try:
        import eflomal
    except ImportError as error:
        raise NazarError(
            "Guided alignment needs eflomal. In Nazar's folder run: pip install '.[guidance]'"
        ) from error

    def side(column: int) -> Iterator[str]:
        return (" ".join(map(_stem, pair[column].split())) for pair in run.pairs(TRAIN_FILE))

    with tempfile.TemporaryDirectory() as scratch:
        links = Path(scratch, "links")
        eflomal.Aligner(n_samplers=1).align(side(0), side(1), links_filename_fwd=str(links))
        run.write(LINKS_FILE, links.read_bytes())


def word_labels(source: Tokenized, target: Tokenized, links: str) -> tuple[list[int], list[int]]:
    """For each source token its word's number from 1, and for each target token the linked one's.

    Punctuation, markers and unlinked words get 0, which is not guided.
    """
    linked = {int(j) + 1: int(i) + 1 for i, j in (link.split("-") for link in links.split())}
    return _word_numbers(source), [linked.get(number, 0) for number in _word_numbers(target)]


def _word_numbers(side: Tokenized) -> list[int]:
    return [
        side.text.count(" ", 0, start) + 1 if regex.search(r"\w", side.text[start:end]) else 0
        for _, start, end in side.tokens
    ]


def _stem(word: str) -> str:
    """Five letters, after any Arabic article: on a small corpus, stems align better than words."""
    return regex.sub(r"^(?:و?[بك]?ال|و?لل)(?=..)", "", regex.sub(r"\W", "", _FOLD(word)))[:5] or "."
