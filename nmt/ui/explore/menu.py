"""The Explore menu, which offers the panels that suit a model, and the panel that it opens."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st
from msgspec.structs import replace

from nmt.results.model_info import Ability, ModelInfo
from nmt.results.result import Result
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.chrome import say, show_errors
from nmt.ui.explore import attribution, beam, choices, edit, heads, masks, test_set
from nmt.ui.explore.picks import numbered


class Entry(NamedTuple):
    """A panel, with the abilities that it `needs` of a model."""

    title: str
    how_to_read: str
    draw: Callable[[Scene, Result], None]
    needs: tuple[Ability, ...] = ()
    needs_attention: bool = False
    needs_typing: bool = False


PANELS = {
    "heads": Entry(
        "All layers and heads",
        "Each thumbnail is one head's heatmap, with the layers running down and the heads across; "
        "click to open it.",
        heads.draw,
        needs_attention=True,
    ),
    "choices": Entry(
        "Confidence and runners-up",
        "Each row is a word, how sure the model was of it, and what it nearly wrote: pick one, and "
        "the model goes on from there.",
        choices.draw,
        (Ability.WRITE,),
    ),
    "masks": Entry(
        "Runners-up for a mask",
        "Each row is a mask: the token that the model put there, how sure it was, and what it "
        "nearly chose.",
        masks.draw,
        (Ability.READ,),
        needs_typing=True,
    ),
    "edit": Entry(
        "Edit the attention",
        "If attention matters, making the model look elsewhere should change what it writes.",
        edit.draw,
        (Ability.WRITE, Ability.EDIT_ATTENTION),
        needs_attention=True,
    ),
    "beam": Entry(
        "The beam search",
        "Time runs to the right, the winner is the top row, and a branch stops where the search "
        "dropped it; click a token to see its hypothesis.",
        beam.draw,
        (Ability.WRITE,),
    ),
    "attribution": Entry(
        "Is attention the explanation?",
        attribution.HOW_TO_READ,
        attribution.draw,
        (Ability.GRADIENTS,),
    ),
    "test": Entry(
        "A test set",
        "Each row is a sentence, the worst first; click one to see its heatmap.",
        test_set.draw,
        (Ability.WRITE,),
    ),
}


def panels_for(model: ModelInfo, is_typed: bool = True) -> list[str]:
    return [
        name
        for name, panel in PANELS.items()
        if all(map(model.can, panel.needs))
        and (model.attends or not panel.needs_attention)
        and (is_typed or not panel.needs_typing)
    ]


def choose_panel(model: ModelInfo, is_typed: bool = True) -> str | None:
    names, key = panels_for(model, is_typed), "explore menu"
    if not names:
        return None
    if st.session_state.get(key) not in (None, *names):
        st.session_state[key] = None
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
        say(panel.how_to_read, "message")
        if sentences[1:] and name != "test":
            texts = [sentence.source.text for sentence in sentences]
            result = sentences[numbered("Sentence", "sentence", texts)]
        panel.draw(replace(scene, caption=""), result)
