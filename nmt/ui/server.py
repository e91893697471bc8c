"""What the web server holds for all visitors: the workers and the static files."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from nmt.paths import app_path
from nmt.serving.pool import WORKER, WORKERS
from nmt.serving.proxy import Request
from nmt.ui.gate import Gate
from nmt.ui.tasks import FIRST_TASK


def later(seconds: float, call: Callable[[Any], object], argument: object) -> None:
    timer = threading.Timer(seconds, call, [argument])
    timer.daemon = True
    timer.start()


def middleware() -> list[Middleware]:
    return [Middleware(Gate)]


class _Current(StaticFiles):
    """A browser asks each time, or after an upgrade it would run old scripts on new data."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


def routes() -> list[BaseRoute]:
    """Fonts and scripts, all from this machine, under `nazar/`."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")

    def home(request: HTTPConnection) -> RedirectResponse:
        return RedirectResponse(f"{base}/?{request.url.query}".removesuffix("?"))

    # Streamlit serves the first page at the root only, and calls its own name unknown.
    return [
        Route(f"{base}/{FIRST_TASK.script}", home),
        Mount(f"{base}/nazar/fonts", StaticFiles(directory=app_path("assets", "fonts"))),
        Mount(f"{base}/nazar/web", _Current(directory=app_path("assets", "web"))),
    ]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # When a page from another origin connects, Streamlit asks a public service for this machine's
    # address. It has no setting to turn that off.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    WORKER.warm(Request(FIRST_TASK.first.address, FIRST_TASK.first.version))
    # Streamlit's widgets import this when first drawn. By then, the browser is busy loading anyway.
    later(0.2, import_module, "streamlit.emojis")
    try:
        yield
    finally:
        for worker in WORKERS:
            worker.stop()
