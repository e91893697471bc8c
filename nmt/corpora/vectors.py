"""Reads pretrained word vectors in GloVe's or word2vec's text format."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nmt.corpora.files import text_files
from nmt.errors import NazarError
from nmt.text.tokenizers import Tokenizer


def vector_width(path: str) -> int:
    return len(next(_entries(path))[1])


def read_vectors(path: str, tokenizer: Tokenizer) -> NDArray[np.float32]:
    """Return a table [V, width], with zeros for the tokens that the file lacks. Case is ignored."""
    ids: dict[str, list[int]] = {}
    for id_, spelling in enumerate(tokenizer.spellings):
        ids.setdefault(spelling.decode(errors="ignore").strip().lower(), []).append(id_)
    table = np.zeros((len(tokenizer), vector_width(path)), np.float32)
    for word, numbers in _entries(path):
        if found := ids.pop(word.lower(), None):
            try:
                table[found] = np.asarray_chkfinite(numbers, np.float32)
            except ValueError as error:
                raise NazarError(f"The vector of '{word}' is not all numbers.") from error
    if not table.any():
        raise NazarError("No word of the corpus is among the pretrained vectors.")
    return table


def _entries(path: str) -> Iterator[tuple[str, list[str]]]:
    files = text_files([path])
    if len(files) != 1:
        raise NazarError(f"Give one file of vectors; this has {len(files)}.")
    width = 0
    for number, line in enumerate(files[0].lines(), 1):
        fields = line.replace("\t", " ").strip(" \n").split(" ")
        if not line.strip() or (not width and len(fields) == 2 and "".join(fields).isdigit()):
            continue  # The first line of word2vec's format gives the number of words and the width.
        width = width or len(fields) - 1
        if width < 2 or len(fields) <= width or not fields[-1][-1].isdigit():
            raise NazarError(f"Line {number} of {files[0].name} is not a word and its vector.")
        yield " ".join(fields[:-width]), fields[-width:]
    if not width:
        raise NazarError(f"{files[0].name} holds no vectors.")
