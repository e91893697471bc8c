"""What every page has: the title, the logo, the styles, and plain-text messages."""

import html
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import plotly.graph_objects as go
import regex
import streamlit as st

from nmt.errors import NazarError
from nmt.paths import app_path
from nmt.text.scripts import direction
from nmt.ui.guard import FixedReply


def draw() -> None:
    web = app_path("assets", "web")
    st.set_page_config(page_icon=str(web / "icon.svg"), layout="wide")
    st.logo(str(web / "logo.svg"), size="large")
    st.html(web / "fonts.css")
    st.html(web / "app.css")


def say(text: str, style: str, language: str | None = None) -> None:
    """Show `text` literally, with the class `nz-STYLE`. Streamlit's own calls read Markdown."""
    attributes = f'class="nz-{style}" dir="{direction(text)}"'
    attributes += f' lang="{html.escape(language)}"' if language else ""
    attributes += ' role="alert"' if style == "error" else ""
    attributes += ' role="status"' if style == "help" else ""
    content = html.escape(text)
    if len(lines := text.splitlines(keepends=True)) > 1:  # each in its own direction
        content = "".join(f'<span dir="{direction(s)}">{html.escape(s)}</span>' for s in lines)
    st.html(f"<p {attributes}>{content}</p>")


def explain(error: NazarError) -> None:
    """A fixed reply is nobody's mistake, so it does not look like one."""
    if isinstance(error, FixedReply):
        say(str(error), "help" if error.offers_help else "hint")
    else:
        say(str(error), "error")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A small table of literal text, each cell in its own direction."""

    def line(cells: Sequence[str], tag: str) -> str:
        inner = (f'<{tag} dir="{direction(cell)}">{html.escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(inner)}</tr>"

    body = "".join(line(row, "td") for row in rows)
    st.html(f'<table class="nz-table">{line(header, "th")}{body}</table>')


def unmarked(text: str) -> str:
    """`text` for a widget's label, which is always read as Markdown.

    Streamlit finds links, icons and emoji codes after unescaping, so a word joiner breaks those.
    """
    broken = regex.sub(r"(?<=[:@]|www)(?=\S)|(?<=[<>-])(?=[>=-])", "\u2060", text)
    return regex.sub(r"[[:punct:]]", lambda m: "\\" + m[0] if m[0].isascii() else m[0], broken)


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(5, 5 * round(seconds / 5))} seconds"


@contextmanager
def show_errors() -> Iterator[None]:
    """Show a NazarError where it arose, and go on with the rest of the page."""
    try:
        yield
    except NazarError as error:
        explain(error)


def on_error(error: Exception) -> bool:
    """One plain line in place of a traceback, which goes to the terminal only."""
    known = isinstance(error, NazarError)
    say(str(error) if known else "Something went wrong. The terminal has the details.", "error")
    return True
