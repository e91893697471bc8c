"""Text as SVG outlines, shaped by HarfBuzz, so that a picture needs no font where it is shown."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import regex
import uharfbuzz
from markupsafe import Markup

from nmt.paths import app_path
from nmt.text.normalise import CLUSTER
from nmt.text.scripts import direction, visual_order

FONTS = ("noto-sans", "noto-sans-extended", "noto-sans-arabic", "noto-sans-devanagari")
EM = 1000

_UNDRAWN = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


class TextLine(NamedTuple):
    """`shapes` are EM units tall, from the left end of the baseline. `width` is in ems."""

    text: str
    width: float
    shapes: Markup

    def at(self, x: float, y: float, size: float, anchor: float = 0, colour: str = "") -> Markup:
        """`anchor` is the share of the width that lies to the left of `x`."""
        place = f"translate({x:.1f} {y:.1f}) scale({size / EM:.4f})"
        return Markup('<g aria-label="{}" transform="{} translate({:.0f})"{}>{}</g>').format(
            self.text,
            place,
            -anchor * self.width * EM,
            Markup(' fill="{}"').format(colour) if colour else "",
            self.shapes,
        )


@lru_cache(maxsize=4096)
def typeset(text: str, base: str | None = None) -> TextLine:
    """One line. What no bundled font has is left to the viewer's fonts."""
    text = _UNDRAWN.sub(" ", text)
    x, shapes = 0.0, []
    for start, end, font, way in _runs(text, base or direction(text)):
        if font is None:
            width = EM * len(CLUSTER.findall(text[start:end])) * 1.1
            fallback = '<text x="{}" font-size="{}" text-anchor="middle">{}</text>'
            shapes.append(Markup(fallback).format(x + width / 2, EM, text[start:end]))
            x += width
            continue
        buffer = uharfbuzz.Buffer()
        buffer.add_codepoints(list(map(ord, text)), start, end - start)
        buffer.guess_segment_properties()
        buffer.direction = way
        uharfbuzz.shape(_font(font), buffer)
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if outline := _outline(font, glyph.codepoint):
                origin = f"M{x + place.x_offset:.0f} {-place.y_offset}"
                shapes.append(Markup('<path d="{}{}"/>').format(origin, outline))
            x += place.x_advance
    return TextLine(text, x / EM, Markup().join(shapes))


def wrapped(text: str, width: float) -> list[TextLine]:
    """Lines of at most `width` ems, unless a word is longer. A line break in `text` is kept."""
    if "\n" in text:
        return [line for part in text.split("\n") for line in wrapped(part, width)]
    lines: list[list[str]] = []
    used, space, base = width, typeset(" ").width, direction(text)
    for word in text.split():
        needed = typeset(word).width
        if used + space + needed > width:
            lines.append([])
            used = -space
        lines[-1].append(word)
        used += space + needed
    return [typeset(" ".join(words), base) for words in lines]


def _runs(text: str, base: str) -> Iterator[tuple[int, int, str | None, str]]:
    """From left to right, stretches of one font and one direction."""
    spans = [match.span() for match in CLUSTER.finditer(text)]
    order = visual_order(text, spans, base)
    for font, same in groupby(order, lambda index: _font_for(text[slice(*spans[index])])):
        runs: list[list[int]] = []
        for index in same:
            if runs and abs(index - runs[-1][-1]) == 1:
                runs[-1].append(index)
            else:
                runs.append([index])
        for run in runs:
            way = base if len(run) == 1 else "ltr" if run[0] < run[1] else "rtl"
            yield spans[min(run)][0], spans[max(run)][1], font, way


@lru_cache(maxsize=4096)
def _font_for(cluster: str) -> str | None:
    wanted = [ord(character) for character in _INVISIBLE.sub("", cluster)]
    return next((f for f in FONTS if all(map(_font(f).get_nominal_glyph, wanted))), None)


@cache
def _font(name: str) -> Any:
    font = uharfbuzz.Font(uharfbuzz.Face(app_path("assets", "fonts", f"{name}.ttf").read_bytes()))
    font.scale = EM, EM
    return font


@cache
def _outline(font: str, glyph: int) -> str:
    """A glyph's path in relative commands, so that it can start anywhere."""
    pen = _RelativePen()
    _font(font).draw_glyph_with_pen(glyph, pen)
    return pen.path


class _RelativePen:
    def __init__(self) -> None:
        self.path, self._at = "", (0, 0)

    def _add(self, command: str, *points: tuple[float, float]) -> None:
        whole = [(round(x), round(y)) for x, y in points]
        self.path += command + " ".join(f"{x - self._at[0]} {self._at[1] - y}" for x, y in whole)
        self._at = whole[-1]

    def moveTo(self, point: tuple[float, float]) -> None:
        self._add("m", point)

    def lineTo(self, point: tuple[float, float]) -> None:
        self._add("l", point)

    def qCurveTo(self, *points: tuple[float, float]) -> None:
        self._add("q", *points)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("c", *points)

    def closePath(self) -> None:
        self.path += "z"  # HarfBuzz has already drawn back to the contour's first point
