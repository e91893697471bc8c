"""The buttons under a figure: keep it for a talk, export it, present it."""

from functools import partial

import streamlit as st

from nmt.figures.exports import FORMATS
from nmt.figures.slides import Slide
from nmt.limits import MAX_PICTURES
from nmt.talks.scene import Scene
from nmt.ui import frame, prepared
from nmt.ui.chrome import say, show_errors


def share(scene: Scene, slides: list[Slide]) -> None:
    """Call inside a horizontal container."""
    frame.offer(scene, slides)
    st.space("stretch")
    with show_errors():
        there = prepared.has(scene)
        if st.button("In the talk" if there else "Add to talk", key="add", disabled=there):
            prepared.add([scene])
            st.rerun()
    menu = st.popover("Export", key="export", on_change="rerun")
    if menu.open:
        with menu:
            _downloads(slides)
    frame.present_button()


def _downloads(slides: list[Slide]) -> None:
    mapped = any(panel.weights is not None for slide in slides for panel in slide.panels)
    many = len(slides) > MAX_PICTURES
    unavailable: set[str] = set()
    if not mapped:
        unavailable |= {".csv", ".txt"}
    if many:
        unavailable |= {".png", ".svg"}
    for suffix, kind in FORMATS.items():
        st.download_button(
            kind.label,
            partial(kind.write, slides),
            f"nazar{suffix}",
            kind.mime,
            on_click="ignore",
            type="tertiary",
            disabled=suffix in unavailable,
        )
    if many:
        say(f"A picture holds up to {MAX_PICTURES} sentences.", "note")
    say("To share this view, copy the page's address.", "note")
