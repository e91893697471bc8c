"""A visitor's prepared views. Those of a visitor with a home outlive a reload."""

import streamlit as st
from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.figures.slides import Slide, slides_of
from nmt.store.atomic import replacing
from nmt.store.talk import Scene, read_talk, write_talk
from nmt.ui import visitor
from nmt.ui.asking import by_name
from nmt.ui.tasks import all_models

FILE = "talk.json"


def views() -> list[Scene]:
    if (home := visitor.home()) is None:
        return list(st.session_state.get("views", []))
    try:
        return read_talk((home / FILE).read_bytes()) if (home / FILE).is_file() else []
    except NazarError as error:
        raise NazarError(f"{FILE} in Nazar's data directory is damaged. {error}") from error


def save(scenes: list[Scene]) -> None:
    data = write_talk(scenes)
    st.session_state["views"] = read_talk(data)  # what cannot be read back is never written
    if home := visitor.home():
        home.mkdir(parents=True, exist_ok=True)
        with replacing(home / FILE) as file:
            file.write(data)


def alike(first: Scene, second: Scene) -> bool:
    return replace(first, caption="") == replace(second, caption="")


def with_slides() -> list[tuple[Scene, list[Slide] | str]]:
    """Each view with its slides, or with the reason why it has none."""
    models, before = all_models(), st.session_state.get("slides", {})
    made: dict[object, list[Slide]] = {}
    found: list[tuple[Scene, list[Slide] | str]] = []
    for scene in views():
        key = scene, *(models[name].version for name in scene.models if name in models)
        try:
            made[key] = before.get(key) or slides_of(scene, by_name(models))
            found.append((scene, made[key]))
        except NazarError as error:
            found.append((scene, str(error)))
    st.session_state["slides"] = made
    return found
