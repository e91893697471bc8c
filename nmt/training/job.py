"""Carries out a run in this process. Both `nmt train` and the Train page use it."""

import errno
import os
import threading
from collections.abc import Callable, Iterable, Iterator

from filelock import FileLock, Timeout
from msgspec.structs import replace

from nmt.corpora.readers import Pair
from nmt.errors import NazarError
from nmt.isolation import quietly, require_tensorflow
from nmt.paths import data_path
from nmt.store.runs import INPUTS_FILE, RECIPE_FILE, STOP_FILE, Run, Status
from nmt.training.prepare import prepare

OUT_OF_MEMORY = (
    "Out of memory. Close other programs and resume, or start a run with a smaller batch, shorter "
    "cut-offs, a smaller vocabulary or fewer units."
)


class _Stopped(Exception):
    """The run was asked to stop before there was any work to keep."""


def train(
    run: Run,
    epochs: int | None = None,
    show: Callable[[Status], None] = lambda status: None,
    stop: threading.Event | None = None,
) -> Status:
    """Start or resume `run`, and return how it ended. `epochs` sets a new total."""
    lock = run.lock()
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise NazarError(f"'{run.path.name}' is already being trained.") from None
    latest = Status()

    def report(status: Status) -> None:
        nonlocal latest
        latest = status
        run.report(status)
        show(status)

    def stopping() -> bool:
        return (stop is not None and stop.is_set()) or (run.path / STOP_FILE).exists()

    try:
        for left_over in (run.path / STOP_FILE, *run.path.glob("*.partial")):
            left_over.unlink(missing_ok=True)
        report(_stages(run, epochs, report, stopping))
    except _Stopped:
        report(Status("stopped", "Stopped before training began."))
    except Exception as error:
        advice = _advice(error)
        report(
            replace(latest, state="failed", message=advice or f"Unexpected {type(error).__name__}.")
        )
        if advice is None:
            raise
        raise NazarError(advice) from error
    finally:
        lock.release()
    return latest


def _stages(
    run: Run, epochs: int | None, report: Callable[[Status], None], stopping: Callable[[], bool]
) -> Status:
    def watch(pairs: Iterable[Pair]) -> Iterator[Pair]:
        for index, pair in enumerate(pairs):
            if index % 2000 == 0 and stopping():
                raise _Stopped
            yield pair

    require_tensorflow("Training")
    report(Status("preparing", "Reading the corpus."))
    if not run.can_resume:
        raise NazarError("This run came without its corpus. It can be fine-tuned, but not resumed.")
    if epochs is not None:
        recipe = run.recipe()
        preset = recipe.preset.changed({"training.epochs": epochs})
        step = max((point.step for point in run.history()), default=0)
        run.write_json(RECIPE_FILE, replace(recipe, preset=preset, extended_at=step))
    if (run.path / INPUTS_FILE).is_file():
        prepare(run, watch)

    report(Status("preparing", "Starting TensorFlow and building the network."))
    with quietly():
        from nmt.networks.backend import find_device
        from nmt.training.trainer import Trainer

        device = find_device()
    name = (
        "gpu" + os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0] if device.gpu else "cpu"
    )
    data_path().mkdir(parents=True, exist_ok=True)
    turn = FileLock(data_path(f"{name}.lock"))
    while not stopping():
        try:
            held = turn.acquire(timeout=0.5)
        except Timeout:
            report(Status("waiting", f"Another run is using the {device.name}. This one is next."))
            continue
        with held:
            report(Status("preparing", "Building the network and compiling the first step."))
            return Trainer(run, device, report, stopping).train()
    raise _Stopped


def _advice(error: Exception) -> str | None:
    """Return advice for a failure that the user can do something about, or else None."""
    if isinstance(error, NazarError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
        return "The disk is full. Free some space and resume: the last checkpoint is whole."
    if isinstance(error, OSError):
        return f"Cannot write the run: {error.strerror}. The last checkpoint is whole."
    # This matches TensorFlow's ResourceExhaustedError, and RESOURCE_EXHAUSTED in XLA and JAX.
    described = f"{type(error).__name__} {error}".lower().replace("_", "")
    return (
        OUT_OF_MEMORY
        if isinstance(error, MemoryError) or "resourceexhausted" in described
        else None
    )
