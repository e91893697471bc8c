"""The worker's side of the pipe: `python -m nmt.serving.serve THREADS MODELS`.

Its parent first sends the function that loads a model, and then numbered requests, all pickled. It
ends when the parent does.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from cachetools import LRUCache

from nmt.errors import NazarError
from nmt.isolation import isolate
from nmt.model import Model
from nmt.serving.proxy import Request


class Models:
    """The latest version of the models used most recently. Loading one holds up no loaded one."""

    def __init__(self, load: Callable[[str], Model], most: int) -> None:
        self._load = load
        self._kept: LRUCache[str, tuple[int, Model]] = LRUCache(most)
        self._loading, self._keeping = threading.Lock(), threading.Lock()

    def answer(self, request: Request) -> object:
        """The method's result, or the error to raise in the parent."""
        try:
            return request.answered_by(self._get(request.address, request.version))
        except NazarError as error:
            return NazarError(str(error))
        except Exception:
            traceback.print_exc()
            return NazarError("The model failed on this text. The terminal has the details.")

    def _get(self, address: str, version: int) -> Model:
        if model := self._loaded(address, version):
            return model
        with self._loading:
            if not (model := self._loaded(address, version)):
                model = self._load(address)
                with self._keeping:
                    self._kept[address] = version, model
        return model

    def _loaded(self, address: str, version: int) -> Model | None:
        with self._keeping:
            kept = self._kept.get(address)
        return kept[1] if kept and kept[0] == version else None


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the two pipes off standard input and output.

    Whatever a library prints must not land among the replies. And on Windows, loading a library
    such as SciPy waits for as long as any thread is reading standard input (numpy#24290).
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = _take_pipes()
    isolate()
    threads, sending = ThreadPoolExecutor(int(sys.argv[1])), threading.Lock()

    def reply(models: Models, number: int, request: Request) -> None:
        try:
            data = pickle.dumps((number, models.answer(request)))
            with sending:
                replies.write(data)
                replies.flush()
        except BaseException:  # the parent must not wait for ever, so it gets another worker
            traceback.print_exc()
            os._exit(1)

    try:
        models = Models(pickle.load(requests), int(sys.argv[2]))
        while True:
            threads.submit(reply, models, *pickle.load(requests))
    except EOFError:
        os._exit(0)


if __name__ == "__main__":
    main()
