"""The text box that updates as one types, and its example chips."""

from collections.abc import Callable

import streamlit as st

from nmt.text.scripts import direction
from nmt.ui.chrome import unmarked
from nmt.ui.tasks import Task


def text_box(task: Task) -> str:
    text = st.text_input(
        task.prompt,
        task.examples[0],
        key=task.text_key,
        bind="query-params",
        live="150ms",
        placeholder=task.prompt,
        autocomplete="off",
        label_visibility="collapsed",
    )
    if direction(text) == "rtl":  # also when an Arabic sentence opens with a Latin name
        rule = "direction: rtl; unicode-bidi: normal !important"
        st.html(f'<style>[class*="st-key-text_"] input {{ {rule} }}</style>')
    return text


def example_chips(examples: list[str], take: Callable[[str], object]) -> None:
    """`take` is called with an example when it is clicked, before the page runs again."""

    def clicked() -> None:
        take(st.session_state["example"])
        st.session_state["example"] = None

    if examples:
        st.pills(
            "Examples",
            examples,
            format_func=unmarked,
            key="example",
            on_change=clicked,
            label_visibility="collapsed",
            wrap=False,
        )


def fill_from_chips(task: Task) -> None:
    example_chips(task.examples[1:], lambda text: st.session_state.update({task.text_key: text}))
