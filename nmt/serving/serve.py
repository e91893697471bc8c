"""The worker's side of the pipe: `python -m nmt.serving.serve THREADS MODELS`.

It answers numbered, pickled requests from its parent, and ends when the parent does.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from nmt.errors import NazarError
from nmt.isolation import isolate
from nmt.loading import load
from nmt.model import Model


class Models:
    """The latest version of the models used most recently. Loading one holds up no loaded one."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[str, tuple[int, Model]] = {}
        self._loading, self._listing = threading.Lock(), threading.Lock()

    def get(self, address: str, version: int) -> Model:
        if model := self._recent(address, version):
            return model
        with self._loading:
            if not (model := self._recent(address, version)):
                model = load(address)
                with self._listing:
                    self._kept[address] = version, model
                    if len(self._kept) > self._most:
                        del self._kept[next(iter(self._kept))]
        return model

    def _recent(self, address: str, version: int) -> Model | None:
        with self._listing:
            kept = self._kept.pop(address, None)
            if kept is None or kept[0] != version:
                return None
            self._kept[address] = kept
            return kept[1]

    def answer(self, address: str, version: int, call: str, arguments: dict[str, Any]) -> object:
        try:
            model = self.get(address, version)
            if not hasattr(model, call):
                raise NazarError(f"This needs one of Nazar's own networks, not {model.info.name}.")
            return getattr(model, call)(**arguments)
        except NazarError as error:
            return NazarError(str(error))
        except Exception:
            traceback.print_exc()
            return NazarError("The model failed on this text. The terminal has the details.")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    isolate()
    threads, models = ThreadPoolExecutor(int(sys.argv[1])), Models(int(sys.argv[2]))
    sending = threading.Lock()

    def reply(number: int, request: dict[str, Any]) -> None:
        try:
            data = pickle.dumps((number, models.answer(**request)))
            with sending:
                replies.write(data)
                replies.flush()
        except BaseException:  # the parent must not wait for ever: it starts another worker
            traceback.print_exc()
            os._exit(1)

    try:
        while True:
            threads.submit(reply, *pickle.load(sys.stdin.buffer))
    except EOFError:
        os._exit(0)


if __name__ == "__main__":
    main()
