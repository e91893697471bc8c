"""Stores a corpus as token ids, and cuts it into the batches of each epoch."""

import math
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nmt.corpora.readers import Pair
from nmt.store.presets import TrainingSettings
from nmt.text.tokenizers import Tokenizer, encode_pair, pair_ids
from nmt.text.tokens import END
from nmt.training.guidance import word_labels

Batch = dict[str, NDArray[Any]]
Vary = Callable[[Batch, np.random.Generator, int], Batch]

# Pairs are grouped by these lengths. Where each shape has to be compiled, a batch is also padded up
# to one of them.
BUCKETS = np.array([8, 12, 18, 28, 42, 64, 96, 144, 224, 336, 512])


class Rows:
    """Rows of integers of different lengths, packed at two or four bytes for each integer."""

    def __init__(self, largest: int) -> None:
        self._values = array("H" if largest < 1 << 16 else "I")
        self._ends = array("q", [0])

    def append(self, row: list[int]) -> None:
        self._values.extend(row)
        self._ends.append(len(self._values))

    def lengths(self) -> NDArray[np.int16]:
        return np.diff(self._ends).astype(np.int16)

    def counts(self, size: int) -> NDArray[np.intp]:
        """Return how often each integer below `size` occurs."""
        return np.bincount(self._values, minlength=size)

    def table(self, indices: NDArray[Any], rows: int, length: int) -> NDArray[np.int32]:
        ends = np.asarray(self._ends)
        places = ends[indices, None] + np.arange(length)
        inside = places < ends[indices + 1, None]
        table = np.zeros((rows, length), np.int32)
        table[: len(indices)][inside] = np.asarray(self._values)[places[inside]]
        return table


def encode(
    pairs: Iterable[Pair], source: Tokenizer, target: Tokenizer, links: Iterable[str] | None = None
) -> dict[str, Rows]:
    """Return each side's token ids and, given word `links`, the labels that guide attention."""
    columns = {"source": Rows(len(source)), "target": Rows(len(target))}
    if links is not None:
        columns |= {"source_words": Rows(0), "target_words": Rows(0)}
    for pair, line in zip(pairs, links or repeat(""), strict=False):
        if links is None:
            rows = pair_ids(source, target, pair)
        else:
            first, second = encode_pair(source, target, pair)
            rows = [first.ids, second.ids, *word_labels(first, second, line)]
        for column, row in zip(columns.values(), rows, strict=True):
            column.append(row)
    return columns


class EncodedCorpus:
    """A corpus of token ids. With `fixed_shapes`, all batches of a bucket have the same shape."""

    def __init__(
        self, columns: dict[str, Rows], settings: TrainingSettings, fixed_shapes: bool = False
    ) -> None:
        self.columns, self.settings, self.fixed_shapes = columns, settings, fixed_shapes
        self.lengths = {side: self.columns[side].lengths() for side in ("source", "target")}
        self._buckets = np.searchsorted(BUCKETS, np.maximum(*self.lengths.values())).astype(np.int8)
        self.steps_per_epoch = len(self.plan(0))

    def plan(self, epoch: int) -> list[NDArray[np.intp]]:
        """Return an epoch's batches as indices of pairs. They depend only on the seed and epoch."""
        rng = np.random.default_rng([self.settings.seed, epoch])
        batches = []
        for bucket in np.unique(self._buckets):
            members = rng.permutation(np.flatnonzero(self._buckets == bucket))
            # Pairs of similar length share a batch, so that little of it is padding.
            members = members[np.lexsort([side[members] for side in self.lengths.values()])]
            batches += np.array_split(members, math.ceil(len(members) / self._rows(bucket)))
        return [batches[i] for i in rng.permutation(len(batches))]

    def batch(self, indices: NDArray[np.intp]) -> Batch:
        bucket = self._buckets[indices[0]]
        rows = self._rows(bucket) if self.fixed_shapes else len(indices)
        batch = {}
        for name, column in self.columns.items():
            longest = self.lengths[name.removesuffix("_words")][indices].max()
            batch[name] = column.table(
                indices, rows, BUCKETS[bucket] if self.fixed_shapes else longest
            )
        batch["source"][len(indices) :, 0] = END  # A filler row has no target, and so no loss.
        return batch

    def stream(self, step: int, vary: Vary = lambda batch, *_: batch) -> Iterator[Batch]:
        """Yield batches for ever, beginning with the one for `step`."""
        first, skip = divmod(step, self.steps_per_epoch)
        for epoch in count(first):
            start = skip if epoch == first else 0
            for place, indices in list(enumerate(self.plan(epoch)))[start:]:
                rng = np.random.default_rng([self.settings.seed, epoch, place + 1])
                yield vary(self.batch(indices), rng, BUCKETS[self._buckets[indices[0]]])

    def _rows(self, bucket: int) -> int:
        size = self.settings.batch
        if self.settings.batch_unit == "tokens":
            return max(1, size // int(BUCKETS[bucket]))
        return size
