"""More pairs: everyday English from the chat corpora, translated by a shipped model."""

import lzma
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random

import regex

from nmt.corpora.split import fingerprint
from nmt.model import Model
from nmt.text.sentences import split_sentences
from recipes import corpora

FILE = "train-machine-translated"
SENTENCES, AT_ONCE = 100_000, 2000
SOURCES = ("dailydialog", "empathetic", "cornell", "selfdialogue")

_PLAIN = regex.compile(r"[A-Z][A-Za-z']*(,? [A-Za-z]+(['-][a-z]+)?){2,15}[.?!]")


def write_translations(teacher: Model, folder: Path) -> None:
    held_out = corpora.held_out(folder)
    texts = islice(_everyday(folder.with_name("chat"), held_out), SENTENCES)
    lines = []
    while batch := list(islice(texts, AT_ONCE)):
        for text, result in zip(batch, teacher.translate(batch, beam=1), strict=True):
            if result.finished and fingerprint(result.text) not in held_out:
                lines.append(f"{text}\t{result.text}\n")
    (folder / f"{FILE}.tsv.xz").write_bytes(lzma.compress("".join(lines).encode(), preset=1))


def _everyday(chat: Path, held_out: set[int]) -> Iterator[str]:
    """Different plain sentences of 3 to 16 words, the corpora nearest to daily life first."""
    seen = set(held_out)
    for name in SOURCES:
        turns = sorted(set(chain.from_iterable(corpora.read(chat, f"train-{name}"))))
        Random(0).shuffle(turns)
        for text in filter(_PLAIN.fullmatch, chain.from_iterable(map(split_sentences, turns))):
            if (key := fingerprint(text)) not in seen:
                seen.add(key)
                yield text
