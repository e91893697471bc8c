"""Adding a Hugging Face model from a page: the offer, and the progress."""

from collections.abc import Callable

import streamlit as st

from nmt.paths import data_path
from nmt.serving import adding
from nmt.serving.adding import Addition
from nmt.store import hub
from nmt.store.tasks import Suggestion
from nmt.ui.chrome import say, unmarked
from nmt.ui.controls import select_model
from nmt.ui.tasks import YOUR_MODELS, Task
from nmt.ui.visitor import is_local

POLL_SECONDS = 0.5


def add(address: str, page: str) -> None:
    if is_local():
        _watched()[address] = adding.start(address, data_path(), page)


def is_being_added(suggestion: Suggestion) -> bool:
    return any(each.address == hub.address_of(suggestion) for each in adding.under_way())


def offer_suggested(task: Task, selected: str) -> None:
    """One button that switches to the task's suggested model, and first adds it if need be."""
    if not (suggestion := task.suggested) or not is_local() or is_being_added(suggestion):
        return
    address = hub.address_of(suggestion)
    name = next((name for name, model in task.models.items() if model.address == address), None)
    if name == selected:
        return
    label = f"Try {suggestion.title}"
    if name is None:
        label += f" (a download of about {suggestion.megabytes} MB)"

    def clicked() -> None:
        if name:
            select_model(task, name)
        else:
            add(address, task.script)

    st.button(label, key="suggested", type="tertiary", on_click=clicked)


def show_additions(page: str, select: Callable[[str], object]) -> None:
    """The progress of the models that this page asked for. Your models shows those of all pages.

    When one has arrived, `select` is called with its name, so call this before the model is chosen.
    """
    if not is_local():
        return
    watched = _watched()
    watched |= {addition.address: addition for addition in adding.under_way()}
    with st.container(key="additions"):
        for address, addition in list(watched.items()):
            if page not in (addition.page, YOUR_MODELS):
                continue
            if not addition.has_ended:
                _progress(addition)
            elif addition.error:
                with st.container(horizontal=True, vertical_alignment="center"):
                    say(addition.error, "error")
                    key = f"dismiss {address}"
                    st.button("Dismiss", key=key, on_click=_dismiss, args=(address,))
            else:
                del watched[address]
                if addition.model and addition.page == page:
                    select(addition.model.name)


@st.fragment(run_every=POLL_SECONDS)
def _progress(addition: Addition) -> None:
    if addition.has_ended:
        st.rerun()
    done, total = addition.report.done, addition.report.total
    if addition.is_loading:
        share, text = 1.0, f"Loading {addition.name}. This takes a moment."
    elif total:
        share = min(done / total, 1.0)
        text = f"Downloading {addition.name}: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB."
    else:
        share, text = 0.0, f"Looking for {addition.name}."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(share, unmarked(text))
        st.button("Cancel", key=f"cancel {addition.address}", on_click=addition.cancel)


def _dismiss(address: str) -> None:
    _watched().pop(address, None)


def _watched() -> dict[str, Addition]:
    """The additions whose outcome this visitor has yet to see, by address."""
    watched: dict[str, Addition] = st.session_state.setdefault("additions watched", {})
    return watched
