"""A network with its loss and its optimiser, trained through `Model.fit`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nmt.errors import NazarError
from nmt.networks import backend
from nmt.networks.backend import Arrays, Tensor, Tensors, keras, ops
from nmt.networks.base import Network, logits, shift_right
from nmt.store.presets import TrainingSettings
from nmt.text.tokens import PAD
from nmt.training.batches import Batch
from nmt.training.guidance import UNLINKED


def teacher_forced(
    network: Network, batch: Tensors, training: bool = False
) -> tuple[Tensor, Tensors]:
    """Return the logits [B × T, V] for each target token given the true ones before it, and the
    attention maps.
    """
    features, maps = network(batch["source"], shift_right(batch["target"]), training=training)
    return logits(ops.reshape(features, (-1, features.shape[-1])), network.output_layer()), maps


class Schedule(keras.optimizers.schedules.LearningRateSchedule):
    """The learning rate: a linear warm-up, then a decay. Linear decay reaches 0 after `steps`."""

    def __init__(self, settings: TrainingSettings, steps: int) -> None:
        self.settings, self.steps = settings, steps

    def __call__(self, step: Tensor) -> Tensor:
        step = ops.cast(step, "float32")
        progress = (step + 1) / max(self.settings.warmup, 1)
        decays = {"inverse-sqrt": ops.rsqrt(progress), "linear": 1 - step / self.steps, "none": 1.0}
        after = decays[self.settings.decay]
        return self.settings.rate * ops.minimum(progress, after)


class Learner(keras.Model):
    def __init__(self, network: Network, settings: TrainingSettings, steps: int, xla: bool) -> None:
        super().__init__()
        self.network, self.settings = network, settings
        self.nll = keras.metrics.Mean(name="nll")
        self.built = True
        options = {
            "learning_rate": Schedule(settings, steps),
            "global_clipnorm": settings.clip or None,
            "weight_decay": settings.weight_decay or None,
        }
        if settings.optimizer == "adam":
            optimizer = keras.optimizers.Adam(beta_2=0.98, **options)
        else:
            optimizer = keras.optimizers.RMSprop(**options)
        optimizer.exclude_from_weight_decay([w for w in network.weights if len(w.shape) < 2])
        if network.compute_dtype == "float16":
            optimizer = keras.optimizers.LossScaleOptimizer(optimizer)
        self.compile(optimizer, jit_compile=xla)
        self.optimizer.build(self.trainable_variables)

    def call(self, batch: Tensors, training: bool = False) -> Tensors:
        if self.settings.consistency:
            batch = {name: ops.concatenate([rows, rows]) for name, rows in batch.items()}
        scores, maps = teacher_forced(self.network, batch, training)
        target = ops.reshape(batch["target"], (-1,))
        is_token = ops.cast(ops.not_equal(target, PAD), "float32")
        log_p = ops.log_softmax(scores)
        nll = -ops.squeeze(ops.take_along_axis(log_p, target[:, None], 1), 1)
        loss = nll
        if self.settings.smoothing:
            loss += self.settings.smoothing * (-ops.mean(log_p, -1) - nll)
        if self.settings.consistency:
            loss += self.settings.consistency * _consistency_loss(log_p)
        if self.settings.guidance:
            loss += self.settings.guidance * ops.reshape(
                _alignment_loss(maps["cross"], batch), (-1,)
            )
        tokens = ops.sum(is_token)
        return {
            "loss": ops.sum(loss * is_token) / tokens,
            "nll": ops.sum(nll * is_token) / tokens,
            "tokens": tokens,
        }

    def compute_loss(
        self, x: Any, y: Any, y_pred: Tensors, sample_weight: Any = None, training: bool = True
    ) -> Tensor:
        return y_pred["loss"]

    def compute_metrics(
        self, x: Any, y: Any, y_pred: Tensors, sample_weight: Any = None
    ) -> Tensors:
        self.nll.update_state(y_pred["nll"], y_pred["tokens"])
        return {"nll": self.nll.result()}

    def learn(self, batches: Iterator[Batch], go_on: Callable[[], bool]) -> float:
        """Train until `go_on`, which is called after each step, returns False.

        Return the mean loss per token over those steps.
        """

        def after_step(step: int, logs: object) -> None:
            self.stop_training = not go_on()

        callback = keras.callbacks.LambdaCallback(on_train_batch_end=after_step)
        names = ["source", "target"]
        if self.settings.guidance:
            names += ["source_words", "target_words"]
        log = self.fit(
            backend.dataset(batches, names), callbacks=[callback], verbose=0, shuffle=False
        )
        return float(log.history["nll"][0])

    def export_state(self) -> Arrays:
        """Return what the next step depends on: weights, optimiser and dropout's random state."""
        state = {f"network.{name}": value for name, value in self.network.export_weights().items()}
        return state | {
            name: np.array(variable.numpy()) for name, variable in self._other_variables().items()
        }

    def import_state(self, state: Arrays) -> None:
        weights = {
            n.removeprefix("network."): v for n, v in state.items() if n.startswith("network.")
        }
        self.network.import_weights(weights)
        for name, variable in self._other_variables().items():
            if name not in state or state[name].shape != tuple(variable.shape):
                raise NazarError(f"The checkpoint does not fit the run's settings, at {name}.")
            variable.assign(state[name])

    def _other_variables(self) -> dict[str, keras.Variable]:
        # The loss scale is left out, so that a run can be resumed at another precision.
        optimizer: Any = getattr(self.optimizer, "inner_optimizer", self.optimizer)
        groups = {"optimizer": optimizer.variables, "random": self.network.non_trainable_variables}
        return {f"{name}.{i}": v for name, group in groups.items() for i, v in enumerate(group)}


def _consistency_loss(log_p: Tensor) -> Tensor:
    """Return the symmetric KL divergence between two passes with different dropout.

    This is R-Drop (Liang et al., 2021). The passes are the two halves of `log_p` [2 × B × T, V].
    """
    first, second = ops.split(log_p, 2)
    each = ops.sum((ops.exp(first) - ops.exp(second)) * (first - second), -1) / 2
    return ops.concatenate([each, each])


def _alignment_loss(attention: Tensor, batch: Tensors) -> Tensor:
    """Return the guided-alignment loss [B, T]: -log of the attention on each linked source word.

    Two heads of the last layer are guided. The first attends to the source of the token being
    written. The second attends to the source of the token just read, or to the end marker if that
    token has no link.
    """

    def loss(head: int, linked: Tensor, guided: Tensor) -> Tensor:
        wanted = ops.equal(linked[:, :, None], batch["source_words"][:, None, :])
        weight = ops.sum(attention[:, -1, head] * ops.cast(wanted, "float32"), -1)
        return -ops.log(weight + 1e-6) * ops.cast(guided, "float32")

    written = batch["target_words"]
    first = loss(0, written, written > UNLINKED)
    if attention.shape[2] == 1:
        return first
    read = ops.pad(written[:, :-1], ((0, 0), (1, 0)))
    return first + loss(1, read, read > 0)
