"""The models that ship with Nazar."""

import math
from functools import cache
from os import PathLike
from pathlib import Path

from nmt.errors import NazarError
from nmt.paths import app_path, data_path
from nmt.store.folder import SETTINGS_FILE, ModelFolder
from nmt.store.settings import ModelSettings
from nmt.store.tasks import task_files


@cache
def catalogue() -> dict[str, ModelFolder]:
    """Return the shipped models by name, such as "ar-en/transformer".

    Within each task, the model that its examples are for comes first, and is its page's default.
    The others follow in the order of their scores on the `dev` set.
    """
    root = app_path("assets", "models")
    folders = [ModelFolder(file.parent) for file in root.glob(f"*/*/{SETTINGS_FILE}")]
    folders.sort(key=lambda folder: _rank(folder.settings))
    named = {folder.path.relative_to(root).as_posix(): folder for folder in folders}
    defaults = {task.examples.model for task in task_files().values()}
    order = sorted(named, key=lambda name: (name.partition("/")[0], name not in defaults))
    return {name: named[name] for name in order}


def _rank(settings: ModelSettings) -> float:
    """Return a sort key that is lowest for the best model.

    Chatbots are ranked by perplexity, because many replies are right and chrF compares with only
    one.
    """
    dev = settings.scores.get("dev", {})
    return dev.get("perplexity", math.inf) if settings.task == "chat" else -dev.get("chrf", 0)


def models_for(task: str) -> list[str]:
    """Return the names of the models for "ar-en", "en-hi" or "chat", with the default first."""
    return [name for name in catalogue() if name.startswith(f"{task}/")]


def find(name: str | PathLike[str]) -> ModelFolder:
    """Return the folder of a shipped model, a path, or "runs/NAME" in the data directory."""
    if isinstance(name, str) and name in catalogue():
        return catalogue()[name]
    path = Path(name).expanduser()
    if not path.exists() and path.parent == Path("runs"):
        path = data_path(str(path))
    if not (path / SETTINGS_FILE).is_file():
        raise NazarError(
            f"'{name}' is neither a folder with a {SETTINGS_FILE} nor a shipped model "
            f"({', '.join(catalogue())})."
        )
    return ModelFolder(path.resolve())
