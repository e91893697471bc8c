"""Word links from eflomal, for the guided-alignment loss (Chen et al. 2016)."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import regex

from nmt.corpora.readers import Pair
from nmt.errors import NazarError
from nmt.text.normalise import Normaliser
from nmt.text.tokens import Tokenized

UNLINKED = 1

_FOLD = Normaliser(fold=True, lowercase=True)


def word_links(pairs: Callable[[], Iterable[Pair]]) -> str:
    """A line of `i-j` links between space-separated words for each pair."""
    try:
        import eflomal
    except ImportError as error:
        raise NazarError(
            "Guided alignment needs eflomal. In Nazar's folder run: pip install '.[guidance]'"
        ) from error

    def side(column: int) -> Iterator[str]:
        return (" ".join(map(_stem, pair[column].split())) for pair in pairs())

    with tempfile.TemporaryDirectory() as scratch:
        links = Path(scratch, "links")
        eflomal.Aligner(n_samplers=1).align(side(0), side(1), links_filename_fwd=str(links))
        return links.read_text("ascii")


def word_labels(source: Tokenized, target: Tokenized, links: str) -> tuple[list[int], list[int]]:
    """For each source token its word's number from 2, and for each target token the linked one's.

    A word without a link and the source's end marker get UNLINKED. Punctuation gets 0: no guidance.
    """
    linked = {int(j) + 2: int(i) + 2 for i, j in (link.split("-") for link in links.split())}
    numbers = _word_numbers(target)
    return [*_word_numbers(source)[:-1], UNLINKED], [n and linked.get(n, UNLINKED) for n in numbers]


def _word_numbers(side: Tokenized) -> list[int]:
    return [
        side.text.count(" ", 0, start) + 2 if regex.search(r"\w", side.text[start:end]) else 0
        for _, start, end in side.tokens
    ]


def _stem(word: str) -> str:
    """Five letters, after any Arabic article: on a small corpus, stems align better than words."""
    return regex.sub(r"^(?:و?[بك]?ال|و?لل)(?=..)", "", regex.sub(r"\W", "", _FOLD(word)))[:5] or "."
