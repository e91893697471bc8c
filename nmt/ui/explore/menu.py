"""The one control, and the panel that it opens."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st
from msgspec.structs import replace

from nmt.results.result import Result
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.chrome import say, show_errors
from nmt.ui.explore import attribution, beam, choices, edit, heads, test_set
from nmt.ui.explore.picks import numbered


class Entry(NamedTuple):
    title: str
    how_to_read: str
    draw: Callable[[Scene, Result], None]


PANELS = {
    "heads": Entry(
        "All layers and heads",
        "Each thumbnail is one head's heatmap, with its rows and columns as above; "
        "click to open it.",
        heads.draw,
    ),
    "choices": Entry(
        "Confidence and runners-up",
        "Each row is a word, how sure the model was of it, and what it nearly wrote: pick one, and "
        "the model goes on from there.",
        choices.draw,
    ),
    "edit": Entry(
        "Edit the attention",
        "If attention matters, making the model look elsewhere should change what it writes.",
        edit.draw,
    ),
    "beam": Entry(
        "The beam search",
        "Time runs to the right, the winner is the top row, and a branch stops where the search "
        "dropped it; click a token to see its hypothesis.",
        beam.draw,
    ),
    "attribution": Entry(
        "Is attention the explanation?",
        attribution.HOW_TO_READ,
        attribution.draw,
    ),
    "test": Entry(
        "A test set",
        "Each row is a sentence, the worst first; click one to see its heatmap.",
        test_set.draw,
    ),
}


def choose_panel(names: Sequence[str]) -> str | None:
    key = f"explore {len(names)}"
    name: str | None = st.selectbox(
        "Explore",
        names,
        index=None,
        format_func=lambda each: PANELS[each].title,
        placeholder="Explore",
        label_visibility="collapsed",
        width=270,
        **address.seed("explore", key, address.one_of(names), None, lasts=False),
    )
    address.keep(explore=name)
    return name


def show_panel(name: str | None, scene: Scene, sentences: Sequence[Result]) -> None:
    if name is None:
        return
    panel, result = PANELS[name], sentences[0]
    with st.container(key="explore"), show_errors():
        browser.mount("scroll", "scroll", panel=name, to="explore", block="start")
        if result.model.family == "hub":
            say(
                "These panels work inside Nazar's own networks. Of a Hugging Face model it has "
                "only the output and the attention; choose its layer and head under Settings.",
                "hint",
            )
            return
        say(panel.how_to_read, "message")
        if sentences[1:] and name != "test":
            texts = [sentence.source.text for sentence in sentences]
            result = sentences[numbered("Sentence", "sentence", texts)]
        panel.draw(replace(scene, caption=""), result)
