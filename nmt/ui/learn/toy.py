"""The screens that work on toy vectors."""

from collections.abc import Sequence

import regex
import streamlit as st

from nmt.errors import NazarError
from nmt.lesson import drawings as lesson
from nmt.lesson.by_hand import STATE, STATES, attend
from nmt.store.presets import PRESETS
from nmt.store.settings import RecurrentSettings
from nmt.ui import address, browser
from nmt.ui.chrome import say
from nmt.ui.learn.place import Place

MOST_NUMBERS = 6
SCALES = ("0", "0.01", "0.02", "0.05", "0.1", "0.2", "0.5", "1", "2")
STEPS = [
    (
        "The encoder leaves one state for each source word. The decoder has a state of its own, "
        "which stands for what it needs next.",
        r"h_1,\ h_2,\ h_3,\ h_4 \qquad s",
    ),
    (
        "Score each encoder state against the decoder's, here by a dot product.",
        r"e_i = s \cdot h_i",
    ),
    (
        "The softmax turns scores into weights that sum to 1. Large scores saturate it, and one "
        "word takes all: lower the scale to see the weight spread.",
        r"a_i = \frac{\exp(\mathrm{scale} \cdot e_i)}{\sum_j \exp(\mathrm{scale} \cdot e_j)}",
    ),
    ("Multiply each encoder state by its weight.", r"a_i \, h_i"),
    (
        "Add them up. This context is the source, as far as it matters now.",
        r"c = \textstyle\sum_i a_i \, h_i",
    ),
    ("Join the context to the decoder's state.", r"[c;\, s]"),
    (
        "A feed-forward layer mixes the two, and the next word is predicted from its output. A "
        "model learns W; this one is random.",
        r"\tilde{s} = \tanh(W \, [c;\, s])",
    ),
]
SCORES = {
    "additive": (
        "Additive (Bahdanau et al., 2015). A small network scores each state. It is asked by the "
        "previous decoder state, so the context is ready before the cell runs.",
        r"e_i = v \cdot \tanh(W s_{t-1} + U h_i)",
        "classic-bahdanau",
    ),
    "dot": (
        "Dot (Luong et al., 2015). There is nothing to learn. The cell runs first, and its new "
        "state asks; the context joins that state afterwards.",
        r"e_i = s_t \cdot h_i",
        "classic-luong",
    ),
    "general": (
        "General (Luong et al., 2015). It sits in the same place, with a learnt matrix in "
        "between, so the two states need not be alike, or even of one size.",
        r"e_i = s_t \cdot W h_i",
        "classic-luong",
    ),
    "multi-head": (
        "Scaled multi-head (Vaswani et al., 2017). Each head has its own matrices, and so its own "
        "heatmap, in every layer. Dividing by √d keeps the softmax from saturating.",
        r"e_i^{(k)} = (W_Q^{(k)} s_t) \cdot (W_K^{(k)} h_i) \big/ \sqrt{d}",
        "transformer",
    ),
}


def by_hand(place: Place) -> None:
    step = place.among(len(STEPS))
    say(STEPS[step][0], "lesson")
    st.latex(STEPS[step][1])
    drawing = st.container()
    with st.container(horizontal=True):
        state = _vector("s", STATE)
        states = [_vector(f"h{i}", each) for i, each in enumerate(STATES, 1)]
        scale = st.select_slider(
            "Scale", SCALES, **address.seed("scale", "scale", address.one_of(SCALES), "1")
        )
        address.keep(scale=scale != "1" and scale)
    example = attend(_numbers(state), list(map(_numbers, states)), float(scale))
    with drawing:
        browser.drawing(lesson.worked(example, step), "worked")


def scores(place: Place) -> None:
    name = list(SCORES)[place.among(len(SCORES))]
    text, formula, preset = SCORES[name]
    say(text, "lesson")
    st.latex(formula)
    network = PRESETS[preset].network
    parts = (
        lesson.chain(network)
        if isinstance(network, RecurrentSettings)
        else lesson.TRANSFORMER_CHAIN
    )
    browser.drawing(lesson.wiring(parts), "wiring")
    browser.drawing(lesson.scored(attend(score=name)), "scored")
    note = "The toy vectors again. Where a model would learn a matrix, this one is random."
    if preset == "transformer":
        note += " The three middle boxes are one layer."
    say(note, "note")


def _vector(name: str, usual: Sequence[int]) -> str:
    default = ", ".join(map(str, usual))
    typed: str = st.text_input(
        name, width=120, **address.seed(name, f"vector {name}", address.line, default)
    )
    address.keep(**{name: typed != default and typed})
    return typed


def _numbers(typed: str) -> list[float]:
    parts = regex.findall(r"[^\s,;،()\[\]]+", typed.replace("−", "-").replace("٫", "."))
    if not 0 < len(parts) <= MOST_NUMBERS:
        raise NazarError(f"A vector has 1 to {MOST_NUMBERS} numbers, with commas between them.")
    try:
        return list(map(float, parts))
    except ValueError as error:
        raise NazarError(f"'{typed[:40]}' is not a list of numbers, such as 5, 0, 1.") from error
