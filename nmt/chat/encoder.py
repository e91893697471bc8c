"""A fine-tuned and compressed copy of all-MiniLM-L6-v2, a BERT, run in NumPy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Tensors = Mapping[str, NDArray[Any]]

LAYERS = 6
HEADS = 12
MAX_TOKENS = 64
TOKENS_IN_A_BATCH = 512
TABLE = "embeddings.word_embeddings.weight"

_WORD_OR_MARK = regex.compile(r"[a-z0-9]+|\S")


class WordPiece:
    """BERT's tokenizer, for lower-case text. It takes the longest known piece first."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.pieces = pieces
        self._ids = {piece: index for index, piece in enumerate(pieces)}
        self._longest = max(map(len, pieces))

    def __call__(self, text: str) -> list[int]:
        ids = [id_ for word in _WORD_OR_MARK.findall(text) for id_ in self._split(word)]
        return [self._ids["[CLS]"], *ids[: MAX_TOKENS - 2], self._ids["[SEP]"]]

    def _split(self, word: str) -> list[int]:
        ids, start = [], 0
        while start < len(word):
            for end in range(min(len(word), start + self._longest), start, -1):
                piece = "##" * bool(start) + word[start:end]
                if piece in self._ids:
                    break
            else:
                return [self._ids["[UNK]"]]
            ids.append(self._ids[piece])
            start = end
        return ids


class Encoder:
    """A quantised matrix NAME holds integers, to be multiplied by NAME.rows and NAME.columns."""

    def __init__(self, tensors: Tensors) -> None:
        self.tokenize = WordPiece(tensors["pieces"].tobytes().decode().split("\n"))
        self._table = tensors[TABLE]  # It stays in int8, because a message reads only a few rows.
        self._weights: dict[str, Floats] = {}
        for name, value in tensors.items():
            if name != TABLE and name.startswith(("embeddings", "positions", "encoder")):
                weight = self._weights[name] = value.astype(np.float32)
                if value.dtype == np.int8:
                    weight *= tensors[f"{name}.rows"]
                    weight *= tensors[f"{name}.columns"]

    def __call__(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, a vector for each token. Texts of one length share a batch."""
        ids = [self.tokenize(text) for text in texts]
        states: dict[int, Floats] = {}
        for length in set(map(len, ids)):
            alike = [index for index, each in enumerate(ids) if len(each) == length]
            size = TOKENS_IN_A_BATCH // length
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                encoded = self._encode(np.array([ids[index] for index in batch]))
                states.update(zip(batch, encoded, strict=True))
        return [states[index] for index in range(len(texts))]

    def _encode(self, ids: NDArray[np.int64]) -> Floats:
        batch, length = ids.shape
        x = (
            self._table[ids] * self._weights[f"{TABLE}.rows"][ids]
            + self._weights["positions"][:length]
        )
        x = self._norm("embeddings", x.reshape(batch * length, -1))
        for index in range(LAYERS):
            layer = f"encoder.layer.{index}"
            attended = self._attend(f"{layer}.attention.self", x, batch)
            x = self._add_and_norm(f"{layer}.attention.output", x, attended)
            hidden = _gelu(self._dense(f"{layer}.intermediate.dense", x))
            x = self._add_and_norm(f"{layer}.output", x, hidden)
        return x.reshape(batch, length, -1)

    def _attend(self, name: str, x: Floats, batch: int) -> Floats:
        depth = x.shape[1] // HEADS
        query, key, value = (
            self._dense(f"{name}.{part}", x).reshape(batch, -1, HEADS, depth).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        weights = softmax(query @ key.swapaxes(2, 3) * depth**-0.5)
        return (weights @ value).swapaxes(1, 2).reshape(x.shape)

    def _add_and_norm(self, name: str, residual: Floats, x: Floats) -> Floats:
        return self._norm(name, residual + self._dense(f"{name}.dense", x))

    def _dense(self, name: str, x: Floats) -> Floats:
        return (self._weights[f"{name}.weight"] @ x.T).T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, x: Floats) -> Floats:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        centred = x - x.mean(-1, keepdims=True)
        normed: Floats = centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-12)
        return normed * scale + shift


def softmax(x: Floats) -> Floats:
    powers = np.exp(x - x.max(-1, keepdims=True))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares


def _gelu(x: Floats) -> Floats:
    """The usual approximation with tanh, since NumPy has no error function."""
    gate: Floats = np.tanh(x * (0.7978846 + 0.0356774 * x * x))
    return x * (gate + 1) * np.float32(0.5)
