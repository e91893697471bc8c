"""The lesson's screens in order, with Back and Next."""

from collections.abc import Callable

import streamlit as st

from nmt.ui import address, frame
from nmt.ui.chrome import say, show_errors
from nmt.ui.learn import real, toy
from nmt.ui.learn.place import Place

SCREENS: list[tuple[str, Callable[[Place], None]]] = [
    ("The bottleneck", real.bottleneck),
    ("Attention by hand", toy.by_hand),
    ("Four ways to score", toy.scores),
    ("The same steps in a real model", real.steps),
    ("How it is trained", real.training),
    ("What attention does not tell you", real.limits),
]


def learn_page() -> None:
    place: Place = st.session_state.setdefault("place", Place())
    if (screen := address.take("screen", address.number(0, len(SCREENS) - 1, first=1))) is not None:
        place.go(screen)
    place.step = address.take("step", address.number(0, 999, first=1)) or place.step
    place.turn(frame.turns(), len(SCREENS))
    title, draw = SCREENS[place.screen]
    top = st.container(horizontal=True, vertical_alignment="center")
    with st.container(key="results"), show_errors():
        draw(place)
    place.among(place.steps)
    address.keep(screen=place.screen + 1, step=place.step > 0 and place.step + 1)
    shown, key = place.screen, f"screen {place.screen}"

    def jump() -> None:
        # After an interrupted run Streamlit also calls this for a control that nobody touched.
        if st.session_state.get(key) not in (None, shown):
            place.go(st.session_state[key])

    with top:
        say(f"{place.screen + 1}. {title}", "heading")
        st.segmented_control(
            "Screen",
            range(len(SCREENS)),
            required=True,
            format_func=lambda n: str(n + 1),
            default=place.screen,
            key=key,
            on_change=jump,
            label_visibility="collapsed",
        )
        first = (place.screen, place.step) == (0, 0)
        last = (place.screen + 1, place.step + 1) == (len(SCREENS), place.steps)
        st.button("Back", key="back", disabled=first, on_click=place.turn, args=(-1, len(SCREENS)))
        st.button(
            "Next",
            key="next",
            type="primary",
            disabled=last,
            on_click=place.turn,
            args=(1, len(SCREENS)),
        )
        frame.present_button()
