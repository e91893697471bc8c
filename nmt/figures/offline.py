"""Slides as one HTML file that holds its scripts and fonts, and makes no request."""

import base64
import json
from collections.abc import Sequence

import regex

from nmt.figures.diagram import diagram
from nmt.figures.slides import Slide
from nmt.paths import app_path

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline'">
<title>Nazar</title><link rel="icon" href="{icon}"><style>{styles}</style>
<script type="importmap">{modules}</script>
<script type="application/json" id="data">{data}</script>
</head><body class="nz-offline">
<script type="module">import "nazar/offline.js";</script></body></html>
"""


def offline_page(slides: Sequence[Slide], present: bool) -> str:
    """With `present` it opens in presenter mode."""
    web = app_path("assets", "web")

    def font(match: regex.Match[str]) -> str:
        return _data_url("font/ttf", app_path("assets", "fonts", match[1]).read_bytes())

    # A module that comes from a data: address can import only by a name in the import map.
    modules = {
        f"nazar/{path.name}": _data_url(
            "text/javascript", path.read_bytes().replace(b'from "./', b'from "nazar/')
        )
        for path in sorted(web.glob("*.js"))
    }
    styles = "".join((web / f"{name}.css").read_text("utf-8") for name in ("fonts", "figure"))
    data = {"slides": list(map(diagram, slides)), "present": present}
    return _PAGE.format(
        icon=_data_url("image/svg+xml", (web / "icon.svg").read_bytes()),
        styles=regex.sub(r"nazar/fonts/([\w.-]+)", font, styles),
        modules=json.dumps({"imports": modules}),
        data=json.dumps(data).replace("<", "\\u003c"),
    )


def _data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
