"""The screen of Your models on which one adds a model."""

from collections.abc import Callable, Collection

import streamlit as st

from nmt.loading import NEEDS_PYTORCH, has_pytorch
from nmt.store import hub
from nmt.ui.adding import add, is_being_added
from nmt.ui.chrome import say, show_errors
from nmt.ui.tasks import YOUR_MODELS


def add_model_screen(addresses: Collection[str], select: Callable[[str], object]) -> None:
    """`addresses` are those of the models that are here. `select` opens one by its name."""
    left, right = st.columns([3, 2], gap="large")
    with left:
        say("From Hugging Face", "subheading")
        can_load = has_pytorch()
        if not can_load:
            say(NEEDS_PYTORCH, "hint")
        _suggestions(addresses, can_load)
        if can_load:
            _any_model()
    with right:
        say("Your own attention arrays", "subheading")
        with show_errors():
            _arrays(select)
        say("Your own network", "subheading")
        say("A model that you train appears here, as soon as its run has begun.", "note")
        st.page_link("pages/train.py", label="Train a model")


def _suggestions(addresses: Collection[str], can_load: bool) -> None:
    for suggestion in hub.suggestions():
        address = hub.address_of(suggestion)
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            with st.container(gap=None):
                say(f"{suggestion.title} · about {suggestion.megabytes} MB", "name")
                say(suggestion.about, "note")
            st.button(
                "Added" if address in addresses else "Add",
                key=f"add {address}",
                width=80,
                disabled=not can_load or address in addresses or is_being_added(suggestion),
                on_click=add,
                args=(address, YOUR_MODELS),
            )


def _any_model() -> None:
    with st.form("hub", border=False):
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            typed = st.text_input(
                "Another model's name or folder",
                placeholder="google/flan-t5-small",
                help="A name is downloaded. For NLLB add two codes: NAME,arb_Arab,eng_Latn",
            )
            is_submitted = st.form_submit_button("Add it", width=80)
        if is_submitted:
            with show_errors():
                add(hub.typed_address(typed), YOUR_MODELS)
                st.rerun()


def _arrays(select: Callable[[str], object]) -> None:
    pass
