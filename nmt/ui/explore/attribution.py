"""Attention beside integrated gradients and leave-one-word-out."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import streamlit as st

from nmt.errors import NazarError
from nmt.figures.slides import Slide, attribution_panels, compose
from nmt.results.insights import Attribution
from nmt.results.result import Result
from nmt.results.view import Axis
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import remote
from nmt.ui.chrome import say, show_errors
from nmt.ui.explore.picks import identity

HOW_TO_READ = (
    "An attribution measures how much each source word changed an output word's probability, here "
    "as a share of its row; a rank agreement of 1 means the same order of source words, and 0 none."
)
KEPT, AT_ONCE = 8, 4


def draw(scene: Scene, result: Result, key: str = "attribution", reserved: float = 12) -> None:
    scene = msgspec.structs.replace(scene, end=False, difference=None)
    (shown,) = compose(scene, [result])[0].panels
    panels = attribution_panels(_attribute(result, scene.unit or result.model.unit), shown)
    title = "Attention" if result.model.attends else "No attention"
    slide = Slide(
        [replace(shown, title=f"{title}: {result.model.name}"), *panels], glosses=scene.glosses
    )
    browser.figure(slide, key, reserved)


def compare_attributions(scene: Scene, groups: Sequence[Sequence[Result]]) -> None:
    wanted = st.toggle(
        "Show attributions, which also work without attention",
        **address.seed("attribution", "attributions", address.flag, False, lasts=False),
    )
    address.keep(attribution=wanted)
    if wanted:
        say(HOW_TO_READ, "message")
        for index, result in enumerate(result for group in groups for result in group):
            with show_errors():
                draw(scene, result, f"attribution{index}", reserved=18)


def _attribute(result: Result, unit: str) -> Attribution:
    """A few words at a time, so that other visitors get a turn and a rerun loses no work."""
    model, count = result.model, len(Axis.of(result.target, unit).spans)
    if not count:
        raise NazarError("The model wrote nothing, so there is nothing to explain.")
    kept = st.session_state.setdefault("attributed", {})
    parts: list[Attribution] = kept.pop(key := (*identity(result), unit), [])
    kept[key] = parts
    if len(kept) > KEPT:
        del kept[next(iter(kept))]
    bar = st.empty()
    while (row := AT_ONCE * len(parts)) < count:
        bar.progress(row / count, f"Working out word {row + 1} of {count}.")
        rows = list(range(row, count)[:AT_ONCE])
        parts[row // AT_ONCE :] = [remote(model, keep=False).attribute(result, rows, unit=unit)]
    bar.empty()
    return Attribution.joined(parts)
