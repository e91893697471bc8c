"""The worker's side of the pipe: `python -m nmt.inference.serve`.

It answers one pickled request at a time from its parent, and ends when the parent does.
"""

import os
import pickle
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

from nmt.errors import NazarError
from nmt.isolation import isolate, quietly
from nmt.store.folder import ModelFolder

KEPT_MODELS = 12


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    isolate()
    with quietly():
        from nmt.inference.model import Model

    models: dict[Path, tuple[int, Model]] = {}

    def load(folder: ModelFolder) -> Model:
        """Keeps the latest version of the models used most recently."""
        version, kept = folder.version(), models.pop(folder.path, None)
        models[folder.path] = kept if kept and kept[0] == version else (version, Model.load(folder))
        if len(models) > KEPT_MODELS:
            del models[next(iter(models))]
        return models[folder.path][1]

    def answer(folder: Path, text: str, **options: Any) -> object:
        try:
            return load(ModelFolder(folder)).translate(text, **options).sentences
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
