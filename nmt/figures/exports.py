"""Slides as files, by extension."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import resvg_py

from nmt.errors import NazarError
from nmt.figures.diagram import rounded
from nmt.figures.offline import offline_page
from nmt.figures.picture import picture
from nmt.figures.slides import Panel, Slide, attribution_panels, by_sentence, compose, plain_scene
from nmt.limits import MAX_PICTURES
from nmt.results.alignment import heaviest, pharaoh
from nmt.results.insights import Attribution, Edit
from nmt.results.result import Result


class Format(NamedTuple):
    label: str
    mime: str
    write: Callable[[Sequence[Slide]], bytes]


def export(results: Result | Sequence[Result], path: str | PathLike[str], **view: Any) -> None:
    """Save one result, or several side by side. `view` takes the fields of a view in a talk."""
    write = format_of(path).write
    Path(path).expanduser().write_bytes(write(_slides(results, **view)))


def format_of(path: str | PathLike[str]) -> Format:
    suffix = Path(path).suffix.lower()
    suffix = ".txt" if suffix in (".align", ".pharaoh") else suffix
    if suffix not in FORMATS:
        raise NazarError(f"The file's name must end in one of: {', '.join(FORMATS)}.")
    return FORMATS[suffix]


def notebook_html(shown: Result | Edit | Attribution) -> str:
    if isinstance(shown, Attribution):
        (attention,) = _slides(shown.result, unit=shown.unit)[0].panels
        slides = [Slide([attention, *attribution_panels(shown, attention)])]
    else:
        slides = _slides(shown)
    style = '<svg style="width: 100%; max-width: 860px; height: auto" '
    return "".join(picture([slide]).replace("<svg ", style, 1) for slide in slides)


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """As a spreadsheet wants it: with a byte-order mark, and with no text read as a formula."""

    def cell(value: object) -> object:
        risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if risky else value

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _slides(results: Result | Sequence[Result], **view: Any) -> list[Slide]:
    results = [results] if isinstance(results, Result) else list(results)
    if not results:
        raise NazarError("There is no result to export.")
    scene = plain_scene(results, **view)
    groups = by_sentence([list(result.sentences) for result in results])
    return [slide for group in groups for slide in compose(scene, group)]


def _svg(slides: Sequence[Slide]) -> str:
    if len(slides) > MAX_PICTURES:
        raise NazarError(f"A picture holds up to {MAX_PICTURES} figures, not {len(slides)}.")
    return picture(slides)


def _png(slides: Sequence[Slide]) -> bytes:
    svg = _svg(slides)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts="<text" not in svg))


def _panels(slides: Sequence[Slide]) -> list[Panel]:
    return [panel for slide in slides for panel in slide.panels]


def _name(panel: Panel) -> str:
    return panel.result.model.name if panel.result else panel.title


def _csv(slides: Sequence[Slide]) -> bytes:
    rows: list[list[object]] = []
    for panel in _panels(slides):
        if panel.weights is not None:
            weights = panel.weights.astype(float).round(4).tolist()
            rows += [[], [_name(panel), *panel.source.labels]]
            rows += [[word, *row] for word, row in zip(panel.target.labels, weights, strict=True)]
            rows += [[f"Warning: {warning}"] for warning in panel.warnings]
    if not rows:
        raise NazarError(
            "There is no heatmap to save: the model has no attention or wrote nothing."
        )
    return csv_bytes(rows[1:])


def _json(slides: Sequence[Slide]) -> bytes:
    def record(panel: Panel) -> dict[str, object]:
        layer, head = panel.head or (None, None)
        return {
            "model": _name(panel),
            "source": panel.source.text,
            "text": panel.target.text,
            "source_words": panel.source.labels,
            "target_words": panel.target.labels,
            "layer": layer,
            "head": head,
            panel.measure: rounded(panel.weights),
            "left_out": rounded(panel.left_out),
            "vector": rounded(panel.vector),
            "note": panel.note,
            "warnings": panel.warnings,
        }

    records = ",\n".join(json.dumps(record(p), ensure_ascii=False) for p in _panels(slides))
    return f"[\n{records}\n]\n".encode(errors="replace")


def _pharaoh(slides: Sequence[Slide]) -> bytes:
    panels = [panel for panel in _panels(slides) if panel.result]
    if not any(panel.head for panel in panels):
        raise NazarError("This model has no attention, so it has no alignments.")
    lines = (pharaoh(heaviest(p.result, *p.head)) if p.result and p.head else "" for p in panels)
    return "".join(f"{line}\n" for line in lines).encode()


FORMATS = {
    ".png": Format("PNG for a slide", "image/png", _png),
    ".svg": Format("SVG", "image/svg+xml", lambda slides: _svg(slides).encode()),
    ".html": Format(
        "Interactive HTML", "text/html", lambda slides: offline_page(slides, False).encode()
    ),
    ".csv": Format("CSV", "text/csv", _csv),
    ".json": Format("JSON", "application/json", _json),
    ".txt": Format("Pharaoh alignments", "text/plain", _pharaoh),
}
