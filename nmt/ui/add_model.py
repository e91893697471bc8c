"""The screen of Your models on which one adds a model."""

from collections.abc import Callable, Collection

import streamlit as st

from nmt.loading import NEEDS_PYTORCH, has_pytorch
from nmt.paths import data_path
from nmt.results.saving import read_result
from nmt.serving.arrays import keep_arrays
from nmt.store import hub
from nmt.ui.adding import add, is_being_added
from nmt.ui.chrome import say, show_errors
from nmt.ui.tasks import YOUR_MODELS

ARRAY_FORMATS = (
    "An .npz file from `result.save`, or with the arrays `attention`, `source` and `target`; or "
    "the soft alignments that Marian, fairseq or OpenNMT-py print."
)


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
            label = "Add"
            if address in addresses:
                label = "Added"
            elif is_being_added(suggestion):
                label = "Adding"
            st.button(
                label,
                key=f"suggested {address}",
                width=80,
                disabled=label != "Add" or not can_load,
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
    # Each upload gets a new, empty uploader, so that no later run adds the same file again.
    uploads: int = st.session_state.get("arrays uploaded", 0)
    file = st.file_uploader(
        "A saved result, or soft alignments", key=f"arrays {uploads}", help=ARRAY_FORMATS
    )
    with st.expander("Marian's output also needs its input"):
        source = st.file_uploader("Marian's input file: add it first", key=f"source {uploads}")
    if file is not None:
        result = read_result(file.getvalue(), file.name, source.getvalue() if source else None)
        select(keep_arrays(data_path(), result, file.name).info.name)
        st.session_state["arrays uploaded"] = uploads + 1
        st.rerun()
