"""The three tasks: their pages, languages and examples."""

import json
from dataclasses import dataclass
from functools import cached_property

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from nmt.paths import app_path
from nmt.text.scripts import word_counts
from nmt.ui.chrome import say

LANGUAGES = {"ar": "Arabic", "en": "English", "hi": "Hindi"}


@dataclass(frozen=True)
class Task:
    """`name` is the task's folder in the catalogue, and `reads` the language of its input."""

    name: str
    title: str
    script: str
    reads: str

    @property
    def text_key(self) -> str:
        """The text box's key, which is also its parameter in the URL."""
        return f"text_{self.reads}"

    def page(self) -> StreamlitPage:
        return st.Page(f"pages/{self.script}.py", title=self.title)

    @cached_property
    def examples(self) -> list[str]:
        examples: list[str] = json.loads(app_path("assets", "examples.json").read_bytes())[
            self.name
        ]
        return examples


ARABIC_ENGLISH = Task("ar-en", "Arabic → English", "arabic_english", "ar")
ENGLISH_HINDI = Task("en-hi", "English → Hindi", "english_hindi", "en")
CHAT = Task("chat", "Chatbot", "chatbot", "en")
TASKS = (ARABIC_ENGLISH, ENGLISH_HINDI, CHAT)


def other_language(task: Task, text: str) -> str | None:
    """The language that `text` seems to be in, if none of it is in the script the task reads."""
    counts = word_counts(text)
    likeliest = max(counts, key=counts.__getitem__)
    return likeliest if counts[likeliest] and not counts[task.reads] else None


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
    if task != ENGLISH_HINDI:
        st.page_link(ENGLISH_HINDI.page(), label=f"Go to {ENGLISH_HINDI.title}")
