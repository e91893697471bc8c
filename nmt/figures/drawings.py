"""The Explore panels' small drawings, as markup. What has a `data-pick` can be clicked."""

from collections.abc import Iterable

import regex
from markupsafe import Markup

from nmt.results.result import Result
from nmt.results.scores import ScoredSentence
from nmt.results.view import END_LABEL, Axis
from nmt.text.scripts import direction


def words(text: str, language: str = "und") -> Markup:
    return Markup('<bdi lang="{}" dir="{}">{}</bdi>').format(language, direction(text), text)


def piece(text: str, language: str = "und") -> Markup:
    """A token by itself. A sign without its letter stands on a dotted circle."""
    blank = "↵" if "\n" in text else "˽"
    shown = blank if text.isspace() else text.strip() or END_LABEL
    return words(regex.sub(r"^(?=\p{M})", "◌", shown), language)


def percent(share: float) -> str:
    return "<1%" if share <= 0.005 else f"{share:.0%}"


def bar(share: float, text: str = "") -> Markup:
    meter = (
        '<span class="nz-bar"><i style="width: {:.1%}"></i></span><span class="nz-amount">{}</span>'
    )
    return Markup(meter).format(share, text or percent(share))


def button(pick: object, pressed: bool, content: Markup, style: str = "") -> Markup:
    tag = '<button data-pick="{}" aria-pressed="{}" style="{}">{}</button>'
    return Markup(tag).format(pick, str(pressed).lower(), style, content)


def grid(kind: str, header: Iterable[object], rows: Iterable[Iterable[object]]) -> Markup:
    def line(cells: Iterable[object], tag: str) -> Markup:
        inner = Markup().join(Markup("<{0}>{1}</{0}>").format(tag, cell) for cell in cells)
        return Markup("<tr>{}</tr>").format(inner)

    body = Markup().join(line(row, "td") for row in rows)
    return Markup('<table class="nz-grid nz-{}">{}{}</table>').format(
        kind, line(header, "th"), body
    )


def choices(result: Result, axis: Axis, picked: str | None) -> Markup:
    """A pick is WORD:RANK. The runners-up are those of a word's first token."""
    language = result.model.languages[1]

    def row(word: int) -> list[Markup]:
        tokens = axis.tokens[word]
        others = [
            button(
                f"{word}:{rank}",
                picked == f"{word}:{rank}",
                piece(other.text, language)
                + Markup(" <small>{}</small>").format(percent(other.probability)),
            )
            for rank, other in enumerate(result.runners_up[tokens[0]])
        ]
        confidence = float(result.probabilities[tokens].prod())
        return [piece(axis.labels[word], language), bar(confidence), Markup(" ").join(others)]

    header = "Word", "Confidence", "Runners-up for its first piece"
    return grid("choices", header, map(row, range(len(axis.spans))))


def mask_candidates(result: Result) -> Markup:
    """A row for each mask that an encoder filled in. Only those tokens have runners-up."""
    candidate = Markup('<span class="nz-candidate">{} <small>{}</small></span>')
    rows = (
        [
            piece(result.text[token.start : token.end]),
            bar(float(probability)),
            Markup(" ").join(
                candidate.format(piece(other.text), percent(other.probability)) for other in others
            ),
        ]
        for token, probability, others in zip(
            result.target.tokens, result.probabilities, result.runners_up, strict=True
        )
        if others
    )
    return grid("choices", ("In place of the mask", "Confidence", "Runners-up"), rows)


def test_rows(
    lines: Iterable[tuple[int, ScoredSentence]], languages: tuple[str, str], picked: str | None
) -> Markup:
    """A pick is the line's index."""
    rows = (
        [
            button(index, picked == str(index), words(line.source, languages[0])),
            words(line.output, languages[1]),
            words(line.reference, languages[1]),
            "" if line.chrf is None else f"{line.chrf:.0f}",
            bar(line.confidence),
        ]
        for index, line in lines
    )
    return grid("test", ("Source", "Output", "Reference", "chrF", "Confidence"), rows)
