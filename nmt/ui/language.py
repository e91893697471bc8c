"""Text in a script that the page does not read."""

import streamlit as st

from nmt.text.scripts import word_counts
from nmt.ui.chrome import say
from nmt.ui.tasks import ENGLISH_HINDI, LANGUAGES, TASKS, Task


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
        st.page_link(right.page(), label=f"Open it in {right.title}", query_params={"text": text})
        return
    say(f"{hint} Nazar's models write Hindi but do not read it.", "hint")
    if task is not ENGLISH_HINDI:
        st.page_link(ENGLISH_HINDI.page(), label=f"Go to {ENGLISH_HINDI.title}")
