"""Text in a script that the page's model does not read."""

import streamlit as st

from nmt.results.model_info import ModelInfo
from nmt.text.scripts import word_counts
from nmt.ui.chrome import say
from nmt.ui.tasks import LANGUAGES, TASKS, Task


def other_language(model: ModelInfo, text: str) -> str | None:
    """The language that `text` seems to be in, if none of it is in the script the model reads.

    A model that does not name its language may read any.
    """
    counts = word_counts(text)
    likeliest = max(counts, key=counts.__getitem__)
    return likeliest if counts[likeliest] and counts.get(model.languages[0]) == 0 else None


def point_elsewhere(task: Task, text: str, language: str) -> None:
    """A hint about text in the wrong script, and a link that takes it to the right page."""
    typed, read = (LANGUAGES.get(code, "another language") for code in (language, task.reads))
    hint = f"This looks like {typed}, and this page reads {read}."
    reader = next((other for other in TASKS.values() if other.reads == language), None)
    writer = next((other for other in TASKS.values() if other.writes == language), None)
    if reader:
        say(hint, "hint")
        st.page_link(reader.page(), label=f"Open it in {reader.title}", query_params={"text": text})
    elif writer:
        say(f"{hint} Nazar's models write {typed} but do not read it.", "hint")
        if writer.name != task.name:
            st.page_link(writer.page(), label=f"Go to {writer.title}")
    else:
        say(hint, "hint")
