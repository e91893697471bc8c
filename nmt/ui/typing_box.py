"""The text box that updates as one types, and the examples that fill it."""

import random
from collections.abc import Callable

import streamlit as st

from nmt.text.scripts import direction
from nmt.ui import address
from nmt.ui.chrome import unmarked
from nmt.ui.tasks import Task

PAUSE_MILLISECONDS = 100  # in typing, after which assets/web/typing.js has the page run
ROMANISED = "hi"  # the language whose script nmt.text.romanise can spell in Latin letters


def text_box(task: Task, name: str = "text", default: str | None = None, prompt: str = "") -> str:
    """`name` is the box's name in the address. By default it opens on the task's first example."""
    key = task.text_key if name == "text" else f"text_{name}_{task.text_key}"
    if default is None:
        default = next(iter(task.examples.look), "")
    text: str = st.text_area(
        prompt or task.prompt,
        height="content",
        placeholder=prompt or task.prompt,
        label_visibility="collapsed",
        **address.seed(name, key, address.text, default),
    )
    # The browser gives a line the direction of its first letter, which is wrong for an Arabic
    # sentence that opens with a Latin name. It can be overruled only for the whole box.
    if {direction(line) for line in text.splitlines() if any(map(str.isalpha, line))} == {"rtl"}:
        own = "".join(c if c.isascii() and (c.isalnum() or c in "_-") else "-" for c in key)
        rule = "direction: rtl; unicode-bidi: normal !important"
        st.html(f"<style>.st-key-{own} textarea {{ {rule} }}</style>")
    address.keep_typed(name, text, default)
    return text


def example_chips(examples: list[str], take: Callable[[str], object]) -> None:
    """`take` is called with an example when it is clicked, before the page runs again."""

    def clicked() -> None:
        if example := st.session_state.get("example"):
            take(example)
        st.session_state["example"] = None

    if examples:
        st.pills(
            "Examples",
            examples,
            format_func=lambda example: unmarked(example.replace("\n", " ⏎ ")),
            key="example",
            on_change=clicked,
            label_visibility="collapsed",
            wrap=False,
            width="stretch",
        )


def fill_from_chips(task: Task) -> None:
    example_chips(list(task.examples.look), lambda text: _fill(task, text))


def _fill(task: Task, text: str) -> None:
    st.session_state[task.text_key] = text
    address.count_choice()


def surprise_button(task: Task) -> None:
    def draw() -> None:
        others = set(task.examples.more) - {st.session_state.get(task.text_key)}
        _fill(task, random.choice(list(others) or task.examples.more))

    if task.examples.more:
        st.button("Surprise me", on_click=draw, help="Another sentence that it never trained on.")


def gloss_toggle(task: Task) -> bool:
    if not (task.examples.glossary or ROMANISED in (task.reads, task.writes)):
        return False
    glosses = st.toggle(
        "Romanise and gloss",
        help="The examples have glosses, which are model-labelled. Any Hindi is romanised.",
        **address.seed("glosses", "glosses", address.flag, False),
    )
    address.keep(glosses=glosses)
    return glosses
