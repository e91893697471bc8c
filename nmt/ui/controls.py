"""The choice of model and of view, shared by the pages."""

from dataclasses import dataclass

import streamlit as st

from nmt.store.catalogue import catalogue, models_for
from nmt.store.folder import ModelFolder
from nmt.ui.chrome import say
from nmt.ui.tasks import Task

SCORE_NAMES = {"bleu": "BLEU", "chrf": "chrF", "aer": "alignment error rate"}


@dataclass(frozen=True)
class Choice:
    """A model, and the arguments for `Translation.words`."""

    name: str
    folder: ModelFolder
    layer: int
    head: int
    unit: str
    end: bool

    @property
    def guided(self) -> bool:
        return (self.layer, self.head) in self.folder.settings.guided_heads

    def for_model(self, name: str) -> "Choice":
        """The same labels on another model, at that model's default head."""
        folder = catalogue()[name]
        return Choice(name, folder, *folder.settings.default_head, self.unit, self.end)

    def show_unguided_head(self) -> None:
        """A callback that moves to the next head that was left to learn by itself."""
        settings = self.folder.settings
        layers, heads = settings.network.attention_shape
        for step in range(layers * heads):
            layer, head = divmod((self.layer * heads + self.head + step) % (layers * heads), heads)
            if (layer, head) not in settings.guided_heads:
                st.session_state.update({f"Layer {self.name}": layer, f"Head {self.name}": head})
                return


def choose(task: Task) -> Choice:
    name = st.selectbox("Model", models_for(task.name), key=f"model {task.name}")
    folder = catalogue()[name]
    settings = folder.settings
    with st.container(horizontal=True):
        layer, head = (
            _number(label, name, count, default)
            for label, count, default in zip(
                ("Layer", "Head"),
                settings.network.attention_shape,
                settings.default_head,
                strict=True,
            )
        )
        unit = st.segmented_control(
            "Labels",
            ("words", "pieces"),
            default="words",
            required=True,
            format_func=str.title,
            key="unit",
            help="Pieces are the tokens that the model reads and writes.",
        )
    end = st.toggle(
        "Show the end marker",
        key="end",
        help="Every sentence ends with this token. Heads often rest on it when no word matters.",
    )
    return Choice(name, folder, layer, head, unit, end)


def model_card(choice: Choice) -> None:
    with st.expander(f"About {choice.name}", key="card"):
        st.markdown(choice.folder.card())
        for test, scores in choice.folder.settings.scores.items():
            figures = ", ".join(f"{SCORE_NAMES.get(n, n)} {value:g}" for n, value in scores.items())
            say(f"{test}: {figures}", "note")


def _number(label: str, model: str, count: int, default: int) -> int:
    """One of a model's layers or heads, shown from 1. With only one there is nothing to choose."""
    if count < 2:
        return 0
    key = f"{label} {model}"
    st.session_state.setdefault(key, default)
    number = st.segmented_control(
        label, range(count), required=True, format_func=lambda n: str(n + 1), key=key
    )
    return default if number is None else number
