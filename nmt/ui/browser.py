"""The parts of `assets/web/app.js`, as Streamlit components."""

from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from nmt.figures.diagram import diagram
from nmt.figures.slides import Slide

_LOADER = """
export default async (component) => {
  const app = await import(new URL("nazar/web/app.js", document.baseURI));
  const [part, data] = component.data;
  app[part]({ ...component, data });
};
"""


def mount(
    part: str, key: str, on_pick: Callable[[str], object] | None = None, **data: object
) -> None:
    """`on_pick` is called with what the visitor picked, before the page runs again."""

    def picked() -> None:
        if on_pick and (value := st.session_state[key].get("pick")) is not None:
            on_pick(str(value))

    component = st.components.v2.component("nazar", js=_LOADER, isolate_styles=False)
    # A list, because Streamlit would import pandas to look for tables in a dict.
    component(
        data=[part, data],
        key=key,
        on_pick_change=picked,
        on_count_change=lambda: None,
        on_found_change=lambda: None,
    )


def figure(slide: Slide, key: str, reserved: float = 14.5) -> None:
    """`reserved` is the height that the rest of the screen needs, in rem."""
    mount("figure", key, slide=diagram(slide), reserved=reserved)


def drawing(markup: Markup, key: str, on_pick: Callable[[str], object] | None = None) -> None:
    mount("drawing", key, on_pick, markup=str(markup))
