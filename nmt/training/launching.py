"""Starts training runs as separate processes, which outlive the app."""

import threading
import time
from subprocess import DEVNULL, PIPE

import msgspec

from nmt.children import start
from nmt.errors import NazarError
from nmt.isolation import require_tensorflow
from nmt.networks.devices import Device
from nmt.store.runs import LOG_FILE, Run

START_SECONDS = 20


def launch(run: Run, epochs: int | None = None) -> None:
    """Start or resume `run` with `nmt train --resume`, and return once it is active."""
    if run.is_alive():
        raise NazarError(f"'{run.path.name}' is already being trained.")
    command = ["nmt", "train", "--resume", str(run.path)]
    command += [] if epochs is None else ["--epochs", str(epochs)]
    with (run.path / LOG_FILE).open("ab") as log:
        process = start(*command, niceness=19, detached=True, stdin=DEVNULL, stdout=log, stderr=log)
    threading.Thread(target=process.wait, daemon=True).start()  # Waiting leaves no zombie process.
    deadline = time.monotonic() + START_SECONDS
    while process.returncode is None and not run.status().active and time.monotonic() < deadline:
        time.sleep(0.1)


def training_device() -> Device:
    """Return the device that a run would train on. A short-lived process loads Keras to find it."""
    require_tensorflow("Training")
    probe = start("nmt.training.probe", stdout=PIPE, stderr=PIPE, text=True)
    output, errors = probe.communicate()
    if probe.returncode:
        cause = errors.strip().rpartition("\n")[2]
        raise NazarError(f"TensorFlow does not start on this machine: {cause}")
    return msgspec.json.decode(output.splitlines()[-1], type=Device)
