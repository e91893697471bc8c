"""The training loop: steps, evaluations, checkpoints, and when to stop."""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext

import msgspec
import numpy as np
from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.networks.backend import keras
from nmt.networks.base import Network
from nmt.networks.build import build_network
from nmt.networks.devices import Device
from nmt.store import runs
from nmt.store.folder import SETTINGS_FILE
from nmt.store.runs import Point, Run, Status
from nmt.store.weights import load_checked, save_checked, unpack
from nmt.training.batches import EncodedCorpus, encode
from nmt.training.evaluation import Evaluator
from nmt.training.learner import Learner
from nmt.training.variation import Variation

DIVERGED = (
    "The loss is no longer a number. The model keeps its last good weights. Start a run with a "
    "lower rate, a longer warm-up or clipping."
)
CHECKPOINT_SECONDS = 20.0
REPORT_SECONDS = 0.5


def next_evaluation(step: int, every: int) -> int:
    """Return the step of the next evaluation after `step`.

    Without `every`, evaluations are close together at first, while attention takes shape. They
    never depend on the clock, so a seed gives the same model however often the run is stopped.
    """
    if every:
        return (step // every + 1) * every
    due = 0
    while due <= step:
        due += min(max(10, due // 4), max(100, due // 20))
    return due


class Trainer:
    def __init__(
        self,
        run: Run,
        device: Device,
        report: Callable[[Status], None],
        stopping: Callable[[], bool],
    ) -> None:
        self.run, self.device, self.report, self.stopping = run, device, report, stopping
        recipe = run.recipe()
        self.settings = settings = recipe.preset.training
        self.extended_at = recipe.extended_at
        guided = (run.path / runs.LINKS_FILE).open() if settings.guidance else nullcontext()
        with guided as links:
            columns = encode(run.pairs(runs.TRAIN_FILE), run.source, run.target, links)
        self.examples = EncodedCorpus(columns, settings, device.xla)
        self.variation = Variation(run.source, run.target, settings.splitting)
        self.steps = settings.epochs * self.examples.steps_per_epoch
        self.evaluator = Evaluator(run)
        self.learner = Learner(self._network(), settings, self.steps, device.xla)

        self.step, self.earlier_seconds = 0, 0.0
        if (run.path / runs.CHECKPOINT_FILE).is_file():
            state = run.read(runs.CHECKPOINT_FILE, load_checked)
            self.learner.import_state(state)
            self.step, self.earlier_seconds = int(state["step"]), float(state["seconds"])
        self.history = [point for point in run.history() if point.step <= self.step]
        self.began = self.reported = time.monotonic()
        self.save_at = self.began + CHECKPOINT_SECONDS
        self.pace_from: tuple[int, float] | None = None

    def train(self) -> Status:
        """Train until the last step, until early stopping, or until asked to stop."""
        if not self.history:
            self._evaluate(None)
            self._save()
            (self.run.path / runs.BASE_FILE).unlink(missing_ok=True)
        while self.step < self.steps and not self._stale() and not self.stopping():
            due = min(next_evaluation(self.step, self.settings.evaluate_every), self.steps)
            batches = self.examples.stream(self.step, self.variation)
            loss = self.learner.learn(batches, self._stepper(due))
            if not math.isfinite(loss):
                raise NazarError(DIVERGED)
            if self.step == due:
                self._evaluate(loss)
            if time.monotonic() >= self.save_at:
                self._save()
        self._save()
        if self.step >= self.steps:
            return Status("finished", "All epochs are done.", self.step, self.steps)
        if self._stale():
            message = f"Stopped early: no better on validation for {self.settings.patience} epochs."
            return Status("finished", message, self.step, self.steps)
        return Status("stopped", "Stopped. The work is kept.", self.step, self.steps)

    def _network(self) -> Network:
        """Build the network at the device's precision, with the weights that step 0 starts from."""
        run = self.run
        keras.utils.set_random_seed(self.settings.seed)
        keras.config.set_dtype_policy(self.device.precision)
        try:
            network = build_network(run.settings.network, len(run.source), len(run.target))
        finally:
            keras.config.set_dtype_policy("float32")
        if run.has_model:
            network.import_weights(run.weights())
            return network
        weights = dict(network.export_weights())
        if self.settings.unigram_start and "words.bias" in weights:
            # The output bias starts at the log unigram probabilities. Otherwise a deep stack
            # saturates its cells to predict the common words, and takes a long time to recover.
            counts = self.examples.columns["target"].counts(len(run.target)) + 1
            weights["words.bias"] = np.log(counts / counts.sum()).astype(np.float32)
        # If the base model has another network, only the weights that match are copied.
        if (run.path / runs.BASE_FILE).is_file():
            base = run.read(runs.BASE_FILE, unpack).items()
            weights |= {n: w for n, w in base if n in weights and w.shape == weights[n].shape}
        if (run.path / runs.VECTORS_FILE).is_file():
            for name, table in run.read(runs.VECTORS_FILE, unpack).items():
                known = np.count_nonzero(table, 1) > 0
                scaled = table * weights[name].std() / table[known].std()
                weights[name] = np.where(known[:, None], scaled, weights[name])
        network.import_weights(weights)
        return network

    def _stepper(self, due: int) -> Callable[[], bool]:
        def go_on() -> bool:
            self.step += 1
            now = time.monotonic()
            # The first step includes compilation.
            self.pace_from = self.pace_from or (self.step, now)
            if now >= self.reported + REPORT_SECONDS:
                self.reported = now
                steps, seconds = self.step - self.pace_from[0], now - self.pace_from[1]
                left = (self.steps - self.step) * seconds / steps if steps else None
                self.report(Status("training", self.device.name, self.step, self.steps, left))
            return self.step < due and now < self.save_at and not self.stopping()

        return go_on

    def _seconds(self) -> float:
        return self.earlier_seconds + time.monotonic() - self.began

    def _evaluate(self, train_loss: float | None) -> None:
        weights = self.learner.network.export_weights()
        epoch = self.step / self.examples.steps_per_epoch
        point = self.evaluator.measure(weights, self.step, epoch, self._seconds(), train_loss)
        if point is None:
            raise NazarError(DIVERGED)
        self.history.append(point := replace(point, kept=self._improves(point)))
        if point.kept:
            self.run.write_weights(weights)
            figures = {"bleu": round(point.bleu, 1), "chrf": round(point.chrf, 1)}
            scores = {f"validation at step {self.step}": figures}
            settings = replace(self.run.settings, default_head=self.evaluator.head, scores=scores)
            self.run.write_json(SETTINGS_FILE, settings)
        self.run.write(runs.HISTORY_FILE, msgspec.json.encode(self.history))

    def _improves(self, point: Point) -> bool:
        """Return whether this is the best evaluation so far, by loss or by chrF.

        Translations keep improving after the loss starts to rise. For a chatbot, chrF means
        nothing.
        """
        if not self.settings.patience or all(point.loss < p.loss for p in self.history):
            return True
        return self.run.settings.task != "chat" and all(point.chrf > p.chrf for p in self.history)

    def _stale(self) -> bool:
        best = max([self.extended_at, *(point.step for point in self.history if point.kept)])
        patience = self.settings.patience * self.examples.steps_per_epoch
        # A tiny corpus has epochs of a step or two, so wait for at least 100 steps.
        return bool(patience) and self.history[-1].step - best >= max(patience, 100)

    def _save(self) -> None:
        began = time.monotonic()
        position = {"step": np.array(self.step), "seconds": np.array(self._seconds())}
        self.run.write(runs.CHECKPOINT_FILE, save_checked(self.learner.export_state() | position))
        now = time.monotonic()
        self.save_at = now + max(CHECKPOINT_SECONDS, 25 * (now - began))
