"""A visitor's prepared views. Those of a visitor with a home outlive a reload."""

import dataclasses
import threading
from collections.abc import Callable
from functools import lru_cache

import streamlit as st
from msgspec.structs import replace

from nmt.atomic import replacing
from nmt.errors import NazarError
from nmt.figures.slides import Panel, Slide
from nmt.results.memory import without_self_attention
from nmt.talks.playing import slides_of
from nmt.talks.scene import Scene, read_talk, write_talk
from nmt.ui import visitor
from nmt.ui.asking import by_name
from nmt.ui.guard import check_scene
from nmt.ui.tasks import all_models

FILE = "talk.json"
_CHANGING = threading.Lock()


def views() -> list[Scene]:
    if (home := visitor.home()) is None:
        return list(st.session_state.get("views", []))
    try:
        return list(_parsed((home / FILE).read_bytes())) if (home / FILE).is_file() else []
    except NazarError as error:
        raise NazarError(f"{FILE} in Nazar's data directory is damaged. {error}") from error


_parsed = lru_cache(maxsize=8)(read_talk)  # every run of a page asks


def _update(changed: Callable[[list[Scene]], list[Scene]]) -> None:
    """Every change starts from the list as it is now: another tab may have changed it."""
    with _CHANGING:
        data = write_talk(changed(views()))
        st.session_state["views"] = read_talk(data)  # what cannot be read back is never written
        if home := visitor.home():
            home.mkdir(parents=True, exist_ok=True)
            with replacing(home / FILE) as file:
                file.write(data)


def add(new: list[Scene]) -> None:
    _update(lambda now: now + [scene for scene in new if _place(scene, now) is None])


def has(scene: Scene) -> bool:
    return _place(scene, views()) is not None


def remove(scene: Scene) -> None:
    _update(lambda now: [view for view in now if not alike(view, scene)])


def change(scene: Scene, move: int = 0, caption: str | None = None) -> None:
    def changed(now: list[Scene]) -> list[Scene]:
        if (place := _place(scene, now)) is not None:
            view = now.pop(place)
            view = view if caption is None else replace(view, caption=caption)
            now.insert(max(place + move, 0), view)
        return now

    _update(changed)


def _place(scene: Scene, among: list[Scene]) -> int | None:
    return next((place for place, view in enumerate(among) if alike(view, scene)), None)


def alike(first: Scene, second: Scene) -> bool:
    return replace(first, caption="") == replace(second, caption="")


def with_slides() -> list[tuple[Scene, list[Slide] | NazarError]]:
    """Each view with its slides, or with the reason why it has none."""
    models, before = all_models(), st.session_state.get("slides", {})
    made: dict[object, list[Slide]] = {}
    found: list[tuple[Scene, list[Slide] | NazarError]] = []
    for scene in views():
        key = scene, *(models[name].version if name in models else None for name in scene.models)
        try:
            if key not in before:
                check_scene(scene, models)
            made[key] = before.get(key) or _light(slides_of(scene, by_name(models, keep=False)))
            found.append((scene, made[key]))
        except NazarError as error:
            found.append((scene, error))
    st.session_state["slides"] = made
    return found


def _light(slides: list[Slide]) -> list[Slide]:
    """A talk keeps all its slides, so they drop the large arrays that no slide shows."""

    def light(panel: Panel) -> Panel:
        if panel.result is None:
            return panel
        return dataclasses.replace(panel, result=without_self_attention(panel.result))

    return [dataclasses.replace(slide, panels=list(map(light, slide.panels))) for slide in slides]
