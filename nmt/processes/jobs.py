"""Training runs as processes of their own, which outlive the app."""

import os
import subprocess
import sys
import threading
import time

import msgspec

from nmt.errors import NazarError
from nmt.processes.children import surroundings
from nmt.store.devices import Device
from nmt.store.runs import LOG_FILE, Run

START_SECONDS = 20


def launch(run: Run, epochs: int | None = None) -> None:
    """Start or resume `run` with `nmt train --resume`. Returns once it is active."""
    if run.is_alive():
        raise NazarError(f"'{run.path.name}' is already being trained.")
    command = [sys.executable, "-m", "nmt", "train", "--resume", str(run.path)]
    command += [] if epochs is None else ["--epochs", str(epochs)]
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
    with (run.path / LOG_FILE).open("ab") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
            **surroundings(),
        )
    if sys.platform != "win32":  # the pages come first
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
    deadline = time.monotonic() + START_SECONDS
    while process.returncode is None and not run.status().active and time.monotonic() < deadline:
        time.sleep(0.1)


def training_device() -> Device:
    """What a run would train on, asked of a short-lived process that loads TensorFlow."""
    command = [sys.executable, "-m", "nmt.training.probe"]
    probe = subprocess.run(command, capture_output=True, text=True, check=False, **surroundings())
    if probe.returncode:
        cause = probe.stderr.strip().rpartition("\n")[2]
        raise NazarError(f"TensorFlow does not start on this machine: {cause}")
    return msgspec.json.decode(probe.stdout.splitlines()[-1], type=Device)
