"""A translation page: a text box, examples, and a figure for each sentence."""

import math

import streamlit as st

from nmt.processes.worker import Answer, Request
from nmt.ui.asking import ask
from nmt.ui.attention import show_attention
from nmt.ui.chrome import explained, say
from nmt.ui.controls import Choice, choose, model_card
from nmt.ui.tasks import Task, other_language, point_elsewhere
from nmt.ui.typing_box import fill_from_chips, text_box

SENTENCES_AT_ONCE = 25
WIDEST_BEAM = 8


def translation_page(task: Task) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text = text_box(task)
        with st.popover("Settings"):
            choice = choose(task)
            beam = st.slider(
                "Beam",
                1,
                max(WIDEST_BEAM, choice.folder.settings.beam),
                choice.folder.settings.beam,
                key=f"beam {choice.name}",
                help="How many translations the search keeps alive. 1 is greedy search.",
            )
    fill_from_chips(task)

    with st.container(key="results"):
        language = other_language(task, text)
        if not choice.folder.source.normaliser(text):
            say(f"{task.prompt}, or pick an example, to see what the model looks at.", "prompt")
        elif language is None or _insists(task, text, language):
            with explained():
                _show(ask(Request(choice.folder.path, text, beam)), choice)
    model_card(choice)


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
