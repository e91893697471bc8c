"""What the web server holds for all visitors: the workers and the static files."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from nmt.paths import app_path
from nmt.processes.worker import Worker
from nmt.ui.gate import Gate
from nmt.ui.tasks import TASKS

WORKER = Worker("TensorFlow", threads=8)
HUB_WORKER = Worker("PyTorch", threads=1)  # its tokenizers and its seed cannot be shared


def middleware() -> list[Middleware]:
    return [Middleware(Gate)]


def routes() -> list[BaseRoute]:
    """Fonts, our scripts and Plotly's, all from this machine, under `nazar/`."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    folders = {
        "fonts": app_path("assets", "fonts"),
        "web": app_path("assets", "web"),
        "plotly": Path(str(files("plotly"))) / "package_data",
    }

    def home(request: Request) -> RedirectResponse:
        return RedirectResponse(f"{base}/?{request.url.query}".removesuffix("?"))

    # Streamlit serves the first page at the root only, and calls its own name unknown.
    return [
        Route(f"{base}/{TASKS[0].script}", home),
        *(Mount(f"{base}/nazar/{n}", StaticFiles(directory=path)) for n, path in folders.items()),
    ]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # When a page from another origin connects, Streamlit asks a public service for this machine's
    # address. It has no setting to turn that off.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # Streamlit's widgets import these when first drawn. Now, the browser is busy loading anyway.
    slow = ("pandas", "streamlit.emojis")
    threading.Thread(target=lambda: list(map(import_module, slow)), daemon=True).start()
    try:
        yield
    finally:
        WORKER.stop()
        HUB_WORKER.stop()
