"""The shipped tasks. Each is a folder under assets/models, with its models and a task.json."""

from functools import cache

import msgspec

from nmt.paths import app_path


class Language(msgspec.Struct, frozen=True):
    code: str
    name: str


class Examples(msgspec.Struct, frozen=True):
    """`look` says what to look for in each example, and is true of `model` as it ships.

    `glossary` gives the examples' words a romanisation and a gloss, both model-labelled. `more` are
    further sentences to draw from.
    """

    model: str
    look: dict[str, str]
    glossary: dict[str, list[str]] = {}
    more: list[str] = []


class Suggestion(msgspec.Struct, frozen=True):
    """A model on the Hugging Face hub. `megabytes` is the size of its download."""

    name: str
    title: str
    megabytes: int
    about: str


class TaskFile(msgspec.Struct, frozen=True):
    """`page` is the name of its file in pages/, and `position` its place in the navigation.

    `caveats` has, for a model, what Compare must say when it stands beside another of the task.
    """

    title: str
    page: str
    position: int
    source: Language
    target: Language
    examples: Examples
    suggested: Suggestion | None = None
    caveats: dict[str, str] = {}


@cache
def task_files() -> dict[str, TaskFile]:
    """By the name of the folder, in the order of the navigation."""
    found = {
        path.parent.name: msgspec.json.decode(path.read_bytes(), type=TaskFile)
        for path in app_path("assets", "models").glob("*/task.json")
    }
    return dict(sorted(found.items(), key=lambda item: item[1].position))
