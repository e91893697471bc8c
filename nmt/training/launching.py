"""Training runs as processes of their own, which outlive the app."""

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
    """Start or resume `run` with `nmt train --resume`. Returns once it is active."""
    if run.is_alive():
        raise NazarError(f"'{run.path.name}' is already being trained.")
    command = ["nmt", "train", "--resume", str(run.path)]
    command += [] if epochs is None else ["--epochs", str(epochs)]
    with (run.path / LOG_FILE).open("ab") as log:
        process = start(*command, niceness=19, detached=True, stdin=DEVNULL, stdout=log, stderr=log)
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
    deadline = time.monotonic() + START_SECONDS
    while process.returncode is None and not run.status().active and time.monotonic() < deadline:
        time.sleep(0.1)


def training_device() -> Device:
    """What a run would train on, asked of a short-lived process that loads TensorFlow."""
    require_tensorflow("Training")
    probe = start("nmt.training.probe", stdout=PIPE, stderr=PIPE, text=True)
    said, complaints = probe.communicate()
    if probe.returncode:
        cause = complaints.strip().rpartition("\n")[2]
        raise NazarError(f"TensorFlow does not start on this machine: {cause}")
    return msgspec.json.decode(said.splitlines()[-1], type=Device)
