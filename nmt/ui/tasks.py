"""What a page translates: its models, its language and its examples."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nmt.errors import NazarError
from nmt.results.model_info import ModelInfo
from nmt.store.catalogue import catalogue, models_for
from nmt.store.examples import Examples, examples
from nmt.store.folder import SETTINGS_FILE
from nmt.store.runs import VALIDATION_FILE, Run, saved_runs
from nmt.ui import visitor

LANGUAGES = {"ar": "Arabic", "en": "English", "hi": "Hindi"}


@dataclass(frozen=True)
class Task:
    """`reads` is the input's language, and `text_key` names the text box."""

    name: str
    title: str
    script: str
    reads: str
    text_key: str
    models: Mapping[str, ModelInfo] = field(repr=False)
    examples: Examples

    @classmethod
    def shipped(cls, name: str, title: str, script: str, reads: str) -> "Task":
        models = {model: catalogue()[model].info for model in models_for(name)}
        return cls(name, title, script, reads, f"text_{name}", models, examples()[name])

    @property
    def first(self) -> ModelInfo:
        return next(iter(self.models.values()))

    @property
    def prompt(self) -> str:
        language = LANGUAGES.get(self.reads)
        return f"Type a sentence in {language}" if language else "Type something for the model"

    def page(self) -> StreamlitPage:
        return st.Page(f"pages/{self.script}.py", title=self.title)

    def with_added(self) -> "Task":
        """With the Hugging Face models that the visitor added. They have no blocked words."""
        added = {} if self.first.task == "chat" else added_models()
        return replace(self, models={**self.models, **added})


ARABIC_ENGLISH = Task.shipped("ar-en", "Arabic → English", "arabic_english", "ar")
ENGLISH_HINDI = Task.shipped("en-hi", "English → Hindi", "english_hindi", "en")
CHAT = Task.shipped("chat", "Chatbot", "chatbot", "en")
TASKS = (ARABIC_ENGLISH, ENGLISH_HINDI, CHAT)


def added_models() -> dict[str, ModelInfo]:
    added: dict[str, ModelInfo] = st.session_state.setdefault("added models", {})
    return added


def trained_tasks() -> dict[str, Task]:
    """A task for each of the visitor's runs that has a usable model."""
    tasks, home = {}, visitor.home()
    for run in saved_runs(home).values() if home else ():
        with suppress(NazarError):  # the Train page says what is wrong with a damaged run
            if run.has_model:
                described = (run.path / SETTINGS_FILE).stat().st_mtime_ns
                tasks[run.name] = _task_of(run.path, run.version(), described)
    return tasks


def all_models() -> dict[str, ModelInfo]:
    tasks = (*TASKS, *trained_tasks().values())
    return {name: model for task in tasks for name, model in task.models.items()} | added_models()


@lru_cache(maxsize=64)
def _task_of(path: Path, version: int, described: int) -> Task:
    """Its examples are validation sentences, which the model never trained on."""
    run = Run(path)
    pairs = run.pairs(VALIDATION_FILE) if (run.path / VALIDATION_FILE).is_file() else []
    short = list(islice((source for source, _ in pairs if 4 < len(source) < 45), 100))
    own = Examples(run.name, dict.fromkeys([run.recipe().watched, *short[::25]], ""), more=short)
    reads, models = run.settings.source.language, {run.name: run.info}
    return Task(run.name, run.name, "your_models", reads, f"text_{path.name}", models, own)
