"""Asking the worker from a page."""

import uuid
from concurrent.futures import CancelledError

import streamlit as st

from nmt import limits
from nmt.processes.worker import Answer, Request
from nmt.store.folder import ModelFolder
from nmt.ui.server import WORKER


def ask(request: Request, slot: str = "") -> Answer:
    """The answer, with a spinner that says what it waits for. Each slot keeps its last answer."""
    limits.check_text(request.text)
    identity = request, ModelFolder(request.folder).version()
    kept, answer = st.session_state.get(f"answer {slot}", (None, ()))
    if kept != identity:
        visitor = st.session_state.setdefault("visitor", uuid.uuid4().hex)
        try:
            with st.spinner(WORKER.waiting_for(request.folder)):
                answer = WORKER.ask(request, visitor + slot).result()
        except CancelledError:  # the visitor typed on, and a newer run of the page has taken over
            st.stop()
        st.session_state[f"answer {slot}"] = identity, answer
    return tuple(answer)
