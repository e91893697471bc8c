"""A translation page: a text box, examples, and a figure for each sentence."""

import math

import streamlit as st

from nmt.errors import NazarError
from nmt.processes.worker import Answer, Request
from nmt.text.scripts import direction
from nmt.ui.asking import ask
from nmt.ui.attention import show_attention
from nmt.ui.chrome import say
from nmt.ui.controls import Choice, choose, model_card
from nmt.ui.tasks import LANGUAGES, Task, other_language, point_elsewhere

SENTENCES_AT_ONCE = 25
WIDEST_BEAM = 8


def translation_page(task: Task) -> None:
    prompt = f"Type a sentence in {LANGUAGES[task.reads]}"
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text = st.text_input(
            prompt,
            task.examples[0],
            key=task.text_key,
            bind="query-params",
            live="150ms",
            placeholder=prompt,
            autocomplete="off",
            label_visibility="collapsed",
        )
        with st.popover("Settings"):
            choice = choose(task)
            beam = st.slider(
                "Beam",
                1,
                WIDEST_BEAM,
                choice.folder.settings.beam,
                key=f"beam {choice.name}",
                help="How many translations the search keeps alive. 1 is greedy search.",
            )
    st.pills(
        "Examples",
        task.examples[1:],
        key="example",
        on_change=_take_example,
        args=(task,),
        label_visibility="collapsed",
        wrap=False,
    )
    if direction(text) == "rtl":  # also when an Arabic sentence opens with a Latin name
        rule = "direction: rtl; unicode-bidi: normal !important"
        st.html(f"<style>.st-key-{task.text_key} input {{ {rule} }}</style>")

    with st.container(key="results"):
        language = other_language(task, text)
        if not choice.folder.source.normaliser(text):
            say(f"{prompt}, or pick an example, to see what the model looks at.", "prompt")
        elif language is None or _insists(task, text, language):
            try:
                _show(ask(Request(choice.folder.path, text, beam)), choice)
            except NazarError as error:
                say(str(error), "error")
    model_card(choice)


def _take_example(task: Task) -> None:
    st.session_state.update({task.text_key: st.session_state["example"], "example": None})


def _insists(task: Task, text: str, language: str) -> bool:
    point_elsewhere(task, text, language)
    return st.toggle("Translate it here anyway")


def _show(sentences: Answer, choice: Choice) -> None:
    first = 0
    if len(sentences) > 1:
        whole = " ".join(sentence.text for sentence in sentences)
        say(whole, "paragraph", choice.folder.settings.target.language)
    if len(sentences) > SENTENCES_AT_ONCE:
        say(f"{len(sentences)} sentences, {SENTENCES_AT_ONCE} heatmaps at a time.", "note")
        first = SENTENCES_AT_ONCE * (
            st.pagination(math.ceil(len(sentences) / SENTENCES_AT_ONCE)) - 1
        )
    for index, sentence in enumerate(sentences[first : first + SENTENCES_AT_ONCE]):
        show_attention(sentence, choice, key=f"sentence{index}")
