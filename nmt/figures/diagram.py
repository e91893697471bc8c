"""A word view laid out for drawing: labels, their order and direction, and the colours."""

from typing import TypedDict

from nmt.results.view import END_LABEL, Axis, WordView
from nmt.text.scripts import direction, joined_labels, visual_order

# Lightness changes steadily along each scale, so it survives colour blindness, a weak projector
# and a black-and-white print. Weights are always on the whole range from 0 to 1.
SCALES = {
    "light": ["#f1f4f7", "#a9cde3", "#559fcb", "#1f68a8", "#0b2f66"],
    "dark": ["#1b222c", "#1f4f78", "#2f86b5", "#7cc0dc", "#e6f6fb"],
}


class Label(TypedDict):
    text: str
    dir: str
    unknown: bool


class Side(TypedDict):
    """`runs` is the whole sentence, cut into stretches that each name their label or None."""

    lang: str
    dir: str
    runs: list[tuple[str, int | None]]
    labels: list[Label]
    order: list[int]


def lay_out(axis: Axis, language: str = "und") -> Side:
    """Labels stay in logical order; `order` lists them from left to right."""
    base = direction(axis.text)
    labels: list[Label] = []
    for text, unknown in zip(joined_labels(axis.text, axis.spans), axis.unknown, strict=True):
        text = "␣" if text.isspace() else text or END_LABEL
        own = direction(text) if any(map(str.isalpha, text)) else base
        labels.append({"text": text, "dir": own, "unknown": unknown})
    runs: list[tuple[str, int | None]] = []
    done = 0
    for index, (start, end) in enumerate(axis.spans):
        runs += [(axis.text[done:start], None), (axis.text[start:end], index)]
        done = end
    runs.append((axis.text[done:], None))
    return {
        "lang": language,
        "dir": base,
        "runs": [run for run in runs if run[0]],
        "labels": labels,
        "order": visual_order(axis.text, axis.spans),
    }


def diagram(view: WordView, source_language: str, target_language: str) -> dict[str, object]:
    """What `assets/web/attention.js` draws."""
    return {
        "source": lay_out(view.source_axis, source_language),
        "target": lay_out(view.target_axis, target_language),
        "weights": view.weights.astype(float).round(4).tolist(),
        "leftOut": view.left_out.astype(float).round(4).tolist(),
        "scales": SCALES,
    }


def left_out_note(view: WordView) -> str:
    """Says how much weight the view hides; empty if it hides none."""
    share = float(view.left_out.mean()) if view.left_out.size else 0.0
    if share < 1e-5:
        return ""
    amount = "Under 1%" if share < 0.01 else f"{share:.0%}"
    return f"{amount} of the weight went to the end marker; it is left out and rows are rescaled."
