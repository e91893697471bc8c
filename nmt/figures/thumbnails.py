"""Every head of a model as a small picture. A model may have hundreds, so each is a tiny PNG."""

import base64
import io
import math
from collections.abc import Collection, Sequence

import numpy as np
from markupsafe import Markup
from PIL import Image

from nmt.figures.diagram import column_order
from nmt.results.model_info import MEAN, Head, ShownHead
from nmt.results.view import Axis, Floats

MOST_PIXELS = 48  # along a side
LEVELS = 16  # of opacity, so that a pixel takes four bits


def head_images(attention: Floats, keys: Axis, queries: Axis) -> list[list[str]]:
    """A data URL for each layer and head of `attention` [layer, head, query token, key token].

    Its opacity is the weight that a `WordView` on these axes has.
    """
    rows = queries.membership(attention.shape[2])
    columns = keys.membership(attention.shape[3])[column_order(keys)]
    images = []
    for layer in attention:
        weights = rows @ layer @ columns.T + np.finfo(np.float32).tiny
        weights /= weights.sum(-1, keepdims=True)
        images.append([_png(head) for head in _shrunk(weights)])
    return images


def _shrunk(weights: Floats) -> Floats:
    """A pixel that stands for several cells shows their largest weight, so no peak is lost."""
    for axis in (-2, -1):
        size = weights.shape[axis]
        starts = np.arange(0, size, math.ceil(size / MOST_PIXELS))
        weights = np.maximum.reduceat(weights, starts, axis)
    return weights


def _png(weights: Floats) -> str:
    image = Image.fromarray(np.rint(weights * (LEVELS - 1)).astype(np.uint8))
    image.putpalette(bytes(3 * LEVELS))
    file, opacities = io.BytesIO(), bytes(range(0, 256, 255 // (LEVELS - 1)))
    image.save(file, "PNG", bits=4, transparency=opacities)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def thumbnails(
    images: Sequence[Sequence[str]], chosen: ShownHead, guided: Collection[Head]
) -> Markup:
    """A row for each layer and a column for each head. A pick is layer × heads + head."""
    heads = len(images[0])
    number = Markup('<span class="{}" aria-hidden="true">{}</span>')
    button = Markup(
        '<button data-pick="{0}" aria-pressed="{1}" aria-label="{2}" title="{2}">'
        '<i style="mask-image: url({3})"></i>{4}</button>'
    )
    parts = [number.format("nz-column", text) for text in ("", *range(1, heads + 1))]
    for layer, row in enumerate(images):
        parts.append(number.format("nz-row", layer + 1))
        for head, image in enumerate(row):
            label, remark = f"Layer {layer + 1}, head {head + 1}", ""
            if (layer, head) in guided:
                label, remark = f"{label}, guided", "guided"
            pressed = "true" if chosen in ((layer, head), (layer, MEAN)) else "false"
            parts.append(button.format(layer * heads + head, pressed, label, image, remark))
    table = Markup('<div class="nz-thumbnails" style="--heads: {}">{}</div>')
    return table.format(heads, Markup().join(parts))
