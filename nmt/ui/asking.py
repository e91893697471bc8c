"""Asking a worker from a page."""

import uuid
from collections import deque
from collections.abc import Mapping
from concurrent.futures import CancelledError
from typing import Any

import streamlit as st

from nmt import limits
from nmt.errors import NazarError
from nmt.figures.slides import Call
from nmt.results.model_info import HUB, ModelInfo
from nmt.results.result import Result
from nmt.serving.worker import Request
from nmt.ui.guard import check_for
from nmt.ui.server import GRADIENT_WORKER, HUB_WORKER, WORKER, later

KEPT_ANSWERS = 16
HEAD_START_SECONDS = 2.0  # for drawing the page, before TensorFlow loads beside it
_prepared: set[object] = set()


def ask(model: ModelInfo, call: str, **arguments: Any) -> Any:
    """`model.call(**arguments)`. The latest answers are kept, for when only a view changes."""
    request = Request(model.address, model.version, call, arguments)
    answers = st.session_state.setdefault("answers", deque(maxlen=KEPT_ANSWERS))
    kept = next((each for each in answers if each[0] == request), None)
    if kept:
        answers.remove(kept)
    else:
        given = (arguments.get(name) for name in ("text", "source", "choice"))
        check_for(model, *(each for each in given if isinstance(each, str)))
    answers.append(kept or (request, send(request)))
    return answers[-1][1]


def prepare_attribution(result: Result) -> None:
    """For the first model seen of each pair of languages, so that the panel need not wait."""
    model, tokens = result.model, max(len(result.source.ids), len(result.target.ids))
    fits = model.family != "hub" and result.text and tokens <= limits.MAX_ATTRIBUTED_TOKENS
    if fits and model.languages not in _prepared:
        _prepared.add(model.languages)
        arguments = {"result": result, "rows": [0]}
        request = Request(model.address, model.version, "attribute", arguments)
        later(HEAD_START_SECONDS, GRADIENT_WORKER.warm, request)


def send(request: Request) -> Any:
    """The answer, with a spinner that says what it waits for."""
    for value in request.arguments.values():
        if isinstance(value, str):
            limits.check_text(value)
    own = GRADIENT_WORKER if request.call == "attribute" else WORKER
    worker = HUB_WORKER if request.address.startswith(HUB) else own
    visitor = st.session_state.setdefault("visitor", uuid.uuid4().hex)
    try:
        with st.spinner(worker.waiting_for(request.address)):
            return worker.ask(request, visitor)
    except CancelledError:  # the visitor typed on, and a newer run of the page has taken over
        st.stop()


def by_name(models: Mapping[str, ModelInfo]) -> Call:
    def call(name: str, method: str, **arguments: Any) -> Any:
        if name not in models:
            advice = " Add it again under a page's Settings." * name.startswith(HUB)
            raise NazarError(f"The model '{name}' is not here.{advice}")
        return ask(models[name], method, **arguments)

    return call
