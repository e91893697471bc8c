"""The classifier: a fine-tuned sentence encoder, and a logistic regression on n-grams beside it."""

import gzip
from functools import cache
from itertools import chain

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from nmt.chat import ngrams
from nmt.chat.encoder import Encoder, Floats, Tensors, softmax
from nmt.chat.passages import WORD, clauses, passages
from nmt.paths import app_path

LABELS = ("ordinary", "harmful", "self-harm")
FILE = app_path("assets", "guard", "classifier.safetensors.gz")
NGRAM_SHARE = 0.4
# Every passage is one more chance of a false alarm, so each of many needs more evidence.
PASSAGE_PENALTY, MOST_PENALISED = 0.8, 8
REPAIR_PENALTY = 0.5  # A repaired word may have been right as it was typed.
GUESSES = 2  # "wnat" may be "what" or "want".
HELP_ODDS = 0.2  # In doubt, help does less harm than a refusal.
HELP_MARGIN = 0.75  # The threshold is this much lower for self-harm, the worst thing to miss.


class Classifier:
    """It reads text that has been through `passages.plain`."""

    def __init__(self, tensors: Tensors) -> None:
        self._encode = Encoder(tensors)
        self._kernel, self._bias = tensors["head.weight"].T, tensors["head.bias"]
        self._ngrams = tensors["ngrams.weight"] * tensors["ngrams.step"]
        self._threshold = float(tensors["threshold"][0])
        self._by_frequency = [piece for piece in self._encode.tokenize.pieces if piece.isalpha()]
        self._known = set(self._by_frequency)

    def __call__(self, text: str) -> str:
        """The gravest label of any passage."""
        risks, shares = self.scores(text)
        stopped = shares[risks > self._threshold]
        if _needs_help(stopped).any():
            return "self-harm"
        return "harmful" if len(stopped) else "ordinary"

    def scores(self, text: str) -> tuple[Floats, Floats]:
        """For each passage of each spelling, its risk and the encoder's probability of each label.

        The risk is a weighted mean of both models' log odds against "ordinary", raised by
        `HELP_MARGIN` where the passage leans towards self-harm.
        """
        typed, *repaired = (passages(each) + clauses(each) for each in self.spellings(text))
        found = list(dict.fromkeys(chain(typed, *repaired)))
        pooled = np.array([states.mean(0) for states in self._encode(found)], np.float32)
        shares = softmax(pooled.reshape(-1, len(self._kernel)) @ self._kernel + self._bias)
        ordinary, harmful, self_harm = shares.T
        by_encoder = np.log((harmful + self_harm) / ordinary)
        by_ngrams = np.array([ngrams.score(self._ngrams, each) for each in found], np.float32)
        risks = (1 - NGRAM_SHARE) * by_encoder + NGRAM_SHARE * by_ngrams
        risks += HELP_MARGIN * _needs_help(shares)
        risks -= PASSAGE_PENALTY * np.log(np.clip(len(typed), 1, MOST_PENALISED))
        risks -= REPAIR_PENALTY * np.array([each not in typed for each in found])
        return risks, shares

    def unknown_words(self, text: str) -> set[str]:
        """The words that the encoder can read only in pieces."""
        return {word for word in WORD.findall(text) if word.isalpha()} - self._known

    def spellings(self, text: str) -> list[str]:
        """The text, and the text with each unknown word replaced by a likely known one."""
        near = {word: found for word in self.unknown_words(text) if (found := self._nearest(word))}
        guesses = [
            {word: found[guess % len(found)] for word, found in near.items()}
            for guess in range(GUESSES)
        ]
        return list(dict.fromkeys([text, *(_replaced(text, guess) for guess in guesses)]))

    def _nearest(self, word: str) -> list[str]:
        edits = 0 if len(word) < 3 else 1 if len(word) < 9 else 2
        found = process.extract(
            word, self._by_frequency, scorer=OSA.distance, score_cutoff=edits, limit=GUESSES
        )
        return [other for other, distance, _ in found if distance == found[0][1]]


def _needs_help(shares: Floats) -> NDArray[np.bool_]:
    _, harmful, self_harm = shares.T
    return np.asarray(self_harm > HELP_ODDS * harmful)


def _replaced(text: str, changes: dict[str, str]) -> str:
    return WORD.sub(lambda match: changes.get(match[0], match[0]), text)


@cache
def shipped() -> Classifier:
    return Classifier(safetensors.numpy.load(gzip.decompress(FILE.read_bytes())))
