"""One sentence on the page: the linked heatmap and lines, and what the reader must know."""

import streamlit as st

from nmt.figures.diagram import diagram, left_out_note
from nmt.results.translation import Translation
from nmt.results.view import WordView
from nmt.store.settings import ModelSettings
from nmt.ui.chrome import say
from nmt.ui.controls import Choice

_LOADER = """
export default async ({ data, parentElement }) => {
  const { mount } = await import(new URL("nazar/web/attention.js", document.baseURI));
  mount(parentElement, data);
};
"""


def draw_view(
    view: WordView, settings: ModelSettings, key: str, reserved: int = 0, compact: bool = False
) -> None:
    """`reserved` is how many more pixels of the window's height this page needs than a translation
    page. A `compact` figure has no lines, and shares its hovering with its like."""
    data = diagram(view, settings.source.language, settings.target.language)
    component = st.components.v2.component("nazar_attention", js=_LOADER, isolate_styles=False)
    component(data=data | {"reserved": reserved, "compact": compact}, key=key)


def show_attention(result: Translation, choice: Choice, key: str, compact: bool = False) -> None:
    settings = choice.folder.settings
    view = None
    if result.attention is not None:
        view = result.words(choice.layer, choice.head, unit=choice.unit, end=choice.end)
    if view is None or not view.weights.size:
        say(result.text, "translation", settings.target.language)
        reason = "This model has no attention" if view is None else "The model wrote nothing"
        say(f"{reason}, so there is no heatmap.", "note")
        return
    draw_view(view, settings, key, reserved=110 if compact else 0, compact=compact)
    with st.container(horizontal=True, vertical_alignment="center", key=f"{key}-notes"):
        say(" ".join(_notes(result, view, choice)), "note")
        if choice.unguided() != choice and not compact:
            st.button(
                "Show an unguided head",
                type="tertiary",
                key=f"{key}-unguided",
                on_click=choice.unguided().select,
            )


def _notes(result: Translation, view: WordView, choice: Choice) -> list[str]:
    settings = choice.folder.settings
    shown = choice.name
    if settings.network.attention_shape != (1, 1):
        shown += f", layer {choice.layer + 1}, head {choice.head + 1}"
    notes = [
        shown + (": guided, that is, trained towards word alignments." if choice.guided else ".")
    ]
    notes.append(left_out_note(view))
    axes = view.source_axis, view.target_axis
    if choice.unit == "pieces" and any(len(tokens) > 1 for axis in axes for tokens in axis.tokens):
        notes.append("Pieces that make no whole letter by themselves join a neighbour.")
    if any(view.source_axis.unknown):
        notes.append("The model does not know the words with a dotted underline.")
    if len(result.source.tokens) - 1 > settings.source.longest:
        notes.append(
            f"The model never trained on more than {settings.source.longest} tokens, and this "
            f"sentence has {len(result.source.tokens) - 1}: expect mistakes."
        )
    if not result.finished:
        notes.append("The model did not end its sentence, and was stopped at the length limit.")
    return notes
