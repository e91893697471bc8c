"""Every layer and head as a thumbnail."""

import streamlit as st

from nmt.errors import NazarError
from nmt.figures.drawings import thumbnails
from nmt.figures.slides import Panel, Slide, guidance_note
from nmt.results.result import Result
from nmt.results.view import WordView
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.controls import select_head
from nmt.ui.explore.picks import remembered

KINDS = {
    "cross": "Output on source",
    "encoder": "Encoder on itself",
    "decoder": "Decoder on itself",
}


def draw(scene: Scene, result: Result) -> None:
    model, unit = result.model, scene.unit or result.model.unit
    maps = {
        "cross": result.attention,
        "encoder": result.encoder_attention,
        "decoder": result.decoder_attention,
    }
    shapes = {kind: found.shape[:2] for kind, found in maps.items() if found is not None}
    if not shapes:
        raise NazarError("This model has no attention, so it has no heads.")
    kind = "cross"
    if len(shapes) > 1:
        kind = st.segmented_control(
            "Attention",
            list(shapes),
            required=True,
            format_func=KINDS.__getitem__,
            label_visibility="collapsed",
            **address.seed("of", "kind", address.one_of(shapes), kind, lasts=False),
        )
        address.keep(of=kind != "cross" and kind)

    def view(layer: int, head: int) -> WordView:
        if kind == "cross":
            return result.words(layer, head, unit=unit, end=scene.end)
        return result.self_attention(kind, layer, head, unit)

    layers, heads = shapes[kind]
    picked, pick = remembered("head", address.number(0, layers * heads - 1), model.name, kind)
    chosen = divmod(int(picked or 0), heads)
    if kind == "cross":
        chosen = result.head(scene.layer, scene.head)

        def pick(value: str) -> None:
            select_head(model, divmod(int(value), heads))

    guided = model.guided_heads if kind == "cross" else ()
    views = [[view(layer, head) for head in range(heads)] for layer in range(layers)]
    left, right = st.columns([2, 3])
    with left:
        browser.drawing(thumbnails(views, chosen, guided), "thumbnails", pick)
    source, target = model.languages
    languages = {"cross": (source, target), "encoder": (source, source)}.get(kind, (target, target))
    note = f"{KINDS[kind]}, layer {chosen[0] + 1}, head {chosen[1] + 1}"
    note += guidance_note(guided, chosen)
    panel = Panel.of_view(views[chosen[0]][chosen[1]], languages, note)
    with right:
        browser.figure(Slide([panel], glosses=scene.glosses), "head")
