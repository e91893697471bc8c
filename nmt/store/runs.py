"""A run is a model folder that also holds its recipe, its data, its history and a checkpoint."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import regex
from filelock import FileLock, Timeout

from nmt.errors import NazarError
from nmt.paths import app_path, data_path
from nmt.store.folder import SETTINGS_FILE, WEIGHTS_FILE, ModelFolder
from nmt.store.presets import Preset

RECIPE_FILE, HISTORY_FILE, STATUS_FILE = "run.json", "history.json", "status.json"
CHECKPOINT_FILE, LINKS_FILE = "checkpoint.safetensors", "links.txt"
VECTORS_FILE, BASE_FILE = "vectors.safetensors", "base.safetensors"
TRAIN_FILE, VALIDATION_FILE = "train.tsv", "validation.tsv"
INPUTS_FILE, STOP_FILE, LOG_FILE = "inputs.json", "stop", "log.txt"
UPLOADS_FOLDER = "uploads"

ACTIVE = ("preparing", "waiting", "training")

T = TypeVar("T")


class Recipe(msgspec.Struct, frozen=True):
    """The settings that a run was started with, and what preparing its corpus found.

    It holds no paths, so a run can be moved to another machine.
    """

    format: int
    preset_name: str
    preset: Preset
    corpus: str
    watched: str = ""
    fine_tunes: str = ""
    pairs: int = 0
    dropped: dict[str, int] = {}
    unigram_loss: float | None = None
    # The step at which epochs were last added. Early stopping counts again from here.
    extended_at: int = 0


class Point(msgspec.Struct, frozen=True):
    """One evaluation during training. Losses are in nats per token.

    `kept` says that these weights were saved as the model. `output` and `attention` are the token
    ids and the default head's weights for the watched sentence.
    """

    step: int
    epoch: float
    seconds: float
    train_loss: float | None
    loss: float
    accuracy: float
    exact: float
    bleu: float
    chrf: float
    output: list[int]
    attention: list[list[float]] | None
    kept: bool = False


class Status(msgspec.Struct, frozen=True):
    state: Literal[
        "preparing", "waiting", "training", "finished", "stopped", "failed", "interrupted"
    ] = "stopped"
    message: str = ""
    step: int = 0
    steps: int = 0
    seconds_left: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ACTIVE


@dataclass(frozen=True)
class Run(ModelFolder):
    """A training run.

    Its recipe, history and status are never cached: another process writes them.
    """

    @classmethod
    def create(cls, path: Path, recipe: Recipe, inputs: object) -> "Run":
        """Create a run in a new or empty folder.

        `inputs` locates the corpus until it is copied in.
        """
        path = path.expanduser().resolve()
        if path.is_relative_to(app_path("assets")):
            raise NazarError("A run cannot be put among the shipped models.")
        if path.exists() and not (path.is_dir() and not any(path.iterdir())):
            raise NazarError(f"'{path.name}' already exists. Choose another name, or resume it.")
        path.mkdir(parents=True, exist_ok=True)
        (path / INPUTS_FILE).touch(exist_ok=False)  # If two processes race, this fails for one.
        run = cls(path)
        run.write_json(INPUTS_FILE, inputs)
        run.write_json(RECIPE_FILE, recipe)
        return run

    @property
    def has_model(self) -> bool:
        return (self.path / SETTINGS_FILE).is_file() and (self.path / WEIGHTS_FILE).is_file()

    @property
    def can_resume(self) -> bool:
        return (self.path / TRAIN_FILE).is_file() or (self.path / INPUTS_FILE).is_file()

    def recipe(self) -> Recipe:
        return self.read_versioned(RECIPE_FILE, Recipe)

    def history(self) -> list[Point]:
        return self._optional(HISTORY_FILE, list[Point], [])

    def status(self) -> Status:
        alive = self.is_alive()
        try:
            status = self._optional(STATUS_FILE, Status, Status())
        except NazarError as error:  # Such a run can still be resumed or deleted.
            return Status("failed", str(error))
        if status.active and not alive:
            message = "The process ended without warning. Resume goes on from the last checkpoint."
            return Status("interrupted", message, status.step, status.steps)
        return status

    def report(self, status: Status) -> None:
        """Write the status file. A failure to do so, as on a full disk, does not end the run."""
        with suppress(OSError):
            self.write_json(STATUS_FILE, status)

    def pairs(self, name: str) -> Iterator[tuple[str, str]]:
        with (self.path / name).open(encoding="utf-8") as lines:
            for line in lines:
                source, _, target = line.rstrip("\n").partition("\t")
                yield source, target

    def lock(self) -> FileLock:
        """Return the lock that the trainer holds. The system releases it if that process dies."""
        return FileLock(self.path / "run.lock")

    def is_alive(self) -> bool:
        if not self.path.is_dir():
            return False
        # Checking takes the run's lock for a moment. This second lock keeps two processes that
        # check at once from mistaking each other for the trainer.
        with FileLock(self.path / "look.lock"):
            try:
                with self.lock().acquire(blocking=False):
                    return False
            except Timeout:
                return True

    def ask_to_stop(self) -> None:
        (self.path / STOP_FILE).touch()

    def delete(self, keep_folder: bool = False) -> None:
        if self.is_alive():
            raise NazarError("Stop the run before deleting it.")
        for path in list(self.path.iterdir()) if keep_folder else [self.path]:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    def _optional(self, name: str, kind: type[T], default: T) -> T:
        if not (self.path / name).is_file():
            return default
        return self.read(name, msgspec.json.Decoder(kind).decode)


def run_path(name: str, home: Path | None = None) -> Path:
    """Return the folder for a run of this name. `home` defaults to the data directory."""
    if not regex.fullmatch(r"\w[\w-]{0,59}", name):
        raise NazarError("A run's name has up to 60 letters, digits, hyphens and underscores.")
    return (home or data_path()) / "runs" / name


def saved_runs(home: Path) -> dict[str, Run]:
    """Return the runs in a data directory by name, with the newest first."""
    recipes = [f for f in home.glob(f"runs/*/{RECIPE_FILE}") if f.parent.name[0] != "."]
    recipes.sort(key=lambda file: -file.stat().st_mtime)
    return {file.parent.name: Run(file.parent) for file in recipes}


def open_run(name: str) -> Run:
    """Return the run at a path, or the saved run called "runs/NAME" or "NAME"."""
    for path in (Path(name).expanduser(), data_path(name), data_path("runs", name)):
        if (path / RECIPE_FILE).is_file():
            return Run(path.resolve())
    raise NazarError(f"'{name}' is not a run: there is no {RECIPE_FILE} in it.")
