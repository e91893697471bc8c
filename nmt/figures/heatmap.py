"""The heatmap as a Plotly figure, for notebooks and scripts."""

import html

import plotly.graph_objects as go

from nmt.figures.diagram import SCALES, Label, lay_out
from nmt.figures.slides import left_out_note
from nmt.results.result import Result
from nmt.results.view import WordView

FONTS = "Noto Sans, Noto Sans Arabic, Noto Sans Devanagari, sans-serif"


def heatmap(result: Result | WordView) -> go.Figure:
    """A result's default view, or any view from `result.words(...)`."""
    view = result.words() if isinstance(result, Result) else result
    source, target = lay_out(view.source_axis), lay_out(view.target_axis)
    columns = [_literal(source["labels"][i]) for i in source["order"]]
    rows = [_literal(label) for label in target["labels"]]
    trace = go.Heatmap(
        z=view.weights[:, source["order"]].tolist(),
        customdata=[[(row, column) for column in columns] for row in rows],
        hovertemplate="%{customdata[0]} looks at %{customdata[1]}: %{z:.0%}<extra></extra>",
        colorscale=SCALES["light"],
        colorbar={"tickformat": ".0%", "thickness": 12, "outlinewidth": 0},
        zmin=0,
        zmax=1,
        xgap=1,
        ygap=1,
    )

    def axis(labels: list[str]) -> dict[str, object]:
        # On a category axis a repeated word would collapse into one row.
        ticks = {"tickvals": list(range(len(labels))), "ticktext": labels}
        return ticks | {"showgrid": False, "zeroline": False, "automargin": True}

    warnings = result.warnings if isinstance(result, Result) else []
    lines = [_escaped(line) for line in (left_out_note(view), *warnings) if line]
    note = {"text": "<br>".join(lines), "align": "left", "showarrow": False, "font": {"size": 12}}
    note |= {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    layout = {
        "template": "none",
        "font": {"family": FONTS, "size": 15},
        "hoverlabel": {"font": {"family": FONTS}},
        "xaxis": axis(columns) | {"side": "top"},
        "yaxis": axis(rows) | {"autorange": "reversed"},
        "height": 140 + 28 * max(len(rows), 5),
        "margin": {"t": 50, "b": 40 + 18 * len(warnings), "l": 50, "r": 10},
        "annotations": [note],
    }
    return go.Figure(trace, layout)


def _escaped(text: str) -> str:
    """Text that Plotly reads as neither markup nor TeX."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def _literal(label: Label) -> str:
    """A label, isolated in its own direction. In a hover's template % has a meaning too."""
    text = _escaped(label["text"]).replace("%", "&#37;")
    isolate = "\u2067" if label["dir"] == "rtl" else "\u2066"
    isolated = f"{isolate}{text}\u2069"
    return f"{isolated} (unknown)" if label["unknown"] else isolated
