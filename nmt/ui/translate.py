"""The page of any model but a chatbot: a text box, examples, and a figure for each sentence."""

import math

import streamlit as st
from msgspec.structs import replace

from nmt.figures.slides import compose
from nmt.limits import MAX_PICTURES
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.paragraph import join
from nmt.talks.playing import results_of
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.adding import offer_suggested, show_additions
from nmt.ui.asking import by_name, prepare_attribution
from nmt.ui.chrome import say, show_errors
from nmt.ui.controls import (
    choose_beam,
    choose_model,
    choose_view,
    model_card,
    offer_unguided,
    select_model,
)
from nmt.ui.explore.menu import choose_panel, show_panel
from nmt.ui.language import other_language, point_elsewhere
from nmt.ui.sharing import share
from nmt.ui.tasks import Task
from nmt.ui.typing_box import fill_from_chips, gloss_toggle, surprise_button, text_box

ENCODER_NOTE = (
    "This model only reads, so the figure shows each word looking at the others. Two lines are "
    "read as a sentence pair, and [MASK] in place of a word is filled in."
)


def translation_page(task: Task) -> None:
    if task.suggested:
        show_additions(task.script, lambda name: select_model(task, name))
    task = task.with_added()
    is_typed = task.fixed_text is None
    with st.container(horizontal=True, key="asking"):
        text = text_box(task) if task.fixed_text is None else task.fixed_text
        surprise_button(task)
        glosses = gloss_toggle(task)
        with st.popover("Settings"):
            model = choose_model(task)
            offer_suggested(task, model.name)
            scene = replace(choose_view(task, model), text=text, glosses=glosses)
            if model.can(Ability.WRITE):
                scene = replace(scene, beam=choose_beam(model))
    if is_typed:
        fill_from_chips(task)
        if model.can(Ability.READ):
            say(ENCODER_NOTE, "note")
    if _as_shipped(task, model, scene):
        scene = replace(scene, caption=task.examples.look.get(text.strip(), ""))

    with st.container(key="results"):
        language = other_language(model, text) if is_typed else None
        if is_typed and not model.normaliser(text):
            say(f"{task.prompt}, or pick an example, to see what the model looks at.", "prompt")
        elif language is None or _insists(task, text, language):
            with show_errors():
                _show(model, scene, is_typed)
    model_card(model)


def _as_shipped(task: Task, model: ModelInfo, scene: Scene) -> bool:
    """Whether this is the view that the examples' lines describe."""
    view = model.name, (scene.layer, scene.head), scene.beam, scene.unit, scene.end
    return view == (task.examples.model, model.default_head, model.beam, "words", False)


def _insists(task: Task, text: str, language: str) -> bool:
    point_elsewhere(task, text, language)
    seeded = address.seed("anyway", "anyway", address.flag, False)
    anyway = st.toggle("Translate it here anyway", **seeded)
    address.keep(anyway=anyway)
    return anyway


def _show(model: ModelInfo, scene: Scene, is_typed: bool) -> None:
    (sentences,) = results_of(scene, by_name({model.name: model}))
    if is_typed and len(sentences) > 1:
        say(join(scene.text, sentences).text, "paragraph", model.languages[1])
    slides, first = [slide for sentence in sentences for slide in compose(scene, [sentence])], 0
    if len(sentences) > MAX_PICTURES:
        say(f"{len(sentences)} sentences, {MAX_PICTURES} heatmaps at a time.", "note")
        pages = math.ceil(len(sentences) / MAX_PICTURES)
        page = st.pagination(
            pages, key=address.seed("page", "page", address.number(1, pages), 1)["key"]
        )
        address.keep(page=page > 1 and page)
        first = MAX_PICTURES * (page - 1)
    for index, slide in enumerate(slides[first : first + MAX_PICTURES]):
        browser.figure(slide, f"sentence{index}")
    with st.container(horizontal=True, vertical_alignment="center", key="actions"):
        panel = choose_panel(model, is_typed)
        offer_unguided(model, scene)
        share(scene, slides)
    show_panel(panel, scene, sentences)
    if model.can(Ability.GRADIENTS):
        prepare_attribution(sentences[0])
