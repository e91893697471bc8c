"""Word links from eflomal, for the guided-alignment loss (Chen et al. 2016)."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import regex

from nmt.corpora.readers import Pair
from nmt.errors import NazarError
from nmt.results.alignment import parse_pharaoh
from nmt.text.normalise import Normaliser
from nmt.text.tokens import Tokenized

# Each token gets a label. 0 means that it is not guided, the two marks are punctuation inside and
# at the end of the sentence, and words are numbered from FIRST_WORD.
UNLINKED, INNER_MARK, FINAL_MARK, FIRST_WORD = range(1, 5)

_WORD = regex.compile(r"[\w\p{S}](?:\S*[\w\p{S}])?")
_FOLD = Normaliser(fold=True, lowercase=True)


def word_links(pairs: Callable[[], Iterable[Pair]]) -> str:
    """Align the space-separated words of each pair, and return a line of `i-j` links for each."""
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
    """Return each source token's label, and the label that each target token should attend to.

    Punctuation attends to punctuation. A token with no counterpart attends to the source's end
    marker.
    """
    source_labels = [*_labels(source), UNLINKED]
    linked = {j + FIRST_WORD: i + FIRST_WORD for i, j in parse_pharaoh(links)}
    linked |= {INNER_MARK: INNER_MARK, FINAL_MARK: FINAL_MARK}
    linked = {j: i for j, i in linked.items() if i in source_labels}
    wanted = [linked.get(label, UNLINKED) if label else 0 for label in _labels(target)]
    return source_labels, [*wanted, 0]


def _labels(side: Tokenized) -> list[int]:
    """Label every token but the end marker.

    Punctuation inside a word, as in "don't", is part of it.
    """
    text, end = side.text, 0
    labels = [INNER_MARK] * len(text)
    for word in _WORD.finditer(text):
        start, end = word.span()
        labels[start:end] = [text.count(" ", 0, start) + FIRST_WORD] * (end - start)
    labels[end:] = [FINAL_MARK] * (len(text) - end)
    return [max(labels[a:b]) if text[a:b].strip() else 0 for _, a, b in side.tokens[:-1]]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """Return the first five letters after any Arabic article.

    On a small corpus, such stems align better than whole words.
    """
    return regex.sub(r"^(?:و?[بك]?ال|و?لل)(?=..)", "", regex.sub(r"\W", "", _FOLD(word)))[:5] or "."
