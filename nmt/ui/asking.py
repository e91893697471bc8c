"""Calling a model from a page."""

import uuid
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
from nmt.ui.answers import answers
from nmt.ui.guard import check_for
from nmt.ui.server import later

HEAD_START_SECONDS = 2.0  # for drawing the page, before TensorFlow loads beside it
_prepared: set[object] = set()


def remote(model: ModelInfo, keep: bool = True) -> ModelProxy:
    """The model, in its worker. With `keep`, the latest answers serve again when only the view
    changes. No text that has a fixed reply reaches a model that writes freely."""
    send: Callable[[Request], Any] = partial(_guarded, model)
    if keep:
        send = partial(answers().get, send)
    return ModelProxy(model.address, model.version, send)


def by_name(models: Mapping[str, ModelInfo], keep: bool = True) -> Callable[[str], ModelProxy]:
    def find(name: str) -> ModelProxy:
        if name not in models:
            raise NazarError(f"The model '{name}' is not here. Add it under Your models.")
        return remote(models[name], keep)

    return find


def warm(model: ModelInfo) -> None:
    """Have the model loaded in the background, so that its first answer need not wait."""
    request = Request(model.address, model.version)
    if not worker_for(request).has_loaded(model.address):
        worker_for(request).warm(request)


def prepare_attribution(result: Result) -> None:
    """Load TensorFlow for the first model seen of each pair of languages, so that the attribution
    panel need not wait for it."""
    model = result.model
    request = Request(model.address, model.version, Model.attribute, (result, [0]))
    fits = result.text and attributed_tokens(result) <= limits.MAX_ATTRIBUTED_TOKENS
    if fits and worker_for(request) is GRADIENT_WORKER and model.languages not in _prepared:
        _prepared.add(model.languages)
        later(HEAD_START_SECONDS, GRADIENT_WORKER.warm, request)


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
