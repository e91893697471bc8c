"""Data augmentation: a pair's tokens differ a little each time that it is trained on."""

import numpy as np
from numpy.typing import NDArray

from nmt.text.carried import KINDS
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import PAD
from nmt.training.batches import Batch


class Variation:
    """Varies a batch in two ways.

    The stand-in tokens for copied items are shuffled, so that the tenth is learnt as well as the
    first. And each source subword is split in two with the probability `splitting`, as the subwords
    of a rare word would be.
    """

    def __init__(self, source: Tokenizer, target: Tokenizer, splitting: float) -> None:
        self._splitting = splitting
        self._halves = _halves(source) if splitting else None
        sides = {"source": source, "target": target}
        self._stand_ins = {
            name: (len(side), np.array([side.stand_ins(marks) for marks in KINDS]))
            for name, side in sides.items()
            if source.normaliser.carry != "nothing"
        }

    def __call__(self, batch: Batch, rng: np.random.Generator, max_length: int) -> Batch:
        """Return the varied batch. No source grows beyond `max_length` tokens."""
        order = rng.permutation(len(KINDS[0]))
        for name, (size, ids) in self._stand_ins.items():
            swapped = np.arange(size, dtype=np.int32)
            swapped[ids] = ids[:, order]
            batch = batch | {name: swapped[batch[name]]}
        if self._halves is None:
            return batch

        source = batch["source"]
        is_token = source != PAD
        first, second = self._halves[:, source]
        split = (second != PAD) & (rng.random(source.shape) < self._splitting)
        split &= split.cumsum(1) <= max_length - is_token.sum(1, keepdims=True)
        places = np.arange(source.shape[1]) + split.cumsum(1) - split
        width = max(source.shape[1], (is_token.sum(1) + split.sum(1)).max())

        def spread(own: NDArray[np.int32], added: NDArray[np.int32]) -> NDArray[np.int32]:
            table = np.zeros((len(source), width), np.int32)
            table[is_token.nonzero()[0], places[is_token]] = own[is_token]
            table[split.nonzero()[0], places[split] + 1] = added[split]
            return table

        changed = {"source": spread(np.where(split, first, source), second)}
        if "source_words" in batch:
            changed["source_words"] = spread(batch["source_words"], batch["source_words"])
        return batch | changed


def _halves(side: Tokenizer) -> NDArray[np.int32]:
    """Return [2, V]: for each token, the two most common tokens that spell it, or else PAD.

    Common tokens have low ids, so the pair with the lowest sum is chosen.
    """
    texts = [each.decode(errors="ignore") for each in side.spellings]
    ids = {text: id_ for id_, text in enumerate(texts) if text.strip()}

    def best(text: str) -> tuple[int, int]:
        cuts = ((text[:cut], text[cut:]) for cut in range(1, len(text)))
        found = [(ids[a], ids[b]) for a, b in cuts if a in ids and b in ids]
        return min(found, key=sum, default=(PAD, PAD))

    return np.array(list(map(best, texts)), np.int32).T
