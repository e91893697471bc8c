"""Slides as a still picture, 1920 × 1080 each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from nmt.figures.diagram import Label, Side, colour, footnote, sides
from nmt.figures.slides import Panel, Slide
from nmt.figures.typeset import TextLine, typeset, wrapped
from nmt.results.view import Floats

WIDTH, HEIGHT, MARGIN, GAP = 1920, 1080, 56, 48
INK, BLUE, MUTED, ACCENT = "#1c2530", "#14508a", "#566270", "#c2570a"
WARNING = "#a3261c"
SMALL = 0.62  # of a label's size, for what stands under it
TURNS_HEIGHT = 260  # for a text of several lines, such as a conversation
SLANT = math.sin(math.pi / 4)


class Grid(NamedTuple):
    """Sizes in pixels: the type, the room for the labels, and a cell."""

    font: float
    left: float
    top: float
    right: float
    wide: float
    tall: float
    level: bool


def picture(slides: Sequence[Slide]) -> str:
    """An SVG document with the slides one under another."""
    pages = Markup().join(
        Markup('<g transform="translate(0 {})">{}</g>').format(HEIGHT * index, _slide(slide))
        for index, slide in enumerate(slides)
    )
    first = slides[0].panels[0]
    title = typeset(f"Attention from {first.target.text} to {first.source.text}").text
    document = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
        'role="img" fill="{2}"><title>{3}</title><rect width="{0}" height="{1}" fill="#fff"/>{4}'
        "</svg>"
    )
    return str(Markup(document).format(WIDTH, HEIGHT * len(slides), INK, title, pages))


def _slide(slide: Slide) -> Markup:
    panels, inner = slide.panels, WIDTH - 2 * MARGIN
    width = (inner - GAP * (len(panels) - 1)) / len(panels)
    lefts = [MARGIN + index * (width + GAP) for index in range(len(panels))]
    shared = len({panel.source.text for panel in panels}) == 1
    drawn: list[Markup] = []

    def row(texts: Sequence[str], y: float, size: float, ink: str, upwards: bool = False) -> float:
        """Centred text over the slide or over each panel. Returns the next free `y`."""
        room, places = (inner, [MARGIN]) if len(texts) == 1 else (width, lefts)
        most = 6.0 if upwards else 2.0
        if breaks := max(text.strip().count("\n") for text in texts):
            most += breaks
            size = min(size, TURNS_HEIGHT / most / 1.45)
        while (count := max(len(wrapped(text, room / size)) for text in texts)) > most:
            size, most = size * 0.9, most + 0.34
        height = count * size * 1.45
        for text, left in zip(texts, places, strict=True):
            for index, line in enumerate(wrapped(text, room / size)):
                baseline = (y - height if upwards else y) + (index * 1.45 + 1.05) * size
                fitted = min(size, room / max(line.width, 1))
                drawn.append(line.at(left + room / 2, baseline, fitted, 0.5, ink))
        return y - height if upwards else y + height

    size = 54 if len(panels) == 1 else 44 - 4 * len(panels)
    if any("\n" in panel.source.text.strip() for panel in panels):
        size = min(size, 34)
    top = row([slide.caption], MARGIN / 2, 30, MUTED)
    if shared:
        top = row([panels[0].source.text], top, 54, INK)
    top = row([panel.title for panel in panels], top, 24, MUTED)
    if not shared:
        top = row([panel.source.text for panel in panels], top, size, INK)
    top = row([panel.target.text for panel in panels], top, size, BLUE) + 12
    if any(warnings := [" ".join(panel.warnings) for panel in panels]):
        top = row(warnings, top - 12, 26, WARNING) + 12
    drawn.append(_legend(slide, HEIGHT - MARGIN / 2 - 8))
    bottom = (
        row([panel.note for panel in panels], HEIGHT - MARGIN - 12, 21, MUTED, upwards=True) - 16
    )

    laid_out = [sides(panel, slide) for panel in panels]
    mapped = [
        pair for pair, panel in zip(laid_out, panels, strict=True) if panel.weights is not None
    ]
    for panel, (source, target), left in zip(panels, laid_out, lefts, strict=True):
        if panel.weights is not None:
            peers = [other for _, other in mapped] if shared else [target]
            grid = _fit(source, peers, width, bottom - top)
            used = grid.left + grid.wide * len(source["labels"]) + grid.right
            body, offset = _heatmap(panel, source, target, grid), (width - used) / 2
        elif panel.vector is not None:
            side = min(width, bottom - top) * 0.8
            body, offset = _vector(panel.vector, side), (width - side) / 2
        else:
            continue
        drawn.append(
            Markup('<g transform="translate({:.1f} {:.1f})">{}</g>').format(
                left + offset, top, body
            )
        )
    return Markup().join(drawn)


def _lines(label: Label, stacked: bool) -> list[tuple[TextLine, float]]:
    """A label's lines, each with its size in ems."""
    under = label["under"] if stacked or not label["under"] else [" · ".join(label["under"])]
    text = label["text"] if len(label["text"]) <= 30 else label["text"][:29] + "…"
    return [(typeset(text, label["dir"]), 1.0), *((typeset(line), SMALL) for line in under)]


def _fit(source: Side, targets: Sequence[Side], width: float, height: float) -> Grid:
    """The largest type that fits, with level column labels unless that makes it much smaller."""
    columns = [_lines(source["labels"][index], True) for index in source["order"]]
    rows = [_lines(label, False) for target in targets for label in target["labels"]]
    across, down = len(columns), max(len(target["labels"]) for target in targets)
    widths = [max(line.width * size for line, size in label) + 0.4 for label in columns]
    left = max(line.width * size for label in rows for line, size in label) + 0.4
    thick, row_height = (
        max(sum(s for _, s in label) for label in s) * 1.35 for s in (columns, rows)
    )
    pitch = max((a + b) / 2 for a, b in zip(widths, [*widths[1:], widths[-1]], strict=True))

    def grid(level: bool) -> Grid:
        reach = 0 if level else max(widths) * SLANT
        top, least = (thick, pitch) if level else (reach + thick * SLANT, thick / SLANT * 0.85)
        font = min(44, width / (left + reach + across * least), height / (top + down * row_height))
        tall = min((height - top * font) / down, 130)
        wide = min((width - (left + reach) * font) / across, max(1.7 * tall, least * font))
        return Grid(font, left * font, top * font, reach * font, wide, tall, level)

    level, slanted = grid(True), grid(False)
    return level if level.font >= min(26, 0.8 * slanted.font) else slanted


def _heatmap(panel: Panel, source: Side, target: Side, grid: Grid) -> Markup:
    assert panel.weights is not None
    font, parts = grid.font, []
    cells = _cells(
        panel.weights[:, source["order"]], grid.wide, grid.tall, panel.measure != "attention"
    )
    parts.append(
        Markup('<g transform="translate({:.1f} {:.1f})">{}</g>').format(grid.left, grid.top, cells)
    )

    def draw(
        label: Label, stacked: bool, x: float, y: float, anchor: float, angle: int = 0
    ) -> None:
        lines, down = [], 0.0
        for line, size in _lines(label, stacked):
            down += 1.35 * size * font
            lines.append(
                line.at(
                    0, down - 0.38 * size * font, size * font, anchor, MUTED if size < 1 else ""
                )
            )
            if size == 1 and (label["differs"] or label["unknown"]):
                stroke = (INK, "2 5") if label["unknown"] else (ACCENT, "none")
                rule = (
                    '<path d="M{:.1f} {:.1f}h{:.1f}" stroke="{}" stroke-dasharray="{}" '
                    'stroke-width="3"/>'
                )
                length = line.width * font
                lines.append(
                    Markup(rule).format(-anchor * length, down - 0.1 * font, length, *stroke)
                )
            if size == 1 and label["doubtful"]:
                lines.append(
                    _wave(-anchor * line.width * font, down - 0.1 * font, line.width * font)
                )
        lift = 0 if stacked and not angle else down / 2
        group = '<g transform="translate({:.1f} {:.1f}) rotate({}) translate(0 {:.1f})">{}</g>'
        parts.append(Markup(group).format(x, y, angle, -lift, Markup().join(lines)))

    for position, index in enumerate(source["order"]):
        x, label = grid.left + (position + 0.5) * grid.wide, source["labels"][index]
        if grid.level:
            draw(label, True, x, 0, 0.5)
        else:
            draw(label, True, x, grid.top - 0.5 * font * (1 + len(label["under"])), 0, -45)
    for index, label in enumerate(target["labels"]):
        draw(label, False, grid.left - 0.3 * font, grid.top + (index + 0.5) * grid.tall, 1)
    return Markup().join(parts)


def _wave(x: float, y: float, length: float) -> Markup:
    path = f"M{x:.1f} {y:.1f}q3 -5 6 0" + "t6 0" * max(round(length / 6) - 1, 1)
    return Markup('<path d="{}" stroke="{}" stroke-width="2" fill="none"/>').format(path, WARNING)


def _cells(values: Floats, wide: float, tall: float, signed: bool) -> Markup:
    gap = min(2, wide / 10, tall / 10)
    size = f'width="{wide - gap:.1f}" height="{tall - gap:.1f}"'
    return Markup(
        "".join(
            f'<rect x="{x * wide:.1f}" y="{y * tall:.1f}" {size} fill="{colour(value, signed)}"/>'
            for y, row in enumerate(values.tolist())
            for x, value in enumerate(row)
            if not math.isnan(value)
        )
    )


def _vector(vector: Floats, side: float) -> Markup:
    """Round dots, so that nobody takes it for a heatmap."""
    across = math.ceil(math.sqrt(len(vector)))
    pitch, values = side / across, vector / max(np.abs(vector).max(), 1e-9)
    dots = "".join(
        f'<circle cx="{(i % across + 0.5) * pitch:.1f}" '
        f'cy="{(i // across + 0.5) * pitch + 48:.1f}" '
        f'r="{0.44 * pitch:.1f}" fill="{colour(value, signed=True)}"/>'
        for i, value in enumerate(values.tolist())
    )
    return typeset(f"One vector of {len(vector)} numbers").at(side / 2, 30, 26, 0.5) + Markup(dots)


def _legend(slide: Slide, y: float) -> Markup:
    x, parts = float(WIDTH - MARGIN), [typeset(footnote(slide)).at(MARGIN, y, 21, 0, MUTED)]
    for measure in dict.fromkeys(p.measure for p in slide.panels[::-1] if p.weights is not None):
        signed = measure != "attention"
        low, high = typeset(f"{measure} {'−100%' if signed else '0'}"), typeset("100%")
        parts.append(high.at(x, y, 21, 1, MUTED))
        x -= high.width * 21 + 210
        for step, value in enumerate(np.linspace(-signed, 1, 50).tolist()):
            swatch = '<rect x="{:.0f}" y="{}" width="5" height="16" fill="{}"/>'
            parts.append(Markup(swatch).format(x + 4 * step, y - 16, colour(value, signed)))
        parts.append(low.at(x - 10, y, 21, 1, MUTED))
        x -= low.width * 21 + 50
    return Markup().join(parts)
