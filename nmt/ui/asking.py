"""Asking the worker from a page."""

import uuid
from concurrent.futures import CancelledError

import streamlit as st

from nmt import limits
from nmt.processes.worker import Answer, Request
from nmt.ui.server import WORKER


def ask(request: Request) -> Answer:
    """The answer, with a spinner that says what it waits for. A visitor's last answer is kept."""
    limits.check_text(request.text)
    last: tuple[Request, Answer] | None = st.session_state.get("last_answer")
    if last and last[0] == request:
        return last[1]
    visitor = st.session_state.setdefault("visitor", uuid.uuid4().hex)
    try:
        with st.spinner(WORKER.waiting_for(request.folder)):
            answer = WORKER.ask(request, visitor).result()
    except CancelledError:  # the visitor typed on, and a newer run of the page has taken over
        st.stop()
    st.session_state["last_answer"] = request, answer
    return answer
