"""A run as it goes: progress, curves, and the watched sentence's heatmap over time."""

import streamlit as st

from nmt.corpora.survey import describe_dropped
from nmt.figures.charts import CURVES, curves
from nmt.store.runs import STOP_FILE, Point, Run, Status
from nmt.ui.chrome import chart, duration, say
from nmt.ui.replay import snapshot


def show_progress(run: Run, status: Status, others: dict[str, Run]) -> None:
    history, recipe = run.history(), run.recipe()
    st.progress(min(status.step / status.steps, 1.0) if status.steps else 0.0)
    say(
        _headline(run, status, recipe.preset.training.epochs),
        "error" if status.state == "failed" else "status",
    )
    if not history:
        return
    left, right = st.columns([2, 3], gap="medium")
    with left:
        last = history[-1]
        say(
            f"Validation at step {last.step:,}: loss {last.loss:.2f}, token accuracy "
            f"{last.accuracy:.0%}, exact {last.exact:.0%}, BLEU {last.bleu:.1f}, "
            f"chrF {last.chrf:.1f}",
            "note",
        )
        histories = {run.path.name: history} | {
            name: other.history() for name, other in others.items()
        }
        for title in CURVES:
            chart(curves(histories, title), title)
        say(
            f"{recipe.preset_name} on {recipe.pairs:,} pairs of {recipe.corpus}. "
            f"{describe_dropped(recipe.dropped)}",
            "note",
        )
    with right:
        snapshot(run, _replayed(run, history), reserved=21)


def _headline(run: Run, status: Status, epochs: int) -> str:
    if status.active and (run.path / STOP_FILE).exists():
        return "Stopping after this step."
    if status.state != "training":
        return status.message
    epoch = min(status.step * epochs // status.steps + 1, epochs)
    left = "" if status.seconds_left is None else f", about {duration(status.seconds_left)} left"
    where = f"step {status.step:,} of {status.steps:,}, epoch {epoch} of {epochs}"
    return f"Training on the {status.message}: {where}{left}."


def _replayed(run: Run, history: list[Point]) -> Point:
    """The point under the slider. At its right end the slider keeps up with the run."""
    points = {point.step: point for point in history}
    if len(points) < 2:
        return history[-1]
    key, held_key = f"replay {run.path.name}", f"held {run.path.name}"

    def moved() -> None:
        step = st.session_state[key]
        st.session_state[held_key] = None if step == history[-1].step else step

    held = st.session_state.get(held_key)
    st.session_state[key] = held if held in points else history[-1].step
    return points[st.select_slider("Replay: the heatmap at step", points, key=key, on_change=moved)]
