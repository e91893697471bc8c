"""The choice of model and of view, shared by the pages."""

from dataclasses import dataclass, replace

import streamlit as st

from nmt.store.folder import ModelFolder
from nmt.ui.chrome import say, unmarked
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

    def for_model(self, name: str, folder: ModelFolder) -> "Choice":
        """The same labels on another model, at that model's default head."""
        if name == self.name:
            return self
        return Choice(name, folder, *folder.settings.default_head, self.unit, self.end)

    def unguided(self) -> "Choice":
        """The same at the next head that was left to learn by itself, if there is one."""
        layers, heads = self.folder.settings.network.attention_shape
        places = (
            (self.layer * heads + self.head + n) % (layers * heads) for n in range(layers * heads)
        )
        others = (replace(self, layer=place // heads, head=place % heads) for place in places)
        return next((other for other in others if not other.guided), self)

    def select(self) -> None:
        """A callback that sets the page's controls to this layer and head."""
        st.session_state.update({f"Layer {self.name}": self.layer, f"Head {self.name}": self.head})


def choose(task: Task) -> Choice:
    name = st.selectbox("Model", task.models, key=f"model {task.name}")
    folder = task.models[name]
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
            default="pieces" if settings.task == "sequence" else "words",
            required=True,
            format_func=str.title,
            key=f"unit {task.name}",
            help="Pieces are the tokens that the model reads and writes.",
        )
    end = st.toggle(
        "Show the end marker",
        key="end",
        help="Every sentence ends with this token. Heads often rest on it when no word matters.",
    )
    return Choice(name, folder, layer, head, unit, end)


def model_card(choice: Choice) -> None:
    with st.expander(f"About {unmarked(choice.name)}", key="card"):
        # An imported card is a stranger's text: an image in it would be a network request.
        st.markdown(choice.folder.card().replace("![", "! ["))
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
