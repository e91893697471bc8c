"""What a figure shows. The page, the presenter and every export draw a `Slide`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from nmt.errors import NazarError
from nmt.results.comparison import common_views, differing_words
from nmt.results.doubt import doubtful_words
from nmt.results.insights import Attribution, rank_agreement
from nmt.results.model_info import MEAN, Head, ShownHead
from nmt.results.paragraph import join
from nmt.results.result import Continuation, Imported, Reading, Result
from nmt.results.scores import chrf
from nmt.results.view import Axis, Floats, WordView, shared_axes
from nmt.results.warnings import CUT_OFF, named
from nmt.talks.scene import Scene


@dataclass(frozen=True)
class Panel:
    """`weights` is [target label, source label]. Without attention there is only a `vector`.

    `differing` and `doubtful` are target labels to mark. `result` and `head` are what the weights
    came from.
    """

    source: Axis
    target: Axis
    languages: tuple[str, str]
    weights: Floats | None
    measure: Literal["attention", "difference", "attribution"] = "attention"
    title: str = ""
    note: str = ""
    left_out: Floats | None = None
    vector: Floats | None = None
    differing: set[int] = field(default_factory=set)
    doubtful: set[int] = field(default_factory=set)
    result: Result | None = None
    head: ShownHead | None = None

    @property
    def warnings(self) -> list[str]:
        return self.result.warnings if self.result else []

    def only_row(self, row: int) -> "Panel":
        """The same panel for one target label."""
        part, axis = slice(row, row + 1), self.target
        return replace(
            self,
            target=Axis(
                axis.text,
                axis.labels[part],
                axis.spans[part],
                axis.tokens[part],
                axis.unknown[part],
            ),
            weights=None if self.weights is None else self.weights[part],
            left_out=None if self.left_out is None else self.left_out[part],
            differing=set(),
            doubtful=set(),
        )

    @classmethod
    def of_view(cls, view: WordView, languages: tuple[str, str], note: str = "") -> "Panel":
        weights = view.weights if view.weights.size else None
        note = f"{note} {left_out_note(view)}".strip()
        axes = view.source_axis, view.target_axis
        return cls(*axes, languages, weights, note=note, left_out=view.left_out)


@dataclass(frozen=True)
class Slide:
    panels: list[Panel]
    caption: str = ""
    glosses: bool = False


def by_sentence(results: list[list[Result]]) -> list[list[Result]]:
    """The results that stand side by side, for each sentence. Texts split unalike stay whole."""
    if len({len(sentences) for sentences in results}) == 1:
        return [list(each) for each in zip(*results, strict=True)]
    return [[join(" ".join(r.source.text for r in parts), parts) for parts in results]]


def compose(scene: Scene, results: Sequence[Result]) -> list[Slide]:
    """One slide of `results` side by side, and another if their difference does not fit on it."""
    units = {scene.unit or result.model.unit for result in results}
    unit = units.pop() if len(units) == 1 else "words"
    sources = [Axis.of(result.context, unit, scene.end) for result in results]
    one_source = len(results) > 1 and len({result.context.text for result in results}) == 1
    if one_source:
        sources = shared_axes(sources)
    panels = [_panel(scene, r, axis, unit) for r, axis in zip(results, sources, strict=True)]
    if len(panels) > 1:
        marks = differing_words([panel.target.labels for panel in panels])
        one_input = len({result.source.text for result in results}) == 1
        if not one_input or len({result.text for result in results}) == 1:
            marks = [set() for _ in marks]
        panels = [
            replace(panel, title=_title(scene, result), differing=marked)
            for panel, result, marked in zip(panels, results, marks, strict=True)
        ]
    else:  # side by side, an underline already means that the outputs differ
        panels = [replace(panels[0], doubtful=doubtful_words(results[0], panels[0].target))]
    groups = [panels]
    if scene.difference:
        extra = _difference(scene, results)
        groups = [[*panels, extra]] if len(panels) < 4 else [panels, [extra]]
    return [Slide(group, scene.caption, scene.glosses) for group in groups]


def plain_scene(results: Sequence[Result], **view: Any) -> Scene:
    """A scene for results that already exist."""
    return Scene(tuple(result.model.name for result in results), results[0].source.text, **view)


def attribution_panels(found: Attribution, shown: Panel) -> list[Panel]:
    """Both attributions, with how well they rank the source words like the attention `shown`."""
    methods = {
        "Integrated gradients": found.integrated_gradients,
        "Leave one word out": found.leave_one_out,
    }

    def agreement(a: Floats, b: Floats) -> str:
        rows = (
            rank_agreement(a[None, row, seen], b[None, row, seen])
            for row, seen in enumerate(_seen_columns(found, shown))
        )
        values = [value for value in rows if value is not None]
        return f"{np.mean(values):.2f}" if values else "undefined"

    notes = [
        "From a baseline with every word's embedding at zero; the sums are within "
        f"{max(found.error, 0.001):.1%} of the change in log probability.",
        "The fall in log probability when one word's embedding is zero. Rank agreement with "
        f"integrated gradients: {agreement(*methods.values())}.",
    ]
    panels = []
    for (title, values), note in zip(methods.items(), notes, strict=True):
        if shown.weights is not None:
            note += (
                f" Rank agreement with attention: {agreement(values, shown.weights[found.rows])}."
            )
        shares = values / np.maximum(np.abs(values).sum(1, keepdims=True), 1e-9)
        whole = np.zeros((len(shown.target.spans), shares.shape[1]), np.float32)
        whole[found.rows] = shares
        panels.append(
            Panel(
                shown.source,
                shown.target,
                shown.languages,
                whole,
                "attribution",
                f"Attribution: {title}",
                note,
            )
        )
    return panels


def _seen_columns(found: Attribution, shown: Panel) -> list[list[int]]:
    """For each row, the columns that it could look at. A decoder-only model cannot see its later
    words, and counting their zeros would distort a rank agreement."""
    prompt = len(found.result.source.tokens)
    return [
        [
            column
            for column, tokens in enumerate(shown.source.tokens)
            if tokens[0] < prompt + shown.target.tokens[row][-1]
        ]
        for row in found.rows
    ]


def left_out_note(view: WordView) -> str:
    """Says how much weight the view hides; empty if it hides none."""
    share = float(view.left_out.mean()) if view.left_out.size else 0.0
    if share < 1e-5:
        return ""
    amount = f"{share:.0%}"
    if share < 0.01:
        amount = "Under 1%"
    elif share > 0.99:
        amount = "Over 99%"
    hidden = view.source_axis.hidden or "tokens with no label"
    return f"{amount} of the weight went to {hidden}; it is left out and rows are rescaled."


def head_name(head: ShownHead) -> str:
    """As pages and figures write it, counting from 1."""
    layer, number = head
    return f"layer {layer + 1}, " + ("mean over heads" if number == MEAN else f"head {number + 1}")


def self_attention_name(result: Result) -> str | None:
    """The name of a result's only kind of attention, if its network has a single stack."""
    is_imported = isinstance(result, Imported)
    if isinstance(result, Continuation) or (is_imported and result.decoder_attention is not None):
        return "causal self-attention"
    if isinstance(result, Reading) or (is_imported and result.encoder_attention is not None):
        return "self-attention"
    return None


def guidance_note(guided: Sequence[Head], head: ShownHead) -> str:
    """Ends a sentence that names `head`."""
    aims = ("word alignments", "the alignment of the word before")
    aim = next((aim for each, aim in zip(guided, aims, strict=False) if each == head), None)
    return f": guided, that is, trained towards {aim}." if aim else "."


def _head(scene: Scene, result: Result) -> ShownHead:
    head = result.head(scene.layer, scene.head)
    return result.model.unguided(head) if scene.unguided else head


def _title(scene: Scene, result: Result) -> str:
    parts = [result.model.name]
    if result.forced and (scene.forced or scene.follow):
        parts.append(f"probability {np.exp(result.log_probability):.2g}")
    elif scene.reference:
        parts.append(f"chrF {chrf(result.text, scene.reference):.0f}")
    return " · ".join(parts)


def _panel(scene: Scene, result: Result, source: Axis, unit: str) -> Panel:
    model, target = result.model, Axis.of(result.target, unit, scene.end)
    if result.attention is None:
        note = f"{model.name} has no attention, so there is no heatmap: the decoder "
        note += "never looks back, and has only one fixed vector for the whole sentence. "
        note += _remarks(result, source, target, unit)
        vector = result.summary
        return Panel(source, target, model.languages, None, note=note, vector=vector, result=result)
    head = _head(scene, result)
    note = model.name
    if kind := self_attention_name(result):
        note += f", {kind}"
    if model.attention_shape != (1, 1):
        note += f", {head_name(head)}"
    note += guidance_note(model.guided_heads, head)
    panel = Panel.of_view(result.between(source, target, *head), model.languages, note)
    note = f"{panel.note} {_remarks(result, source, target, unit)}".strip()
    return replace(panel, note=note, result=result, head=head)


def _remarks(result: Result, source: Axis, target: Axis, unit: str) -> str:
    tokens, longest = len(result.source.tokens) - 1, result.model.longest
    merged = any(len(tokens) > 1 for axis in (source, target) for tokens in axis.tokens)
    kept_away = [item.text for item in result.source.carried if not item.mark]
    notes = {
        "The model would have gone on, and was stopped here.": not result.finished
        and CUT_OFF not in result.warnings,
        "The model wrote nothing, so there is no heatmap.": not target.spans,
        "Some labels join pieces, so that no letter is cut.": unit == "pieces" and merged,
        "The model does not know the words with a dotted underline.": any(source.unknown),
        f"The model never trained on more than {longest} tokens, and this sentence has {tokens}: "
        "expect mistakes.": tokens > (longest or tokens),
        f"Kept from the model and put back: {named(kept_away)}.": bool(kept_away),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def _difference(scene: Scene, results: Sequence[Result]) -> Panel:
    by_name = dict(zip(scene.models, results, strict=False))
    if not scene.difference or not by_name.keys() >= set(scene.difference):
        raise NazarError("The difference must be between two of the models that are shown.")
    pair = [by_name[name] for name in scene.difference]
    first, second = common_views(pair, [_head(scene, result) for result in pair], scene.end)
    names = [result.model.name for result in pair]
    return Panel(
        first.source_axis,
        first.target_axis,
        pair[0].model.languages,
        first.weights - second.weights if first.weights.size else None,
        "difference",
        "The difference",
        f"Blue where {names[0]} looks more, orange where {names[1]} does.",
    )
