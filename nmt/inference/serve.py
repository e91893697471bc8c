"""The worker's side of the pipe: `python -m nmt.inference.serve`.

It answers one pickled request at a time from its parent, and ends when the parent does.
"""

import os
import pickle
import signal
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from typing import Any

from nmt.errors import NazarError
from nmt.isolation import isolate, quietly
from nmt.store.folder import WEIGHTS_FILE, ModelFolder

KEPT_MODELS = 12


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    isolate()
    with quietly():
        from nmt.inference.model import Model

    @lru_cache(maxsize=KEPT_MODELS)
    def load(folder: Path, version: int) -> Model:
        return Model.load(ModelFolder(folder))

    def answer(folder: Path, text: str, **options: Any) -> object:
        try:
            version = (folder / WEIGHTS_FILE).stat().st_mtime_ns
            return load(folder, version).translate(text, **options).sentences
        except NazarError as error:
            return error
        except Exception:
            traceback.print_exc()
            return NazarError("The model failed on this text. The terminal has the details.")

    try:
        while True:
            pickle.dump(answer(**pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    main()
