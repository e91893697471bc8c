"""Middleware for visitors who are not at this machine: their uploads, and a class's cookie."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nmt.ui.visitor import CLASS_UPLOAD_MB, COOKIE, in_class, is_direct

COOKIE_SECONDS = 30 * 24 * 3600


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope) if scope["type"] == "http" else None
        if request is None or is_direct(request.headers, request.client and request.client.host):
            await self.app(scope, receive, send)
            return
        # Streamlit takes a file from any session, whether or not a page offered an uploader.
        size = request.headers.get("content-length", "")
        allowed = in_class() and size.isdecimal() and int(size) <= (CLASS_UPLOAD_MB + 1) << 20
        if request.method == "PUT" and not allowed:
            await PlainTextResponse("This upload is not allowed here.", 403)(scope, receive, send)
            return

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                rules = f"Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
                cookie = f"{COOKIE}={secrets.token_hex()}; {rules}"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        page = "text/html" in request.headers.get("accept", "")
        new = page and in_class() and COOKIE not in request.cookies
        await self.app(scope, receive, with_cookie if new else send)
