"""The app's side of a model worker: starting it, asking it, and starting it again."""

import os
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from subprocess import PIPE, Popen
from typing import Any
from weakref import WeakValueDictionary

from nmt import children
from nmt.errors import NazarError
from nmt.loading import load
from nmt.model import Model
from nmt.results.model_info import HUB
from nmt.serving.proxy import Request


def load_for_a_stage(address: str) -> Model:
    """On a stage no model may write a blocked word, and none may wait for the network.

    A Hugging Face model must be on the disk already. `nmt.serving.download` puts it there.
    """
    if address.startswith(HUB):
        os.environ["HF_HUB_OFFLINE"] = "1"
    return load(address, block_words=True)


class WorkerError(NazarError):
    """The worker is at fault, not the input."""


class _Process:
    """One life of the worker. Replies come in any order, each under its request's number."""

    def __init__(self, process: Popen[bytes], load: Callable[[str], Model]) -> None:
        self.process = process
        self.loaded: set[str] = set()
        self.alive = True
        self._numbers, self._sending = count(), threading.Lock()
        self._open: dict[int, tuple[str, Future[Any]]] = {}
        self._write(load)
        threading.Thread(target=self._receive, daemon=True).start()

    def send(self, request: Request) -> Future[Any]:
        """The future fails with EOFError if the process ends first."""
        future: Future[Any] = Future()
        with self._sending:
            if not self.alive:
                raise EOFError
            self._open[number := next(self._numbers)] = request.address, future
            self._write((number, request))
        return future

    def _write(self, message: object) -> None:
        assert self.process.stdin
        with suppress(OSError):  # then the receiver sees the end too
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def _receive(self) -> None:
        assert self.process.stdout
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            while True:
                number, reply = pickle.load(self.process.stdout)
                address, future = self._open.pop(number)
                if isinstance(reply, NazarError):
                    future.set_exception(reply)
                else:
                    self.loaded.add(address)
                    future.set_result(reply)
        self.process.kill()
        with self._sending:
            self.alive = False
        for _, future in self._open.values():
            future.set_exception(EOFError())
        with suppress(OSError), self.process:  # closes the pipes and waits
            pass


@dataclass
class _Turn:
    lock: threading.Lock = field(default_factory=threading.Lock)
    newest: object = None


class Worker:
    """Answers up to `threads` visitors at once, so that one's long job holds up no other, and
    keeps that many `models` loaded."""

    def __init__(
        self,
        framework: str,
        threads: int,
        models: int,
        niceness: int = 0,
        load: Callable[[str], Model] = load_for_a_stage,
    ) -> None:
        self._framework, self._load = framework, load
        command = "nmt.serving.serve", str(threads), str(models)
        self._spawn = partial(children.start, *command, niceness=niceness, stdin=PIPE, stdout=PIPE)
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        self._now: _Process | None = None
        self._stopped = False

    def start(self) -> _Process:
        """The running process, started now if there is none. Does not wait for it."""
        with self._lock:
            if self._stopped:
                raise NazarError("The app is shutting down.")
            if self._now is None or not self._now.alive:
                self._now = _Process(self._spawn(), self._load)
            return self._now

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        if self._now:
            self._now.process.kill()
            self._now.process.wait()

    def warm(self, request: Request) -> None:
        """Have its model made ready for such a request, without waiting for it."""
        with suppress(EOFError, NazarError):
            self.start().send(request)

    def ask(self, request: Request, visitor: str) -> Any:
        """A visitor has one request at work. A waiting one gives way to their next, and raises
        CancelledError."""
        with self._lock:
            turn = self._turns.setdefault(visitor, _Turn())
            ticket = turn.newest = object()
        with turn.lock:
            if turn.newest is not ticket:
                raise CancelledError
            for _attempt in range(2):
                with suppress(EOFError):
                    return self.start().send(request).result()
        raise WorkerError("The model's process stopped twice in a row. The terminal says why.")

    def has_loaded(self, address: str) -> bool:
        return bool(self._now and self._now.alive and address in self._now.loaded)

    def waiting_for(self, address: str) -> str:
        """What a request for this model has to wait for, in words for the page."""
        if not (self._now and self._now.alive and self._now.loaded):
            return f"Starting {self._framework} and loading the model. This takes a moment, once."
        return "The model is at work." if self.has_loaded(address) else "Loading the model."
