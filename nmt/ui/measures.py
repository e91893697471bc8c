"""Compare's table of the models, and their quality against sentence length."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from nmt.figures.charts import quality_by_length
from nmt.figures.drawings import percent
from nmt.figures.slides import Slide
from nmt.results.comparison import entropy
from nmt.results.model_info import ModelInfo
from nmt.results.result import Result
from nmt.results.scores import chrf
from nmt.talks.scene import Scene
from nmt.ui.chrome import chart, say, table
from nmt.ui.controls import SCORE_NAMES

NONE = "–"


def measures(scene: Scene, groups: list[list[Result]], slides: list[Slide]) -> None:
    """`groups` has the results side by side, for each sentence."""
    columns = list(zip(*groups, strict=True))
    models = [results[0].model for results in columns]
    maps = {id(p.result): p.weights for slide in slides for p in slide.panels if p.result}

    def spread(results: Sequence[Result]) -> str:
        found = [entropy(w) for result in results if (w := maps[id(result)]) is not None]
        return f"{np.mean(found):.2f} bits" if found else NONE

    rows = {
        "Weights": [f"{m.weights / 1e6:.1f} million" if m.weights else NONE for m in models],
        "Time": list(map(_time, columns)),
        "Confidence": list(map(_confidence, columns)),
        "Attention entropy": list(map(spread, columns)),
    }
    if scene.reference:
        outputs = (" ".join(result.text for result in results) for results in columns)
        rows["chrF against your reference"] = [f"{chrf(o, scene.reference):.1f}" for o in outputs]
    tests = dict.fromkeys(test for model in models for test in model.scores if test != "dev")
    for test in tests:
        for score, label in SCORE_NAMES.items():
            values = [model.scores.get(test, {}).get(score) for model in models]
            if any(value is not None for value in values):
                rows[f"{test}: {label}"] = [NONE if v is None else f"{v:g}" for v in values]
    table(["Model", *(model.name for model in models)], [[n, *row] for n, row in rows.items()])
    say(
        "Confidence is the geometric mean of the tokens' probabilities. Entropy is 0 bits for a "
        "row that looks at one word, and 2 for one spread evenly over four.",
        "note",
    )


def _time(results: Sequence[Result]) -> str:
    seconds = sum(result.seconds for result in results)
    return f"{1000 * seconds:.0f} ms" if seconds else NONE


def _confidence(results: Sequence[Result]) -> str:
    if not all(result.has_probabilities for result in results):
        return NONE
    return percent(fmean(result.confidence for result in results))


@st.cache_resource(max_entries=32, show_spinner=False)
def _curve(_models: Sequence[ModelInfo], test: str, identity: str) -> go.Figure:
    """Plotly takes longer to build it than a model takes to translate, and typing leaves it be."""
    return quality_by_length(_models, test)


def length_curve(models: Sequence[ModelInfo]) -> None:
    tests = dict.fromkeys(t for model in models for t, bins in model.lengths.items() if bins[1:])
    if tests:
        for column, test in zip(st.columns(len(tests)), tests, strict=True):
            with column:
                chart(
                    _curve(models, test, repr([(m.name, m.lengths) for m in models])),
                    f"lengths {test}",
                )
    if missing := [model.name for model in models if model.translates and not model.lengths]:
        say(
            f"There are no scores by sentence length for {', '.join(missing)}. For a model that "
            "you trained, run: nmt evaluate MODEL FILE --save NAME",
            "note",
        )
