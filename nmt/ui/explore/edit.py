"""Moving an output word's attention, and decoding again."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from nmt.errors import NazarError
from nmt.figures.slides import compose, self_attention_name
from nmt.results.result import Result
from nmt.results.view import Axis, WordView
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import remote
from nmt.ui.explore.picks import numbered


def draw(scene: Scene, result: Result) -> None:
    model, unit = result.model, scene.unit or result.model.unit
    greedy = remote(model).generate(result.source, beam=1)
    # The attention can be moved to the source only, even where a model also sees its own output.
    view = greedy.between(Axis.of(greedy.source, unit), Axis.of(greedy.target, unit))
    if not view.weights.size:
        raise NazarError("The model wrote nothing, so there is nothing to edit.")

    surest, least = opening(view)
    with st.container(horizontal=True):
        word = numbered("While it writes", "word", view.target, surest)
        look_at = numbered("make it look at", "at", view.source, least)
        seeded = address.seed("share", "share", address.number(0, 100), 100, lasts=False)
        percent = st.slider(
            "with this much of the weight", 0, 100, step=10, format="%d%%", **seeded
        )
    address.keep(share=percent != 100 and percent)
    share = percent / 100
    edit = remote(model).edit(result.source, word, look_at, share, unit=unit)
    (slide,) = compose(scene, edit)
    kind = self_attention_name(result) or "cross-attention"
    titles = "Greedy search, left alone", f"With the edit in every {kind} head"
    panels = [replace(p, title=title) for p, title in zip(slide.panels, titles, strict=True)]
    browser.figure(replace(slide, panels=panels), "edited", reserved=16)


def opening(view: WordView) -> tuple[int, int]:
    """The output word with the sharpest attention, and the source word that it looks at least.

    Punctuation is chosen only where there is nothing else.
    """

    def words(labels: Sequence[str]) -> Sequence[int]:
        places = range(len(labels))
        return [place for place in places if any(map(str.isalnum, labels[place]))] or places

    surest = max(words(view.target), key=lambda row: view.weights[row].max())
    return surest, min(words(view.source), key=lambda column: view.weights[surest, column])
