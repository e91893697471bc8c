"""Starts a Streamlit app on a free port. The browser tests use this too."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
NAZAR = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]


@dataclass
class Server:
    url: str
    process: psutil.Process

    def megabytes(self) -> float:
        """Return the memory that the app and its workers use together."""
        family = [self.process, *self.process.children(recursive=True)]
        return float(sum(process.memory_info().rss for process in family) / 1e6)


@contextmanager
def serving(command: Sequence[str | Path], directory: Path) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--server.port", str(port), "--server.headless", "true"]
    environment = os.environ | {"NAZAR_HOME": str(directory / "data")}
    with subprocess.Popen(
        [*command, *options], cwd=directory, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(3000):
                assert process.poll() is None, "the app stopped"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(f"http://localhost:{port}", psutil.Process(process.pid))
        finally:
            process.terminate()
