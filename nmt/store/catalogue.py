"""The models that ship with Nazar."""

import math
from functools import cache
from os import PathLike
from pathlib import Path

from nmt.errors import NazarError
from nmt.paths import app_path, data_path
from nmt.store.folder import SETTINGS_FILE, ModelFolder
from nmt.store.settings import ModelSettings


@cache
def catalogue() -> dict[str, ModelFolder]:
    """Shipped models by name, such as "ar-en/transformer". A task's best on `dev` comes first."""
    root = app_path("assets", "models")
    folders = [ModelFolder(file.parent) for file in root.glob(f"*/*/{SETTINGS_FILE}")]
    folders.sort(key=lambda folder: (folder.path.parent.name, _shortfall(folder.settings)))
    return {folder.path.relative_to(root).as_posix(): folder for folder in folders}


def _shortfall(settings: ModelSettings) -> float:
    """Many replies are right, so chrF against one of them cannot rank chatbots."""
    dev = settings.scores.get("dev", {})
    return dev.get("perplexity", math.inf) if settings.task == "chat" else -dev.get("chrf", 0)


def models_for(task: str) -> list[str]:
    """The names under "ar-en", "en-hi" or "chat", the best first."""
    return [name for name in catalogue() if name.startswith(f"{task}/")]


def find(name: str | PathLike[str]) -> ModelFolder:
    """The folder for a catalogue name, a path, or "runs/NAME" in the user's data directory."""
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
