"""What every page has: the title, the logo, the styles, and plain-text messages."""

import html

import streamlit as st

from nmt.errors import NazarError
from nmt.paths import app_path
from nmt.text.scripts import direction


def draw() -> None:
    web = app_path("assets", "web")
    st.set_page_config(page_icon=str(web / "icon.svg"), layout="wide")
    st.logo(str(web / "logo.svg"), size="large")
    st.html(web / "app.css")


def say(text: str, style: str, language: str | None = None) -> None:
    """Show `text` literally, with the class `nz-STYLE`. Streamlit's own calls read Markdown."""
    attributes = f'class="nz-{style}" dir="{direction(text)}"'
    attributes += f' lang="{language}"' if language else ""
    attributes += ' role="alert"' if style == "error" else ""
    st.html(f"<p {attributes}>{html.escape(text)}</p>")


def on_error(error: Exception) -> bool:
    """One plain line in place of a traceback, which goes to the terminal only."""
    known = isinstance(error, NazarError)
    say(str(error) if known else "Something went wrong. The terminal has the details.", "error")
    return True
