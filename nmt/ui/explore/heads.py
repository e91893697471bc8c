"""Every layer and head as a thumbnail."""

import streamlit as st

from nmt.errors import NazarError
from nmt.figures.slides import Panel, Slide, guidance_note, head_name, self_attention_name
from nmt.figures.thumbnails import head_images, thumbnails
from nmt.results.model_info import ShownHead
from nmt.results.result import Result
from nmt.results.view import Axis, Floats
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.controls import select_head
from nmt.ui.explore.picks import remembered

# "cross" is the attention of the page's main figure.
KINDS = {
    "cross": "Output on source",
    "encoder": "Encoder on itself",
    "decoder": "Decoder on itself",
}


def draw(scene: Scene, result: Result) -> None:
    model, unit = result.model, scene.unit or result.model.unit
    kind, title = _choose_kind(result)
    source, target = model.languages
    chosen: ShownHead
    if kind == "cross":
        attention, guided, languages = result.attention, model.guided_heads, (source, target)
        axes = Axis.of(result.context, unit, scene.end), Axis.of(result.target, unit, scene.end)
    else:
        is_encoder = kind == "encoder"
        attention = result.encoder_attention if is_encoder else result.decoder_attention
        guided, languages = (), (source, source) if is_encoder else (target, target)
        axes = result.self_attention_axes(kind, unit)
    if attention is None or not (axes[0].spans and axes[1].spans):
        raise NazarError("The model wrote nothing, so its heads have nothing to show.")

    layers, heads = attention.shape[:2]
    picked, pick = remembered("head", address.number(0, layers * heads - 1), model.name, kind)
    if kind == "cross":
        chosen = result.head(scene.layer, scene.head)
        view = result.between(*axes, *chosen)

        def pick(value: str) -> None:
            select_head(scene.models[0], divmod(int(value), heads))

    else:
        chosen = divmod(int(picked or 0), heads)
        view = result.self_attention(kind, chosen[0], chosen[1], unit)

    left, right = st.columns([2, 3])
    with left:
        images = _images(result, kind, attention, axes)
        browser.drawing(thumbnails(images, chosen, guided), "thumbnails", pick)
    note = f"{title}, {head_name(chosen)}{guidance_note(guided, chosen)}"
    with right:
        browser.figure(Slide([Panel.of_view(view, languages, note)], glosses=scene.glosses), "head")


def _choose_kind(result: Result) -> tuple[str, str]:
    """The kind of attention to show, and its name."""
    if only := self_attention_name(result):
        return "cross", only.capitalize()
    kinds, kind = list(result.kinds_of_attention), "cross"
    if len(kinds) > 1:
        kind = st.segmented_control(
            "Attention",
            kinds,
            required=True,
            format_func=KINDS.__getitem__,
            label_visibility="collapsed",
            **address.seed("of", "kind", address.one_of(kinds), kind, lasts=False),
        )
        address.keep(of=kind != "cross" and kind)
    return kind, KINDS[kind]


def _images(
    result: Result, kind: str, attention: Floats, axes: tuple[Axis, Axis]
) -> list[list[str]]:
    """They are kept, because a click on one changes none of them."""
    subject = result.model.address, result.model.version, result.source, result.target, kind, axes
    if st.session_state.get("head images", (None,))[0] != subject:
        st.session_state["head images"] = subject, head_images(attention, *axes)
    images: list[list[str]] = st.session_state["head images"][1]
    return images
