"""The app's side of the model worker: starting it, asking it, and starting it again."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from nmt.errors import NazarError
from nmt.paths import PACKAGE


@dataclass(frozen=True)
class Request:
    """A model's address and version, as in its listing, and a call of one of its methods."""

    address: str
    version: int
    call: str
    arguments: dict[str, Any] = field(default_factory=dict)


class Worker:
    """Answers requests in turn. `preload` names modules to import before the first arrives."""

    def __init__(self, framework: str, *preload: str) -> None:
        self._framework, self._preload = framework, preload
        self._turns = ThreadPoolExecutor(max_workers=1, thread_name_prefix="nazar-worker")
        self._lock = threading.Lock()
        self._waiting: WeakValueDictionary[str, Future[Any]] = WeakValueDictionary()
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: set[str] = set()
        self._stopped = False

    def start(self) -> subprocess.Popen[bytes]:
        """The running process, started now if there is none. Does not wait for it."""
        with self._lock:
            if self._stopped:
                raise NazarError("The app is shutting down.")
            if self._process is None or self._process.poll() is not None:
                self._end_process()
                self._process = subprocess.Popen(
                    [sys.executable, "-m", "nmt.inference.serve", *self._preload],
                    cwd=PACKAGE.parent,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                )
            return self._process

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._end_process()
        self._turns.shutdown(cancel_futures=True)

    def ask(self, request: Request, visitor: str) -> Future[Any]:
        """Queue a request. It cancels the same visitor's earlier one if that is still waiting."""
        with self._lock:
            if earlier := self._waiting.get(visitor):
                earlier.cancel()
            future = self._waiting[visitor] = self._turns.submit(self._exchange, request)
        return future

    def waiting_for(self, address: str) -> str:
        """What a request for this model has to wait for, in words for the page."""
        process = self._process
        if process is None or process.poll() is not None or not self._loaded:
            return f"Starting {self._framework} and loading the model. This takes a moment, once."
        return "The model is at work." if address in self._loaded else "Loading the model."

    def _exchange(self, request: Request) -> object:
        for _attempt in range(2):
            process = self.start()
            assert process.stdin and process.stdout
            try:
                pickle.dump(vars(request), process.stdin)
                process.stdin.flush()
                reply = pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                with self._lock:
                    self._end_process()
                continue
            if isinstance(reply, NazarError):
                raise reply
            self._loaded.add(request.address)
            return reply
        raise NazarError("The model's process stopped twice in a row. The terminal says why.")

    def _end_process(self) -> None:
        if self._process is not None:
            self._process.kill()
            with suppress(OSError), self._process:  # closes the pipes and waits
                pass
        self._process = None
        self._loaded.clear()
