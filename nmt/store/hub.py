"""The Hugging Face models that the app suggests, and texts to try on any such model."""

from functools import cache
from pathlib import Path

import msgspec

from nmt.errors import NazarError
from nmt.paths import app_path
from nmt.results.model_info import HUB, ModelInfo
from nmt.store.tasks import Examples, Suggestion, task_files


class _HubFile(msgspec.Struct):
    """`examples` has a list for each value of `ModelInfo.task`."""

    suggested: list[Suggestion]
    examples: dict[str, list[str]]


@cache
def _hub_file() -> _HubFile:
    return msgspec.json.decode(app_path("assets", "hub.json").read_bytes(), type=_HubFile)


def suggestions() -> list[Suggestion]:
    """The smallest download comes first."""
    of_tasks = [task.suggested for task in task_files().values() if task.suggested]
    return sorted([*of_tasks, *_hub_file().suggested], key=lambda each: each.megabytes)


def address_of(suggestion: Suggestion) -> str:
    return HUB + suggestion.name


def typed_address(typed: str) -> str:
    """The address for a typed name or folder, which may be followed by language codes."""
    name, *codes = (part.strip() for part in typed.strip().removeprefix(HUB).split(","))
    if not name:
        raise NazarError("Type a model's name or its folder.")
    try:
        if (folder := Path(name).expanduser()).is_dir():
            name = str(folder.resolve())  # The worker has another working directory.
    except (OSError, RuntimeError, ValueError) as error:
        raise NazarError(f"'{name[:60]}' is neither a model's name nor a folder.") from error
    return HUB + ",".join([name, *codes])


def suggesting_task(model: ModelInfo) -> str | None:
    """The name of the shipped task that suggests this model."""
    for name, task in task_files().items():
        if task.suggested and address_of(task.suggested) == model.address:
            return name
    return None


def examples_for(model: ModelInfo) -> Examples:
    texts, more = _hub_file().examples.get(model.task, []), []
    if model.translates and (task := suggesting_task(model)):
        shipped = task_files()[task].examples
        texts, more = list(shipped.look), shipped.more
    return Examples(model.name, dict.fromkeys(texts, ""), more=more)
