"""The lesson's drawings, as markup."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from nmt.figures.diagram import colour
from nmt.figures.drawings import bar, grid, percent, piece, words
from nmt.lesson.by_hand import Numbers, Worked
from nmt.results.insights import Steps
from nmt.results.result import Result
from nmt.results.view import START_LABEL, Axis, Floats
from nmt.store.examples import glossary
from nmt.store.settings import RecurrentSettings

ATTENTION = "attention"
TRANSFORMER_CHAIN = ["words so far", "self-attention", ATTENTION, "feed-forward", "next word"]


def figure_of(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}".replace("-", "−")


def numbers(values: Numbers, largest: float) -> Markup:
    """A vector as a row of cells, each as dark as its number is large."""
    cell = '<span class="{}" style="--size: {:.2f}">{}</span>'
    cells = (
        Markup(cell).format(
            "nz-negative" if v < 0 else "", min(abs(v) / (largest or 1), 1), figure_of(v)
        )
        for v in values.tolist()
    )
    return Markup('<span class="nz-numbers">{}</span>').format(Markup().join(cells))


def worked(example: Worked, step: int) -> Markup:
    """Steps 0 to 3 each add a column, and the later ones a row. The newest part is outlined."""
    largest = float(np.abs([*example.state, *example.states.flat]).max())

    def part(index: int, content: object) -> Markup:
        return Markup('<span class="{}">{}</span>').format(
            "nz-new" if 0 < index == step else "", content
        )

    header = ["", "Encoder state", "Score", "Weight", "Weighted state"][: step + 2]
    rows: list[list[object]] = []
    for i, state in enumerate(example.states):
        weight = float(example.weights[0, i])
        cells = [
            numbers(state, largest),
            figure_of(example.scores[0, i]),
            bar(weight, figure_of(weight)),
            numbers(example.weighted[i], largest),
        ]
        name = Markup("h<sub>{}</sub>").format(i + 1)
        rows.append([name, *(part(index, cell) for index, cell in enumerate(cells[: step + 1]))])
    later = [
        ("Context c", numbers(example.context, largest)),
        ("Joined [c; s]", numbers(example.joined, largest)),
        ("The layer's W", Markup("<br>").join(numbers(row, 1) for row in example.layer)),
        ("Its output", numbers(example.output, 1)),
    ]
    shown = [
        [name, part(min(4 + i, 6), c)] for i, (name, c) in enumerate(later) if min(4 + i, 6) <= step
    ]
    left = grid("worked", header, rows)
    right = grid(
        "worked",
        ("Vector", "Value"),
        [["Decoder state s", numbers(example.state, largest)], *shown],
    )
    return Markup('<div class="nz-beside">{}{}</div>').format(left, right)


def scored(example: Worked) -> Markup:
    """The toy vectors' scores and weights, for each head."""
    heads = [f" {n + 1}" if len(example.scores) > 1 else "" for n in range(len(example.scores))]
    header = ["Encoder state", *(f"{name}{n}" for n in heads for name in ("Score", "Weight"))]
    largest = float(np.abs(example.states).max())
    rows = (
        [
            numbers(state, largest),
            *(c for s, w in zip(scores, weights, strict=True) for c in (figure_of(s), bar(w))),
        ]
        for state, scores, weights in zip(
            example.states, example.scores.T, example.weights.T, strict=True
        )
    )
    return grid("worked", header, rows)


def chain(settings: RecurrentSettings) -> list[str]:
    """A recurrent decoder's parts, in the order in which one step goes through them."""
    cells = [f"{settings.cell.upper()} cell"] * settings.decoder_cells
    cells.insert(settings.cells_before_attention, ATTENTION)
    first = "last word" if settings.cells_before_attention else "previous state"
    readout = {"linear": [], "tanh": ["tanh layer"], "tied": ["read-out"]}[settings.readout]
    return [first, *cells, *readout, "next word"]


def wiring(parts: Sequence[str]) -> Markup:
    """Boxes from left to right, with the encoder's states going into the attention."""
    wide, gap, at = 126, 74, parts.index(ATTENTION)

    def box(x: int, y: int, text: str) -> Markup:
        shape = (
            '<g class="nz-{}"><rect x="{}" y="{}" width="{}" height="36" rx="8"/><text x="{}" '
            'y="{}">{}</text></g>'
        )
        return Markup(shape).format(
            text if text == ATTENTION else "part", x, y, wide, x + wide / 2, y + 23, text
        )

    drawn = []
    for index, name in enumerate(parts):
        x = 2 + index * (wide + gap)
        drawn.append(box(x, 62, name))
        if index:
            label = {at: "query", at + 1: "context"}.get(index, "")
            arrow = '<path d="M{} 80H{}m-7 -5l7 5l-7 5"/><text x="{}" y="72">{}</text>'
            drawn.append(Markup(arrow).format(x - gap, x - 2, x - gap / 2, label))
    x = 2 + at * (wide + gap)
    drawn += [
        box(x, 2, "encoder states"),
        Markup('<path d="M{} 38V60m-5 -7l5 7l5 -7"/>').format(x + wide / 2),
    ]
    width = len(parts) * (wide + gap) - gap + 4
    frame = (
        '<svg class="nz-wiring" viewBox="0 0 {} 100" style="max-width: {}em" role="img" '
        'aria-label="{}">{}</svg>'
    )
    return Markup(frame).format(width, width / 15, ", then ".join(parts), Markup().join(drawn))


def strip(values: Floats) -> Markup:
    """A long vector as a band of colours."""
    scaled = values / max(np.abs(values).max(), 1e-9)
    stripes = "".join(
        f'<path d="M{x} 0h1.2v1h-1.2z" fill="{colour(v, True)}"/>'
        for x, v in enumerate(scaled.tolist())
    )
    band = (
        '<svg class="nz-strip" viewBox="0 0 {0} 1" preserveAspectRatio="none" role="img" '
        'aria-label="{0} numbers">{1}</svg>'
    )
    return Markup(band).format(len(values), Markup(stripes))


def real_step(result: Result, steps: Steps, word: int) -> Markup:
    """The step that begins one output word. A source word's score is its pieces' log-sum-exp, so
    that the weights are still the softmax of the scores."""
    unit, (reads, writes) = result.model.unit, result.model.languages
    source, target = (Axis.of(side, unit, end=True) for side in (result.source, result.target))
    step, glosses = target.tokens[word][0], glossary(result.source.text)
    rows = (
        [
            words(label, reads) + Markup(" <small>{}</small>").format(glosses.get(label, [""])[-1]),
            strip(steps.states[tokens].mean(0)),
            figure_of(float(np.logaddexp.reduce(steps.scores[step, tokens]))),
            bar(float(steps.weights[step, tokens].sum())),
        ]
        for label, tokens in zip(source.labels, source.tokens, strict=True)
    )
    left = grid("real", ("Source word", "Encoder state", "Score", "Weight"), rows)
    _, start, end = result.target.tokens[step]
    options = [(result.text[start:end], float(result.probabilities[step]))]
    options += [(other.text, other.probability) for other in result.runners_up[step]]
    vectors = [["Query", strip(steps.queries[step])], ["Context", strip(steps.contexts[step])]]
    right = grid("real", ("Vector", "Value"), vectors)
    right += grid(
        "real", ("Next piece", "Probability"), ([piece(t, writes), bar(p)] for t, p in options)
    )
    so_far = Markup(
        '<p class="nz-so-far" lang="{}" dir="auto">{}<span class="nz-new">{}</span></p>'
    )
    written = so_far.format(writes, result.text[: target.spans[word][0]], target.labels[word])
    return written + Markup('<div class="nz-beside nz-even">{}<div>{}</div></div>').format(
        left, right
    )


def forcing(forced: Result, free: Result) -> Markup:
    """Token by token: what the decoder reads and what it predicts. Mistakes are marked."""
    language = forced.model.languages[1]

    def pieces(result: Result) -> list[str]:
        return [result.text[start:end] for _, start, end in result.target.tokens]

    def marked(text: str, chance: float, right: bool) -> Markup:
        shown = (
            piece(text, language)
            if right
            else Markup("<mark>{}</mark>").format(piece(text, language))
        )
        return shown + Markup(" <small>{}</small>").format(percent(chance))

    wanted, written, rows = pieces(forced), pieces(free), []
    for step in range(max(len(wanted), len(written))):
        row: list[object] = [step + 1, "", "", "", ""]
        if step < len(wanted):
            chance, best = float(forced.probabilities[step]), forced.runners_up[step][0]
            right = chance >= best.probability
            guess = (wanted[step], chance) if right else (best.text, best.probability)
            row[1:3] = piece([START_LABEL, *wanted][step], language), marked(*guess, right)
        if step < len(written):
            right = free.target.ids[: step + 1] == forced.target.ids[: step + 1]
            guess = written[step], float(free.probabilities[step])
            row[3:] = piece([START_LABEL, *written][step], language), marked(*guess, right)
        rows.append(row)
    header = "Step", "Teacher forcing reads", "and predicts", "Free running reads", "and writes"
    return grid("forcing", header, rows)
