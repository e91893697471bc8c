"""A slide laid out for drawing: labels, their order and direction, and the colours."""

from collections.abc import Collection, Mapping
from typing import TypedDict

import regex

from nmt.figures.slides import Panel, Slide
from nmt.results.view import Axis, Floats
from nmt.store.examples import glossary
from nmt.text.romanise import romanise
from nmt.text.scripts import direction, joined_labels, visual_order

# Lightness changes steadily along each scale, so it survives colour blindness, a weak projector
# and a black-and-white print. Weights are always on the whole range from 0 to 1, or from -1 to 1.
SCALES = {
    "light": ["#f1f4f7", "#a9cde3", "#559fcb", "#1f68a8", "#0b2f66"],
    "dark": ["#1b222c", "#1f4f78", "#2f86b5", "#7cc0dc", "#e6f6fb"],
}
SIGNED_SCALES = {
    "light": ["#6b2a00", "#b8540a", "#e8913a", "#f7cd9a", *SCALES["light"]],
    "dark": ["#ffeacc", "#ffb454", "#c2771d", "#6b4514", *SCALES["dark"]],
}


class Label(TypedDict):
    """`under` holds a romanisation and a gloss, where they are asked for and known."""

    text: str
    dir: str
    unknown: bool
    differs: bool
    doubtful: bool
    under: list[str]


class Side(TypedDict):
    """`runs` is the whole sentence, cut into stretches that each name their label or None."""

    lang: str
    dir: str
    runs: list[tuple[str, int | None]]
    labels: list[Label]
    order: list[int]


def lay_out(
    axis: Axis,
    language: str = "und",
    glosses: Mapping[str, list[str]] | None = None,
    differing: Collection[int] = (),
    doubtful: Collection[int] = (),
) -> Side:
    """Labels stay in logical order; `order` lists them from left to right."""
    base, words = _base_direction(axis.text), set(axis.text.split())
    labels: list[Label] = []
    shaped = joined_labels(axis.text, axis.spans)
    for index, (plain, text) in enumerate(zip(axis.labels, shaped, strict=True)):
        text = "↵" if text == "\n" else "˽" if text.isspace() else text or plain
        lettered, under = any(map(str.isalpha, text)), []
        if glosses is not None and lettered:
            whole = any(plain == word.strip('.,!?;:"।') for word in words)
            under = list(filter(None, [romanise(plain, whole), *glosses.get(plain, [])]))
        labels.append(
            {
                "text": text,
                "dir": direction(text) if lettered or any(map(str.isdigit, text)) else base,
                "unknown": axis.unknown[index],
                "differs": index in differing,
                "doubtful": index in doubtful,
                "under": under,
            }
        )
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
        "order": column_order(axis),
    }


def _base_direction(text: str) -> str:
    """Lines that run in different directions, as a conversation's may, follow left to right."""
    directions = {direction(line) for line in text.split("\n") if any(map(str.isalpha, line))}
    return "ltr" if len(directions) > 1 else direction(text)


def column_order(axis: Axis) -> list[int]:
    """The labels from left to right. Each line of the text is laid out in its own direction."""
    if "\n" not in axis.text:
        return visual_order(axis.text, axis.spans)
    lines, first = [], 0
    for line in axis.text.split("\n"):
        last = first + len(line)
        inside = [index for index, (start, _) in enumerate(axis.spans) if first <= start <= last]
        spans = [(axis.spans[i][0] - first, axis.spans[i][1] - first) for i in inside]
        # A space stands for the line break, which can be a label of its own.
        padded = line if last == len(axis.text) else f"{line} "
        lines.append([inside[place] for place in visual_order(padded, spans)])
        first = last + 1
    if _base_direction(axis.text) == "rtl":
        lines.reverse()
    return [index for line in lines for index in line]


def sides(panel: Panel, slide: Slide) -> tuple[Side, Side]:
    glosses = glossary(panel.source.text) if slide.glosses else None
    return (
        lay_out(panel.source, panel.languages[0], glosses),
        lay_out(panel.target, panel.languages[1], glosses, panel.differing, panel.doubtful),
    )


def footnote(slide: Slide) -> str:
    """What the marks and the small print mean."""
    notes = {
        "Underlined words differ between the outputs.": any(p.differing for p in slide.panels),
        "The model was unsure of words with a wavy line.": any(p.doubtful for p in slide.panels),
        "Glosses are model-labelled.": slide.glosses and glossary(slide.panels[0].source.text),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def _isolated(warning: str) -> str:
    """Each quotation keeps its own direction, and its place in the English sentence."""
    return regex.sub(r"(?<=“)[^“”]*(?=”)", "\u2068\\g<0>\u2069", warning)


def rounded(values: Floats | None) -> object:
    return None if values is None else values.astype(float).round(4).tolist()


def diagram(slide: Slide) -> dict[str, object]:
    """What `assets/web/figure.js` draws."""

    def drawn(panel: Panel) -> dict[str, object]:
        source, target = sides(panel, slide)
        return {
            "title": panel.title,
            "note": panel.note,
            "warnings": list(map(_isolated, panel.warnings)),
            "measure": panel.measure,
            "source": source,
            "target": target,
            "weights": rounded(panel.weights),
            "leftOut": rounded(panel.left_out),
            "hidden": panel.source.hidden,
            "vector": rounded(panel.vector),
        }

    return {
        "caption": slide.caption,
        "footnote": footnote(slide),
        "panels": list(map(drawn, slide.panels)),
        "scales": {"plain": SCALES, "signed": SIGNED_SCALES},
    }


def colour(value: float, signed: bool = False) -> str:
    scale = (SIGNED_SCALES if signed else SCALES)["light"]
    place = min(max((value + 1) / 2 if signed else value, 0), 1) * (len(scale) - 1)
    index = min(int(place), len(scale) - 2)
    low, high = (bytes.fromhex(each[1:]) for each in scale[index : index + 2])
    return (
        "#"
        + bytes(round(a + (b - a) * (place - index)) for a, b in zip(low, high, strict=True)).hex()
    )
