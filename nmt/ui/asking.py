"""Calling a model from a page."""

import uuid
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

import streamlit as st

from nmt import limits
from nmt.analysis.attribution import attributed_tokens
from nmt.errors import NazarError
from nmt.model import Model
from nmt.results.model_info import ModelInfo
from nmt.results.result import Result
from nmt.serving.pool import GRADIENT_WORKER, worker_for
from nmt.serving.proxy import ModelProxy, Request
from nmt.ui.guard import check_for
from nmt.ui.server import later

KEPT_ANSWERS = 16
HEAD_START_SECONDS = 2.0  # for drawing the page, before TensorFlow loads beside it
_prepared: set[object] = set()


def remote(model: ModelInfo, keep: bool = True) -> ModelProxy:
    """The model, in its worker. With `keep`, the latest answers serve again when only the view
    changes. No text that has a fixed reply reaches a model that writes freely."""
    send = partial(_guarded, model)
    return ModelProxy(model.address, model.version, partial(_kept, send) if keep else send)


def describe(address: str) -> ModelInfo:
    """Load a model that the app does not know yet."""
    return ModelProxy(address, 0, _send).describe()


def by_name(models: Mapping[str, ModelInfo]) -> Callable[[str], ModelProxy]:
    def find(name: str) -> ModelProxy:
        if name not in models:
            raise NazarError(f"The model '{name}' is not here. Add it under Your models.")
        return remote(models[name])

    return find


def warm(model: ModelInfo) -> None:
    """Have the model loaded in the background, so that its first answer need not wait."""
    request = Request(model.address, model.version)
    if not worker_for(request).has_loaded(model.address):
        worker_for(request).warm(request)


def prepare_attribution(result: Result) -> None:
    """For the first model seen of each pair of languages, so that the panel need not wait."""
    model = result.model
    request = Request(model.address, model.version, Model.attribute, (result, [0]))
    fits = result.text and attributed_tokens(result) <= limits.MAX_ATTRIBUTED_TOKENS
    if fits and worker_for(request) is GRADIENT_WORKER and model.languages not in _prepared:
        _prepared.add(model.languages)
        later(HEAD_START_SECONDS, GRADIENT_WORKER.warm, request)


def _kept(send: Callable[[Request], Any], request: Request) -> Any:
    answers = st.session_state.setdefault("answers", deque(maxlen=KEPT_ANSWERS))
    kept = next((each for each in answers if each[0] == request), None)
    if kept:
        answers.remove(kept)
    answers.append(kept or (request, send(request)))
    return answers[-1][1]


def _guarded(model: ModelInfo, request: Request) -> Any:
    named = (value for name, value in request.kwargs.items() if name != "unit")
    texts = [value for value in (*request.args, *named) if isinstance(value, str)]
    for text in texts:
        limits.check_text(text)
    check_for(model, *texts)
    return _send(request)


def _send(request: Request) -> Any:
    """The answer, with a spinner that says what it waits for."""
    worker, visitor = worker_for(request), st.session_state.setdefault("visitor", uuid.uuid4().hex)
    try:
        with st.spinner(worker.waiting_for(request.address)):
            return worker.ask(request, visitor)
    except CancelledError:  # the visitor typed on, and a newer run of the page has taken over
        st.stop()
