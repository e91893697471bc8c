"""The choice of model and of view, shared by the pages."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from msgspec.structs import replace

from nmt.limits import MAX_BEAM
from nmt.results.model_info import HUB, Head, ModelInfo
from nmt.talks.scene import Scene
from nmt.ui import address, popover_state
from nmt.ui.asking import describe
from nmt.ui.chrome import say, show_errors, unmarked
from nmt.ui.tasks import Task, added_models
from nmt.ui.visitor import is_local

SCORE_NAMES = {"bleu": "BLEU", "chrf": "chrF", "aer": "alignment error rate"}
UNITS = ("words", "pieces")


def choose_model(task: Task) -> ModelInfo:
    parse = address.one_of(task.models)
    seeded = popover_state.seed("model", f"model {task.name}", parse, task.first.name)
    model = task.models[st.selectbox("Model", task.models, **seeded)]
    address.keep(model=model.name)
    return model


def choose_view(task: Task, model: ModelInfo) -> Scene:
    """The scene has no text yet."""
    layer, head = (
        _number(label, model.name, count, default)
        for label, count, default in zip(
            ("Layer", "Head"), model.attention_shape, model.default_head, strict=True
        )
    )
    return replace(choose_labels(task, (model.name,)), layer=layer, head=head)


def choose_labels(task: Task, models: tuple[str, ...]) -> Scene:
    usual = task.first.unit
    unit = st.segmented_control(
        "Labels",
        UNITS,
        required=True,
        format_func=str.title,
        help="Pieces are the tokens that the model reads and writes.",
        **popover_state.seed("labels", f"unit {task.name}", address.one_of(UNITS), usual),
    )
    end = st.toggle(
        "Show the end marker",
        help="Every sentence ends with this token. Heads often rest on it when no word matters.",
        **popover_state.seed("end", "end", address.flag, False),
    )
    address.keep(labels=unit != usual and unit, end=end)
    return Scene(models, "", unit="pieces" if unit == "pieces" else "words", end=end)


def choose_beam(model: ModelInfo) -> int:
    beam: int = st.slider(
        "Beam",
        1,
        MAX_BEAM,
        help="How many translations the search keeps alive. 1 is greedy search.",
        **popover_state.seed("beam", f"beam {model.name}", address.number(1, MAX_BEAM), model.beam),
    )
    address.keep(beam=beam != model.beam and beam)
    return beam


def select_head(model: ModelInfo, head: Head) -> None:
    """A callback that sets the page's controls."""
    popover_state.put(f"Layer {model.name}", head[0])
    popover_state.put(f"Head {model.name}", head[1])


def offer_unguided(model: ModelInfo, scene: Scene) -> None:
    head = scene.layer or 0, scene.head or 0
    if model.attends and model.unguided(head) != head:
        arguments = model, model.unguided(head)
        st.button("Show an unguided head", key="unguided", on_click=select_head, args=arguments)


def select_model(task: Task, name: str) -> None:
    popover_state.put(f"model {task.name}", name)


def offer_hub_model(task: Task, select: Callable[[str], object]) -> None:
    """A form that adds a Hugging Face model. The next run calls `select` with its name."""
    if not is_local() or task.first.task == "chat":
        return
    if name := st.session_state.pop("just added", None):
        select(name)
    with st.expander("Add a Hugging Face model"), st.form("hub", border=False):
        typed = st.text_input(
            "Its name or folder",
            placeholder="Helsinki-NLP/opus-mt-ar-en",
            help="A name is downloaded. For NLLB add two codes: NAME,arb_Arab,eng_Latn",
        ).strip()
        if st.form_submit_button("Load it") and typed:
            with show_errors():
                name, comma, codes = typed.removeprefix(HUB).partition(",")
                if (folder := Path(name).expanduser()).is_dir():  # the worker starts elsewhere
                    name = str(folder.resolve())
                model = describe(HUB + name + comma + codes)
                added_models()[model.name] = model
                st.session_state["just added"] = model.name
                st.rerun()


def model_card(model: ModelInfo) -> None:
    with st.expander(f"About {unmarked(model.name)}", key="card"):
        # An imported card is a stranger's text: an image in it would be a network request.
        st.markdown(model.card.replace("![", "! ["))
        for test, scores in model.scores.items():
            figures = ", ".join(f"{SCORE_NAMES.get(n, n)} {value:g}" for n, value in scores.items())
            say(f"{test}: {figures}", "note")


def _number(label: str, model: str, count: int, default: int) -> int:
    """One of a model's layers or heads, shown from 1. With only one there is nothing to choose."""
    if count < 2:
        return 0
    parse = address.number(0, count - 1, first=1)
    seeded = popover_state.seed(label.lower(), f"{label} {model}", parse, default)
    picked = st.segmented_control(
        label, range(count), required=True, format_func=lambda n: str(n + 1), **seeded
    )
    number = default if picked is None else picked
    address.keep(**{label.lower(): number != default and number + 1})
    return number
