"""Moving an output word's attention, and decoding again."""

from dataclasses import replace

import streamlit as st

from nmt.errors import NazarError
from nmt.figures.slides import compose
from nmt.results.translation import Translation
from nmt.results.view import Axis
from nmt.store.talk import Scene
from nmt.ui import browser
from nmt.ui.asking import ask


def draw(scene: Scene, result: Translation) -> None:
    model, text, unit = result.model, result.source.text, scene.unit or result.model.unit
    if not model.attends:
        raise NazarError("This model has no attention to edit.")
    (greedy, *_) = ask(model, "sentences", text=text, beam=1)
    view = greedy.words(unit=unit)
    if not view.weights.size:
        raise NazarError("The model wrote nothing, so there is nothing to edit.")

    def number(label: str, axis: Axis, first: int) -> int:
        labels = [f"{n}. {word}" for n, word in enumerate(axis.labels, 1)]
        return labels.index(st.selectbox(label, labels, first))

    # It opens on a word that is sure where it looks, and the source word that it looks at least.
    surest = int(view.weights.max(1).argmax())
    lettered = [any(map(str.isalnum, word)) for word in view.source]
    with st.container(horizontal=True):
        word = number("While it writes", view.target_axis, surest)
        look_at = number(
            "make it look at", view.source_axis, int((view.weights[surest] - lettered).argmin())
        )
        share = st.slider("with this much of the weight", 0, 100, 100, 10, format="%d%%") / 100
    edit = ask(model, "edit", text=text, word=word, look_at=look_at, share=share, unit=unit)
    (slide,) = compose(scene, edit)
    titles = "Greedy search, left alone", "With the edit in every cross-attention head"
    panels = [replace(p, title=title) for p, title in zip(slide.panels, titles, strict=True)]
    browser.figure(replace(slide, panels=panels), "edited", reserved=11)
