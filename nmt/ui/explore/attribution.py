"""Attention beside integrated gradients and leave-one-word-out."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import streamlit as st

from nmt.errors import NazarError
from nmt.figures.slides import Slide, attribution_panels, compose
from nmt.results.insights import Attribution
from nmt.results.memory import without_self_attention
from nmt.results.model_info import Ability
from nmt.results.result import Result
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import remote
from nmt.ui.chrome import say, show_errors
from nmt.ui.explore.cost import is_large
from nmt.ui.explore.picks import identity, numbered

HOW_TO_READ = (
    "An attribution measures how much each source word changed an output word's probability, here "
    "as a share of its row; a rank agreement of 1 means the same order of source words, and 0 none."
)
KEPT, AT_ONCE = 8, 4


def draw(scene: Scene, result: Result, key: str = "attribution", reserved: float = 12) -> None:
    scene = msgspec.structs.replace(scene, end=False, difference=None)
    (shown,) = compose(scene, [result])[0].panels
    if not shown.target.spans:
        raise NazarError("The model wrote nothing, so there is nothing to explain.")
    rows, unit = list(range(len(shown.target.spans))), scene.unit or result.model.unit
    if is_large(result.model):
        label = "This model is large, so it explains one word at a time"
        row = numbered(label, "word" if key == "attribution" else key, shown.target.labels)
        found = replace(_attribute(result, [row], unit), rows=[0])
        shown = shown.only_row(row)
    else:
        found = _attribute(result, rows, unit)
    panels = attribution_panels(found, shown)
    title = "Attention" if result.model.attends else "No attention"
    slide = Slide(
        [replace(shown, title=f"{title}: {result.model.name}"), *panels], glosses=scene.glosses
    )
    browser.figure(slide, key, reserved)


def compare_attributions(scene: Scene, groups: Sequence[Sequence[Result]]) -> None:
    if not all(result.model.can(Ability.GRADIENTS) for result in groups[0]):
        return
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


def _attribute(result: Result, rows: list[int], unit: str) -> Attribution:
    """A few words at a time, so that other visitors get a turn and a rerun loses no work."""
    result = without_self_attention(result)  # Every part carries a copy of it.
    kept = st.session_state.setdefault("attributed", {})
    parts: list[Attribution] = kept.pop(key := (*identity(result), unit, *rows), [])
    kept[key] = parts
    if len(kept) > KEPT:
        del kept[next(iter(kept))]
    bar = st.empty()
    while (done := AT_ONCE * len(parts)) < len(rows):
        bar.progress(done / len(rows), f"Working out word {done + 1} of {len(rows)}.")
        model = remote(result.model, keep=False)
        parts[done // AT_ONCE :] = [model.attribute(result, rows[done:][:AT_ONCE], unit=unit)]
    bar.empty()
    return Attribution.joined(parts)
