"""Charts: sentence lengths, learning curves, and quality against length."""

import html
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle

import plotly.graph_objects as go

from nmt.results.model_info import ModelInfo
from nmt.store.runs import Point

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#2f86c5", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"]
CURVES = {
    "Loss: validation, and training dotted": ("loss", "train_loss"),
    "Token accuracy, and exact answers dotted": ("accuracy", "exact"),
    "chrF, and BLEU dotted": ("chrf", "bleu"),
}


def length_histogram(lengths: Counter[int], cut_off: int, title: str) -> go.Figure:
    """Bars past the cut-off, whose pairs are dropped, have another colour."""
    sizes = sorted(lengths)
    bars = go.Bar(
        x=sizes,
        y=[lengths[size] for size in sizes],
        marker_color=[COLOURS[size > cut_off] for size in sizes],
        hovertemplate="%{y} pairs of length %{x}<extra></extra>",
    )
    return go.Figure(bars, _layout(title, 160) | {"xaxis": {"rangemode": "tozero"}})


def curves(histories: Mapping[str, Sequence[Point]], title: str) -> go.Figure:
    """One of CURVES against steps, with a colour for each run."""
    lines = [
        go.Scatter(
            x=[point.step for point in history],
            y=[getattr(point, field) for point in history],
            name=html.escape(name),
            mode="lines" if len(history) > 1 else "markers",
            line={"color": colour, "dash": dash, "width": 2},
            showlegend=dash == "solid" and len(histories) > 1,
            hovertemplate=f"{field.replace('_', ' ')} %{{y:.3g}} at step %{{x}}",
        )
        for (name, history), colour in zip(histories.items(), cycle(COLOURS))
        for field, dash in zip(CURVES[title], ("solid", "dot"), strict=True)
    ]
    axis = {"rangemode": "tozero", "tickformat": ".0%" if "accuracy" in CURVES[title] else None}
    return go.Figure(lines, _layout(title, 140) | {"yaxis": axis})


def quality_by_length(models: Sequence[ModelInfo], test: str) -> go.Figure:
    """Each point is a bin of one test set. Markers differ too, so colour is not needed."""
    symbols = cycle(("circle", "square", "diamond", "triangle-up"))
    lines = [
        go.Scatter(
            x=[
                f"{b.shortest}–{b.longest}" if b.longest > b.shortest else str(b.longest)
                for b in bins
            ],
            y=[b.chrf for b in bins],
            customdata=[b.sentences for b in bins],
            name=html.escape(model.name),
            marker={"color": colour, "symbol": symbol, "size": 9},
            hovertemplate="chrF %{y} on %{customdata} sentences",
        )
        for model, colour, symbol in zip(models, cycle(COLOURS), symbols)
        if (bins := model.lengths.get(test))
    ]
    layout = {
        "xaxis": {"type": "category", "title": "Words in the source"},
        "showlegend": True,
        "legend": {"orientation": "h", "y": 0.02, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"},
        "yaxis": {"title": "chrF", "rangemode": "tozero"},
    }
    title = f"chrF against sentence length, on {html.escape(test)}"
    return go.Figure(lines, _layout(title, 300) | layout)


def _layout(title: str, height: int) -> dict[str, object]:
    return {
        "title": {"text": title, "font": {"size": 13, "weight": 400}},
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 28, "b": 0},
        "dragmode": False,
    }
