"""The choice of model and of view, shared by the pages."""

import streamlit as st
from msgspec.structs import replace

from nmt.limits import MAX_BEAM
from nmt.results.model_info import MEAN, HeadChoice, ModelInfo, ShownHead
from nmt.talks.scene import Scene
from nmt.ui import address, popover_state
from nmt.ui.chrome import say, unmarked
from nmt.ui.tasks import Task

SCORE_NAMES = {"bleu": "BLEU", "chrf": "chrF", "aer": "alignment error rate"}
UNITS = ("words", "pieces")
MOST_LAYER_BUTTONS = 8


def choose_model(task: Task) -> ModelInfo:
    parse = address.one_of(task.models)
    seeded = popover_state.seed("model", f"model {task.name}", parse, task.first.name)
    if st.session_state[seeded["key"]] not in task.models:  # It was removed under Your models.
        select_model(task, task.first.name)
        seeded = popover_state.seed("model", f"model {task.name}", parse, task.first.name)
    model = task.models[st.selectbox("Model", task.models, **seeded)]
    address.keep(model=model.name)
    return model


def choose_view(task: Task, model: ModelInfo) -> Scene:
    """The scene has no text yet."""
    layer, head = _choose_layer(model), _choose_head(model)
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
        "Show markers, template and sink",
        help="Heads rest on these tokens when no word matters: the start and end markers, a chat "
        "template, and a decoder-only model's first token, which is called the attention sink.",
        **popover_state.seed("end", "end", address.flag, False),
    )
    address.keep(labels=unit != usual and unit, end=end)
    return Scene(models, "", unit="pieces" if unit == "pieces" else "words", end=end)


def choose_beam(model: ModelInfo) -> int:
    beam: int = st.slider(
        "Beam",
        1,
        MAX_BEAM,
        help="How many outputs the search keeps alive. 1 is greedy search.",
        **popover_state.seed("beam", f"beam {model.name}", address.number(1, MAX_BEAM), model.beam),
    )
    address.keep(beam=beam != model.beam and beam)
    return beam


def select_head(model: str, head: ShownHead) -> None:
    """A callback that sets the page's controls."""
    popover_state.put(f"Layer {model}", head[0])
    popover_state.put(f"Head {model}", head[1])


def offer_unguided(model: ModelInfo, scene: Scene) -> None:
    head = scene.layer or 0, scene.head or 0
    if model.attends and model.unguided(head) != head:
        arguments = model.name, model.unguided(head)
        st.button("Show an unguided head", key="unguided", on_click=select_head, args=arguments)


def select_model(task: Task, name: str) -> None:
    popover_state.put(f"model {task.name}", name)


def model_card(model: ModelInfo) -> None:
    with st.expander(f"About {unmarked(model.name)}", key="card"):
        # An imported card is a stranger's text: an image in it would be a network request.
        st.markdown(model.card.replace("![", "! ["))
        for test, scores in model.scores.items():
            figures = ", ".join(f"{SCORE_NAMES.get(n, n)} {value:g}" for n, value in scores.items())
            say(f"{test}: {figures}", "note")


def _choose_layer(model: ModelInfo) -> int:
    """Layers and heads are shown from 1. With only one there is nothing to choose."""
    count, default = model.attention_shape[0], model.default_head[0]
    if count < 2:
        return 0
    parse = address.number(0, count - 1, first=1)
    seeded = popover_state.seed("layer", f"Layer {model.name}", parse, default)
    if count > MOST_LAYER_BUTTONS:
        picked = st.select_slider("Layer", range(count), format_func=_label, **seeded)
    else:
        picked = st.segmented_control(
            "Layer", range(count), required=True, format_func=_label, **seeded
        )
    layer: int = default if picked is None else picked
    address.keep(layer=layer != default and _label(layer))
    return layer


def _choose_head(model: ModelInfo) -> HeadChoice:
    count, default = model.attention_shape[1], model.default_head[1]
    if count < 2:
        return 0

    def parse(values: list[str]) -> object:
        return MEAN if values[-1] == MEAN else address.number(0, count - 1, first=1)(values)

    options: list[HeadChoice] = [*range(count), MEAN]
    picked = st.segmented_control(
        "Head",
        options,
        required=True,
        format_func=_label,
        wrap=True,
        help="The mean is taken over all the heads of the layer.",
        **popover_state.seed("head", f"Head {model.name}", parse, default),
    )
    head: HeadChoice = default if picked is None else picked
    address.keep(head=head != default and _label(head))
    return head


def _label(choice: HeadChoice) -> str:
    return MEAN if choice == MEAN else str(choice + 1)
