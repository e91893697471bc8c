"""What a page works with: its models, its language and its examples."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nmt.errors import NazarError
from nmt.results.model_info import Ability, ModelInfo
from nmt.store import hub
from nmt.store.added import added_models
from nmt.store.catalogue import catalogue, models_for
from nmt.store.folder import SETTINGS_FILE
from nmt.store.runs import VALIDATION_FILE, Run, saved_runs
from nmt.store.tasks import Examples, Suggestion, task_files
from nmt.ui import visitor

YOUR_MODELS = "your_models"
LANGUAGES = {
    language.code: language.name
    for task in task_files().values()
    for language in (task.source, task.target)
}


@dataclass(frozen=True)
class Task:
    """`script` names its file in pages/, and `text_key` its text box. `reads` and `writes` are
    language codes. A task with a `fixed_text` has no text box."""

    name: str
    title: str
    script: str
    reads: str
    writes: str
    text_key: str
    models: Mapping[str, ModelInfo] = field(repr=False)
    examples: Examples
    suggested: Suggestion | None = None
    fixed_text: str | None = None
    caveats: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def shipped(cls, name: str) -> "Task":
        file = task_files()[name]
        return cls(
            name,
            file.title,
            file.page,
            file.source.code,
            file.target.code,
            f"text_{name}",
            {model: catalogue()[model].info for model in models_for(name)},
            file.examples,
            file.suggested,
            caveats=file.caveats,
        )

    @classmethod
    def of_one(cls, model: ModelInfo, examples: Examples, fixed_text: str | None = None) -> "Task":
        """The task of a model that is not shipped."""
        name, (reads, writes), models = model.name, model.languages, {model.name: model}
        key = f"text_{name}"
        return cls(name, name, YOUR_MODELS, reads, writes, key, models, examples, None, fixed_text)

    @property
    def first(self) -> ModelInfo:
        return next(iter(self.models.values()))

    @property
    def prompt(self) -> str:
        if self.first.can(Ability.READ):
            return "Type a sentence, or two lines for a pair"
        language = LANGUAGES.get(self.reads)
        return f"Type a sentence in {language}" if language else "Type something for the model"

    def page(self) -> StreamlitPage:
        return st.Page(f"pages/{self.script}.py", title=self.title)

    def with_added(self) -> "Task":
        """A shipped task also offers the visitor's added models that do the same job."""
        if self.name not in TASKS:
            return self
        added = {
            name: task.first
            for name, task in added_tasks().items()
            if job(task.first) == job(self.first)
            and hub.suggesting_task(task.first) in (None, self.name)
        }
        return replace(self, models={**self.models, **added})


TASKS = {name: Task.shipped(name) for name in task_files()}
FIRST_TASK = next(iter(TASKS.values()))


def job(model: ModelInfo) -> tuple[bool, bool]:
    """It is equal for two translators, for two chatbots, and for two models that are neither."""
    return model.translates, model.chats


def added_tasks() -> dict[str, Task]:
    """A task for each of the visitor's Hugging Face models and uploaded arrays."""
    home = visitor.home()
    return {
        name: Task.of_one(added.info, hub.examples_for(added.info), added.fixed_text)
        for name, added in (added_models(home) if home else {}).items()
    }


def trained_tasks() -> dict[str, Task]:
    """A task for each of the visitor's runs that has a usable model."""
    tasks, home = {}, visitor.home()
    for run in saved_runs(home).values() if home else ():
        with suppress(NazarError):  # The Train page says what is wrong with a damaged run.
            if run.has_model:
                described = (run.path / SETTINGS_FILE).stat().st_mtime_ns
                tasks[run.name] = _task_of(run.path, run.version(), described)
    return tasks


def own_tasks() -> dict[str, Task]:
    """Everything that is not shipped."""
    return trained_tasks() | added_tasks()


def all_models() -> dict[str, ModelInfo]:
    tasks = (TASKS | own_tasks()).values()
    return {name: model for task in tasks for name, model in task.models.items()}


@lru_cache(maxsize=64)
def _task_of(path: Path, version: int, described: int) -> Task:
    """Its examples are validation sentences, which the model never trained on."""
    run = Run(path)
    pairs = run.pairs(VALIDATION_FILE) if (run.path / VALIDATION_FILE).is_file() else []
    short = list(islice((source for source, _ in pairs if 4 < len(source) < 45), 100))
    own = Examples(run.name, dict.fromkeys([run.recipe().watched, *short[::25]], ""), more=short)
    return Task.of_one(run.info, own)
