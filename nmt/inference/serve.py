"""The worker's side of the pipe: `python -m nmt.inference.serve [MODULE TO IMPORT FIRST]`.

It answers one pickled request at a time from its parent, and ends when the parent does.
"""

import os
import pickle
import signal
import sys
import traceback
from functools import lru_cache
from importlib import import_module
from typing import Any

from nmt.errors import NazarError
from nmt.inference.loading import load
from nmt.inference.translator import Translator
from nmt.isolation import isolate, quietly

KEPT_MODELS = 12


@lru_cache(KEPT_MODELS)
def _warm(address: str, version: int) -> Translator:
    model = load(address)
    model.translate("", beam=1)  # traces the graph, so that no result's time includes that
    return model


def _answer(address: str, version: int, call: str, arguments: dict[str, Any]) -> object:
    try:
        model = _warm(address, version)
        if not hasattr(model, call):
            return NazarError(f"This needs one of Nazar's own networks, not {model.listing.name}.")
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
    with quietly():
        for module in sys.argv[1:]:
            import_module(module)
    try:
        while True:
            pickle.dump(_answer(**pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    main()
