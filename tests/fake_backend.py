"""A back end with no network, whose probabilities are a fixed function of the tokens so far.

It reads and writes the words a, b and c. Reading "wait" blocks until the file at its address
exists, and reading "die" ends its process unless that file exists, which it then makes.
"""

import os
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from nmt.backends.base import Backend, OutputBounds
from nmt.model import Model
from nmt.results.model_info import Ability, ModelInfo
from nmt.text.pieces import spelled
from nmt.text.tokens import Role, Token, Tokenized

WORDS = ["a", "b", "c", ""]
END, START = 3, 4


def distribution(source, written, size, salt=0):
    rng = np.random.default_rng([salt, len(source), *source, *written])
    return rng.dirichlet(np.ones(size)).astype(np.float32)


class FakeSession:
    def __init__(self, sources):
        self.first_tokens, self.encoded = [START] * len(sources), [{} for _ in sources]
        self._rows = [(tuple(source), ()) for source in sources]

    def step(self, parents, tokens, override=None):
        rows = (self._rows[parent] for parent in parents)
        self._rows = [(s, (*read, token)) for (s, read), token in zip(rows, tokens, strict=True)]
        self._override = override
        return list(range(len(parents)))

    def probabilities(self):
        return np.array([distribution(source, read[1:], 4) for source, read in self._rows])

    def captured(self):
        probabilities = self.probabilities()[:, None]
        cross = np.array([distribution(s, read[1:], len(s), salt=1) for s, read in self._rows])
        if self._override is not None:
            cross = self._override + (1 - self._override.sum()) * cross
        return {
            "top_ids": np.argsort(-probabilities),
            "top": -np.sort(-probabilities),
            "cross": cross[:, None, None, None],
        }


class FakeBackend(Backend):
    end_ids, batch_tokens = frozenset({END}), 64

    def __init__(self, address="fake"):
        abilities = frozenset({Ability.WRITE, Ability.EDIT_ATTENTION})
        self.info = ModelInfo("fake", address, "fake", "text", 0, (1, 1), abilities)
        self.spellings = [f" {word}".rstrip().encode() for word in WORDS]

    def tokenize(self, text):
        signal = Path(self.info.address)
        if text == "wait":
            signal.with_suffix(".waiting").touch()
            while not signal.exists():
                time.sleep(0.01)
        if text == "die" and not signal.exists():
            signal.touch()
            os._exit(1)
        return self.tokenize_output(text, None)

    def tokenize_output(self, text, source):
        return self.detokenize([*self.ids_after([], text, source), END], source)

    def ids_after(self, written, text, source):
        return [WORDS.index(word) if word in WORDS else 0 for word in text.split()]

    def detokenize(self, ids, source):
        text, spans = spelled([self.spellings[id_] for id_ in ids])
        tokens = tuple(Token(id_, *span) for id_, span in zip(ids, spans, strict=True))
        return Tokenized(text, tokens, tuple(Role.END if i == END else Role.TEXT for i in ids))

    def bounds(self, source):
        return OutputBounds((), 4, 20)

    def start(self, sources):
        return nullcontext(FakeSession(sources))

    def pieces(self, source):
        return WORDS


def load(address):
    return Model(FakeBackend(address))
