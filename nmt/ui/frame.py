"""What runs around every page: its address, and presenter mode."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from nmt.figures.diagram import diagram
from nmt.figures.slides import Slide
from nmt.paths import app_path
from nmt.talks.scene import Scene
from nmt.ui import address, browser, prepared
from nmt.ui.answers import answers
from nmt.ui.chrome import say, show_errors
from nmt.ui.typing_box import PAUSE_MILLISECONDS


def presenting() -> bool:
    return bool(st.session_state.get("presenting"))


def present(on: bool = True) -> None:
    st.session_state["presenting"] = on


def present_button() -> None:
    st.button("Present", key="present", on_click=present, help="Or press P.")


def offer(scene: Scene | None, slides: list[Slide]) -> None:
    """Presenter mode is to show these, and then the prepared views, in place of the page."""
    st.session_state["offered"] = scene, slides


def turns() -> int:
    """A clicker's presses since the last call, forwards less backwards."""
    st.session_state["paged"] = True
    seen: int = st.session_state.get("turns", 0)
    total: int | None = st.session_state.get("frame-part", {}).get("count")
    st.session_state["turns"] = total = seen if total is None else total
    return total - seen


@contextmanager
def around(page: str) -> Iterator[None]:
    address.begin(page)
    answers().begin_run()
    if address.decides("present"):
        present(bool(address.take("present", address.flag)))
    st.session_state.update(offered=None, paged=False)
    hidden = st.container(key="frame")
    with hidden:
        styles = st.empty()
    if presenting():
        rules = app_path("assets", "web", "presenting.css").read_text("utf-8")
        styles.html(f"<style>{rules}</style><span></span>")
    notes = st.container(key="link-note")
    with show_errors():
        yield
    address.keep(present=presenting())
    query, choices, note = address.finish()
    slides: list[Slide] = []
    start = 0
    with notes:
        if note:
            say(note, "hint")
        if presenting():
            with show_errors():
                slides, start = _running_order()
        with hidden:
            browser.mount(
                "frame",
                "frame-part",
                lambda value: present(value == "on"),
                query=query,
                choices=choices,
                pause=PAUSE_MILLISECONDS,
                presenting=presenting(),
                slides=list(map(diagram, slides)),
                start=start,
                paged=st.session_state["paged"],
            )


def _running_order() -> tuple[list[Slide], int]:
    """The slides, and the one to open on. A view that is already prepared opens at its place."""
    if st.session_state["offered"] is None:
        return [], 0
    scene, own = st.session_state["offered"]
    slides: list[Slide] = []
    start = None
    for view, made in prepared.with_slides():
        if start is None and scene and prepared.alike(view, scene):
            start = len(slides)
        slides += made if isinstance(made, list) else []
    return (own + slides, 0) if start is None else (slides, start)
