"""Measures a run's weights on its validation set."""

from functools import partial

import numpy as np
import sacrebleu
from msgspec.structs import replace

from nmt.loading import own_model
from nmt.networks.backend import ON_JAX, Compiled, Tensors, ops
from nmt.networks.base import Network
from nmt.networks.build import build_network
from nmt.results.result import Result
from nmt.store.runs import VALIDATION_FILE, Point, Run
from nmt.store.weights import Weights
from nmt.text.tokens import PAD
from nmt.training.batches import Batch, EncodedCorpus, encode
from nmt.training.learner import teacher_forced

MOST_FOR_LOSS, MOST_DECODED = 1000, 200
MOST_ROWS = 64


class Evaluator:
    """Evaluates in float32, so that it measures exactly the model that a user would load."""

    def __init__(self, run: Run) -> None:
        recipe, self.settings = run.recipe(), run.settings
        self.sides = run.source, run.target
        self.network = network = build_network(self.settings.network, *map(len, self.sides))
        self.watched = recipe.watched
        self.head = self.settings.default_head
        pairs = list(run.pairs(VALIDATION_FILE))
        pairs = pairs[:: (len(pairs) - 1) // MOST_FOR_LOSS + 1]
        columns, training = encode(pairs, run.source, run.target), recipe.preset.training
        longest = max(int(column.lengths().max()) for column in columns.values())
        rows = training.batch // (longest if training.batch_unit == "tokens" else 1)
        batching = replace(training, batch=min(max(rows, 1), MOST_ROWS), batch_unit="sentences")
        examples = EncodedCorpus(columns, batching)
        batches = [examples.batch(indices) for indices in examples.plan(0)]
        self._batches = _one_shape(batches) if ON_JAX else batches
        self._totals = Compiled(partial(_totals, network), network)
        decoded = pairs[:: (len(pairs) - 1) // MOST_DECODED + 1]
        self._sources = [source for source, _ in decoded]
        self._references = [run.target.normaliser(target) for _, target in decoded]
        self._bleu = sacrebleu.BLEU(references=[self._references], force=True, effective_order=True)
        self._chrf = sacrebleu.CHRF(references=[self._references])

    def measure(
        self, weights: Weights, step: int, epoch: float, seconds: float, train_loss: float | None
    ) -> Point | None:
        """Evaluate `weights`. Return None if the loss is not finite."""
        self.network.import_weights(weights)
        loss, correct, tokens = np.sum(
            [self._totals(batch)["totals"] for batch in self._batches], 0
        )
        if not np.isfinite(loss):
            return None
        model = own_model(self.settings, *self.sides, weights)
        watched, *results = model.translate([self.watched, *self._sources], beam=1)
        outputs = [result.text for result in results]
        attention = None
        if watched.attention is not None:
            self.head = self.head if self.settings.guided_heads else _most_readable(results)
            attention = watched.attention[self.head].astype(float).round(3).tolist()
        return Point(
            step,
            round(epoch, 3),
            round(seconds, 1),
            train_loss,
            loss=float(loss / tokens),
            accuracy=float(correct / tokens),
            exact=float(np.mean([a == b for a, b in zip(outputs, self._references, strict=True)])),
            bleu=self._bleu.corpus_score(outputs, None).score,
            chrf=self._chrf.corpus_score(outputs, None).score,
            output=watched.target.ids,
            attention=attention,
        )


def _one_shape(batches: list[Batch]) -> list[Batch]:
    """Pad all batches to one shape. JAX compiles each shape, which costs far more than padding."""
    shape = np.max([table.shape for batch in batches for table in batch.values()], 0)
    return [
        {name: np.pad(t, [(0, more) for more in shape - t.shape]) for name, t in batch.items()}
        for batch in batches
    ]


def _totals(network: Network, batch: Tensors) -> Tensors:
    scores, _ = teacher_forced(network, batch)
    target = ops.reshape(batch["target"], (-1,))
    correct = ops.cast(ops.equal(ops.cast(ops.argmax(scores, -1), "int32"), target), "float32")
    is_token = ops.cast(ops.not_equal(target, PAD), "float32")
    loss = ops.sparse_categorical_crossentropy(target, scores, from_logits=True)
    return {"totals": ops.sum(ops.stack([loss * is_token, correct * is_token, is_token]), 1)}


def _most_readable(results: list[Result]) -> tuple[int, int]:
    """Return the head that best covers the source.

    A head's coverage of a token is the most attention that it gives that token at any step. The end
    marker is left out.
    """
    maps = [r.attention[..., :-1] for r in results if r.attention is not None]
    coverage = np.mean([attention.max(2).mean(-1) for attention in maps], 0)
    layer, head = np.unravel_index(coverage.argmax(), coverage.shape)
    return int(layer), int(head)
