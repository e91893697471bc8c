"""The Talk page: the prepared views in order, as a file and as an offline deck."""

import streamlit as st
from msgspec.structs import replace

from nmt.figures.offline import offline_page
from nmt.figures.slides import Slide
from nmt.limits import MAX_CHARACTERS
from nmt.store.talk import MAX_BYTES, Scene, read_talk, write_talk
from nmt.ui import frame, prepared, visitor
from nmt.ui.chrome import explained, say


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
            with st.popover("Open a file"), explained():
                _opener(views)
    if not views:
        say("No views yet. Under any figure, press Add to talk.", "prompt")
    for index, (_, made) in enumerate(found):
        _row(views, index, made)


def _opener(views: list[Scene]) -> None:
    file = st.file_uploader("A talk's file", type="json", max_upload_size=MAX_BYTES >> 20)
    if file is not None:
        new = [view for view in read_talk(file.getvalue()) if view not in views]
        if not new:
            say("All its views are in the list.", "note")
        elif st.button(f"Add its {len(new)} views" if new[1:] else "Add its view", type="primary"):
            prepared.save(views + new)
            st.rerun()


def _row(views: list[Scene], index: int, made: list[Slide] | str) -> None:
    scene, others = views[index], views[:index] + views[index + 1 :]
    key = f"caption {index} {hash(scene)}"

    def put(place: int, changed: Scene = scene) -> None:
        prepared.save([*others[:place], changed, *others[place:]])

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None, width=420):
            say(scene.text, "message")
            say(f"{index + 1}. {', '.join(scene.models)}", "note")
            if isinstance(made, str):
                say(f"This view is left out. {made}", "error")
        st.text_input(
            f"Caption of view {index + 1}",
            scene.caption,
            max_chars=MAX_CHARACTERS,
            key=key,
            on_change=lambda: put(index, replace(scene, caption=st.session_state[key])),
            placeholder="A caption",
            label_visibility="collapsed",
        )
        for label, place in (("Up", index - 1), ("Down", index + 1)):
            stuck = not 0 <= place < len(views)
            st.button(label, key=f"{label} {index}", disabled=stuck, on_click=put, args=(place,))
        st.button("Remove", key=f"remove {index}", on_click=prepared.save, args=(others,))
