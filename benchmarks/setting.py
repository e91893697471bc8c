"""What the parts of a benchmark run share."""

import os
import random
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from nmt.corpora.readers import Corpus
from nmt.store.catalogue import find
from nmt.text.scripts import direction

MODEL = "ar-en/transformer"


@dataclass
class Setting:
    """A run's inputs.

    `corpus` is Tatoeba's English–Arabic, and `peers` has the peers' environments.
    """

    corpus: Path
    peers: Path
    scratch: Path

    def python(self, environment: str) -> str:
        return str(self.peers / environment / ("Scripts" if os.name == "nt" else "bin") / "python")

    def sentences(self, side: int = 1) -> list[str]:
        """Return distinct single sentences, in a fixed random order. Side 1 is the Arabic."""
        texts = (pair[side] for pair in Corpus((str(self.corpus),)).pairs())
        found = [t for t in dict.fromkeys(texts) if not set(t[:-1]) & set(".!?؟۔")]
        found = [text for text in found if (direction(text) == "rtl") == bool(side)]
        random.Random(0).shuffle(found)
        return found

    def of_words(self, count: int, many: int) -> list[str]:
        """Return `many` Arabic texts of exactly `count` words, cut from the running corpus."""
        words = [word.strip(".!?؟") for text in self.sentences() for word in text.split()]
        words = [word for word in words if word.isalpha()]
        return [" ".join(words[i * count : (i + 1) * count]) for i in range(many)]

    @cached_property
    def handed(self) -> Path:
        """The folder for `benchmarks.peers`, with sentences of about 16 tokens and 2,000 mixed."""
        model, folder = find(MODEL), self.scratch / "handed"
        shutil.copytree(model.path, folder)
        np.savez(folder / "weights.npz", allow_pickle=False, **model.weights())
        # The peers cannot carry items, so sentences that have any are left out.
        plain = (text for text in self.sentences() if not model.source.encode(text).carried)
        texts = list(map(model.source.normaliser, plain))
        single = [text for text in texts[2000:] if 14 <= len(model.source.ids(text)) <= 18]
        for name, lines in {"single": single[:150], "many": texts[:2000]}.items():
            (folder / f"{name}.txt").write_text("\n".join(lines) + "\n", "utf-8")
        return folder


def show(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)
