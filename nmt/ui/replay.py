"""A run's watched sentence, as it was at one evaluation."""

import numpy as np

from nmt.figures.slides import Panel, Slide, guidance_note
from nmt.results.view import Axis, WordView
from nmt.store.runs import Point, Run
from nmt.ui import browser


def snapshot(run: Run, point: Point, reserved: float) -> None:
    settings = run.settings
    source = run.source.encode(run.recipe().watched)
    target = run.target.decode(point.output, source)
    unit = "pieces" if settings.target.tokens == "characters" else "words"
    axes = Axis.of(source, unit), Axis.of(target, unit)
    languages = settings.source.language, settings.target.language
    if point.attention is None:
        panel = Panel(*axes, languages, None, note="This network has no attention.")
    elif not (axes[0].spans and axes[1].spans):
        panel = Panel(*axes, languages, None, note="The model writes nothing yet.")
    else:
        chances = np.ones(len(point.output), np.float32)
        view = WordView.merge(*axes, np.array(point.attention, np.float32), chances)
        guided = settings.guided_heads
        note = f"This head{guidance_note(guided, guided[0])}" if guided else ""
        panel = Panel.of_view(view, languages, note)
    browser.figure(Slide([panel]), "snapshot", reserved)
