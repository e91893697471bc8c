"""Asking a worker from a page."""

import threading
import uuid
from collections import deque
from collections.abc import Mapping
from concurrent.futures import CancelledError
from functools import cache
from typing import Any

import streamlit as st

from nmt import limits
from nmt.errors import NazarError
from nmt.figures.slides import Call
from nmt.processes.worker import Request
from nmt.results.listing import HUB, Listing
from nmt.store.openings import opening
from nmt.text.topics import DECLINED, is_about_a_group
from nmt.ui.server import HUB_WORKER, WORKER

KEPT_ANSWERS = 16
# The browser gets the cores to draw the first example before TensorFlow starts to load.
HEAD_START_SECONDS = 1.8


def ask(model: Listing, call: str, **arguments: Any) -> Any:
    """`model.call(**arguments)`. The latest answers are kept, for when only a view changes."""
    request = Request(model.address, model.version, call, arguments)
    usual = arguments.get("beam") == model.beam and not arguments.get("temperature")
    if call == "sentences" and usual and not WORKER.has_loaded(model.address):
        recorded = opening(model, arguments["text"])
        if recorded:
            _warm_soon(model.address, model.version)
            return [recorded]
    answers = st.session_state.setdefault("answers", deque(maxlen=KEPT_ANSWERS))
    kept = next((each for each in answers if each[0] == request), None)
    if kept:
        answers.remove(kept)
    answers.append(kept or (request, send(request)))
    return answers[-1][1]


@cache
def _warm_soon(address: str, version: int) -> None:
    threading.Timer(HEAD_START_SECONDS, WORKER.warm, (address, version)).start()


def send(request: Request) -> Any:
    """The answer, with a spinner that says what it waits for."""
    for value in request.arguments.values():
        if isinstance(value, str):
            limits.check_text(value)
    worker = HUB_WORKER if request.address.startswith(HUB) else WORKER
    visitor = st.session_state.setdefault("visitor", uuid.uuid4().hex)
    try:
        with st.spinner(worker.waiting_for(request.address)):
            return worker.ask(request, visitor)
    except CancelledError:  # the visitor typed on, and a newer run of the page has taken over
        st.stop()


def declines(model: Listing, text: str) -> bool:
    return model.task == "chat" and is_about_a_group(model.normaliser(text))


def by_name(models: Mapping[str, Listing]) -> Call:
    def call(name: str, method: str, **arguments: Any) -> Any:
        if name not in models:
            advice = " Add it again under a page's Settings." * name.startswith(HUB)
            raise NazarError(f"The model '{name}' is not here.{advice}")
        model, text = models[name], arguments.get("text") or arguments.get("source", "")
        if declines(model, text):
            raise NazarError(DECLINED)
        return ask(model, method, **arguments)

    return call
