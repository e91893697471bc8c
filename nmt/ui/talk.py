"""The Talk page: the prepared views in order, as a file and as an offline deck."""

import streamlit as st

from nmt.errors import NazarError
from nmt.figures.offline import offline_page
from nmt.figures.slides import Slide
from nmt.limits import MAX_CHARACTERS
from nmt.talks.scene import MAX_BYTES, Scene, read_talk, write_talk
from nmt.ui import frame, prepared, visitor
from nmt.ui.chrome import explain, say, show_errors


def talk_page() -> None:
    found = prepared.with_slides()
    views = [scene for scene, _ in found]
    slides = [slide for _, made in found if isinstance(made, list) for slide in made]
    frame.offer(None, [])
    with st.container(horizontal=True):
        if slides:
            frame.present_button()
            st.download_button(
                "Export as an offline deck",
                lambda: offline_page(slides, present=True),
                "talk.html",
                "text/html",
                on_click="ignore",
            )
        if views:
            data = write_talk(views)
            st.download_button(
                "Save as a file", data, "talk.json", "application/json", on_click="ignore"
            )
        if visitor.home():
            with st.popover("Open a file"), show_errors():
                _opener()
    if not views:
        say("No views yet. Under any figure, press Add to talk.", "prompt")
    for index, (scene, made) in enumerate(found):
        _row(scene, made, index, len(found))


def _opener() -> None:
    file = st.file_uploader("A talk's file", type="json", max_upload_size=MAX_BYTES >> 20)
    if file is not None:
        new = [view for view in read_talk(file.getvalue()) if not prepared.has(view)]
        if not new:
            say("All its views are in the list.", "note")
        elif st.button(f"Add its {len(new)} views" if new[1:] else "Add its view", type="primary"):
            prepared.add(new)
            st.rerun()


def _row(scene: Scene, made: list[Slide] | NazarError, index: int, count: int) -> None:
    key = f"caption {index} {hash(scene)}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None, width=420):
            say(
                scene.text,
                "message",
                made[0].panels[0].languages[0] if isinstance(made, list) else None,
            )
            say(f"{index + 1}. {', '.join(scene.models)}", "note")
            if isinstance(made, NazarError):
                say("This view is left out.", "note")
                explain(made)
        st.text_input(
            f"Caption of view {index + 1}",
            scene.caption,
            max_chars=MAX_CHARACTERS,
            key=key,
            on_change=lambda: prepared.change(scene, caption=st.session_state[key]),
            placeholder="A caption",
            label_visibility="collapsed",
        )
        for label, move in (("Up", -1), ("Down", 1)):
            stuck, arguments = not 0 <= index + move < count, (scene, move)
            st.button(
                label,
                key=f"{label} {index}",
                disabled=stuck,
                on_click=prepared.change,
                args=arguments,
            )
        st.button("Remove", key=f"remove {index}", on_click=prepared.remove, args=(scene,))
