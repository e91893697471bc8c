"""What a page translates: its models, its language and its examples."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nmt.errors import NazarError
from nmt.paths import app_path
from nmt.store.catalogue import catalogue, models_for
from nmt.store.folder import ModelFolder
from nmt.store.runs import VALIDATION_FILE, Run, saved_runs
from nmt.text.scripts import word_counts
from nmt.ui.chrome import is_local, say

LANGUAGES = {"ar": "Arabic", "en": "English", "hi": "Hindi"}
EXAMPLES: dict[str, list[str]] = json.loads(app_path("assets", "examples.json").read_bytes())


@dataclass(frozen=True)
class Task:
    """`reads` is the input's language. `text_key` names the text box, in the URL too."""

    name: str
    title: str
    script: str
    reads: str
    text_key: str
    models: Mapping[str, ModelFolder]
    examples: list[str]

    @classmethod
    def shipped(cls, name: str, title: str, script: str, reads: str) -> "Task":
        models = {model: catalogue()[model] for model in models_for(name)}
        return cls(name, title, script, reads, f"text_{reads}", models, EXAMPLES[name])

    @classmethod
    def of_run(cls, name: str, run: Run) -> "Task":
        """Its examples are validation sentences, which the model never trained on."""
        pairs = run.pairs(VALIDATION_FILE) if (run.path / VALIDATION_FILE).is_file() else []
        short = (source for source, _ in pairs if 8 < len(source) < 45)
        examples = list(dict.fromkeys([run.recipe().watched, *islice(short, 0, 80, 20)]))
        reads = run.settings.source.language
        key = "text_" + name.removeprefix("runs/")
        return cls(name, name, "your_models", reads, key, {name: run}, examples)

    @property
    def prompt(self) -> str:
        language = LANGUAGES.get(self.reads)
        return f"Type a sentence in {language}" if language else "Type something for the model"

    def page(self) -> StreamlitPage:
        return st.Page(f"pages/{self.script}.py", title=self.title)


ARABIC_ENGLISH = Task.shipped("ar-en", "Arabic → English", "arabic_english", "ar")
ENGLISH_HINDI = Task.shipped("en-hi", "English → Hindi", "english_hindi", "en")
CHAT = Task.shipped("chat", "Chatbot", "chatbot", "en")
TASKS = (ARABIC_ENGLISH, ENGLISH_HINDI, CHAT)


def trained_tasks() -> dict[str, Task]:
    """A task for each run that has a usable model, for a visitor at this machine only."""
    tasks = {}
    for name, run in saved_runs().items() if is_local() else ():
        with suppress(NazarError):  # the Train page says what is wrong with a damaged run
            if run.has_model:
                tasks[f"runs/{name}"] = Task.of_run(f"runs/{name}", run)
    return tasks


def other_language(task: Task, text: str) -> str | None:
    """The language that `text` seems to be in, if none of it is in the script the task reads."""
    counts = word_counts(text)
    likeliest = max(counts, key=counts.__getitem__)
    return likeliest if counts[likeliest] and counts.get(task.reads) == 0 else None


def point_elsewhere(task: Task, text: str, language: str) -> None:
    """A hint about text in the wrong script, and a link that takes it to the right page."""
    hint = f"This looks like {LANGUAGES[language]}, and this page reads {LANGUAGES[task.reads]}."
    if right := next((other for other in TASKS if other.reads == language), None):
        say(hint, "hint")
        st.page_link(
            right.page(), label=f"Open it in {right.title}", query_params={right.text_key: text}
        )
        return
    say(f"{hint} Nazar's models write Hindi but do not read it.", "hint")
    if task is not ENGLISH_HINDI:
        st.page_link(ENGLISH_HINDI.page(), label=f"Go to {ENGLISH_HINDI.title}")
