"""The app's side of the model worker: starting it, asking it, and starting it again."""

import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from nmt.errors import NazarError
from nmt.paths import PACKAGE
from nmt.results.translation import Translation

Answer = tuple[Translation, ...]


@dataclass(frozen=True)
class Request:
    """The arguments of `Model.translate`, and the folder of the model."""

    folder: Path
    text: str
    beam: int | None = None
    temperature: float = 0.0
    seed: int | None = None


class Worker:
    """Answers requests in turn, with one `Translation` for each sentence."""

    def __init__(self) -> None:
        self._turns = ThreadPoolExecutor(max_workers=1, thread_name_prefix="nazar-worker")
        self._lock = threading.Lock()
        self._waiting: WeakValueDictionary[str, Future[Answer]] = WeakValueDictionary()
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded: set[Path] = set()
        self._stopped = False

    def start(self) -> subprocess.Popen[bytes]:
        """The running process, started now if there is none. Does not wait for TensorFlow."""
        with self._lock:
            if self._stopped:
                raise NazarError("The app is shutting down.")
            if self._process is None or self._process.poll() is not None:
                self._end_process()
                self._process = subprocess.Popen(
                    [sys.executable, "-m", "nmt.inference.serve"],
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

    def ask(self, request: Request, visitor: str) -> Future[Answer]:
        """Queue a request. It cancels the same visitor's earlier one if that is still waiting."""
        with self._lock:
            if earlier := self._waiting.get(visitor):
                earlier.cancel()
            future = self._waiting[visitor] = self._turns.submit(self._exchange, request)
        return future

    def waiting_for(self, folder: Path) -> str:
        """What a request for this model has to wait for, in words for the page."""
        process = self._process
        if process is None or process.poll() is not None or not self._loaded:
            return "Starting TensorFlow and loading the model. This takes a few seconds, once."
        return "The model is at work." if folder in self._loaded else "Loading the model."

    def _exchange(self, request: Request) -> Answer:
        for _attempt in range(2):
            process = self.start()
            assert process.stdin and process.stdout
            try:
                pickle.dump(asdict(request), process.stdin)
                process.stdin.flush()
                reply: Answer | NazarError = pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                with self._lock:
                    self._end_process()
                continue
            if isinstance(reply, NazarError):
                raise reply
            self._loaded.add(request.folder)
            return reply
        raise NazarError("The model's process stopped twice in a row. The terminal says why.")

    def _end_process(self) -> None:
        if self._process is not None:
            self._process.kill()
            with suppress(OSError), self._process:  # closes the pipes and waits
                pass
        self._process = None
        self._loaded.clear()
