"""Each word's confidence and runners-up, and going on from another word."""

from collections.abc import Callable

import streamlit as st

from nmt.errors import NazarError
from nmt.figures.drawings import choices
from nmt.figures.slides import compose
from nmt.results.result import Result
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Axis
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import remote
from nmt.ui.chrome import say
from nmt.ui.explore.picks import identity, remembered


def draw(scene: Scene, result: Result) -> None:
    unit = scene.unit or result.model.unit
    axis = Axis.to_choose_from(result.target, unit)

    def checked(values: list[str]) -> str:
        try:
            _parsed(linked := address.line(values), result, axis)
        except (IndexError, NazarError) as error:
            raise ValueError from error
        return linked

    picked, pick = remembered("choice", checked, *identity(result), unit)
    left, right = st.columns([4, 5])
    with left:
        browser.drawing(choices(result, axis, picked), "choices", pick)
    with right:
        word, choice = (0, "") if picked is None else _parsed(picked, result, axis)
        _own_word(axis, word, choice if isinstance(choice, str) else "", pick)
        if picked is None:
            say("The new output will appear here.", "prompt")
            return
        other = remote(result.model).go_on(
            result=result,
            word=word,
            choice=choice,
            unit=unit,
            beam=scene.beam,
        )
        browser.figure(compose(scene, [other])[0], "other", reserved=16)


def _own_word(axis: Axis, word: int, written: str, pick: Callable[[str], None]) -> None:
    """The form, which opens on the pick that is shown."""
    with (
        st.form("own word", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", key="own-word"),
    ):
        labels = [f"{number}. {label}" for number, label in enumerate(axis.labels, 1)]
        word = labels.index(st.selectbox("In place of", labels, word))
        typed = st.text_input("Write", written, placeholder="any word")
        if st.form_submit_button("Go on") and typed.strip():
            pick(f"{word}={typed}")
            st.rerun()


def _parsed(picked: str, result: Result, axis: Axis) -> tuple[int, str | RunnerUp]:
    """A pick is WORD=TEXT for something typed, or WORD:RANK for a runner-up."""
    place, typed, text = picked.partition("=")
    number, _, rank = place.partition(":")
    if (word := int(number)) not in range(len(axis.labels)):
        raise IndexError(word)
    return word, text if typed else result.runners_up[axis.tokens_of(word)[0]][int(rank)]
