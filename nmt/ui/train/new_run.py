"""Setting up a run: the corpus, the architecture, what it will cost, and Start."""

from itertools import count
from pathlib import Path

import streamlit as st

from nmt.corpora.survey import Survey
from nmt.corpora.vectors import vector_width
from nmt.networks.devices import Device
from nmt.store.catalogue import catalogue, find
from nmt.store.presets import FINE_TUNING, PRESETS, Preset, fine_tuning
from nmt.store.runs import run_path
from nmt.store.sizes import size_of
from nmt.training.launching import launch, training_device
from nmt.training.order import Inputs, create_run
from nmt.ui.chrome import duration, say, show_errors
from nmt.ui.guard import check_messages
from nmt.ui.tasks import trained_tasks
from nmt.ui.train.classroom import check_new_run
from nmt.ui.train.corpus import choose_corpus, show_survey, sides_fit
from nmt.ui.train.settings import edit, setting_key
from nmt.ui.visitor import is_local


def new_run(home: Path) -> None:
    left, right = st.columns(2, gap="large")
    corpus, uploaded, found, fits = None, False, None, True
    with left, show_errors():
        corpus, uploaded = choose_corpus()
    with right:
        choice, preset, vectors = _choose_preset()
        base = "" if choice in PRESETS else choice
        preset_name = FINE_TUNING if base else choice
        names = (f"{preset_name}-{n}" for n in count(1))
        free = next(name for name in names if not run_path(name, home).exists())
        with st.container(horizontal=True):
            name = st.text_input("Name", placeholder=free).strip() or free
            watched = st.text_input(
                "Sentence to watch", placeholder="One from the validation part", key="watched"
            )
    if corpus and preset:
        with left, show_errors():
            fits = not base or sides_fit(corpus, find(base))
            found = show_survey(corpus, preset, find(base) if base else None)
            if is_local():
                _offer_cut_offs(found, preset, choice)
    with right, show_errors():
        costs = st.container()
        start = st.button("Start", type="primary", disabled=not (found and found.kept and fits))
        if start and corpus and preset and found:
            check_new_run(home, found.pairs)
            if preset.task == "chat":
                check_messages(watched)
            path, inputs = run_path(name, home), Inputs(corpus, base, vectors)
            launch(create_run(path, inputs, preset_name, preset, watched, copy=uploaded))
            st.session_state["started"] = name
            st.rerun()
        with costs:
            _show_costs(preset, found)


def _choose_preset() -> tuple[str, Preset | None, str]:
    """A preset's or a model's name, its settings if they are sound, and a path to vectors."""
    if not is_local():
        say(
            "In this class you can train the preset quick, a small network with attention.",
            "message",
        )
        return "quick", PRESETS["quick"], ""
    choice = st.selectbox(
        "Architecture",
        [*PRESETS, *catalogue(), *trained_tasks()],
        format_func=lambda name: name if name in PRESETS else f"fine-tune {name}",
        help="quick learns a generated task within a minute. The classic presets are the "
        "well-known tutorial systems at their own sizes.",
    )
    tunes, preset, vectors = choice not in PRESETS, None, ""
    with show_errors():
        edited = edit(
            fine_tuning(find(choice).settings) if tunes else PRESETS[choice], choice, tunes
        )
        if not tunes and edited.source.tokens == "words":
            vectors = st.text_input(
                "Pretrained vectors, if any", placeholder="Path to GloVe or word2vec text"
            )
        preset = edited.changed({"network.width": vector_width(vectors)}) if vectors else edited
    return choice, preset, vectors


def _offer_cut_offs(found: Survey, preset: Preset, choice: str) -> None:
    source, target = found.suggested
    if (source, target) != (preset.source.longest, preset.target.longest):
        keys = (setting_key(choice, f"{side}.longest") for side in ("source", "target"))
        values = dict(zip(keys, found.suggested, strict=True))
        st.button(
            f"Use the suggested cut-offs, {source} and {target}",
            help="They keep 99% of each side. The present ones are under All settings, as Longest.",
            on_click=lambda: st.session_state.update(values),
        )


@st.cache_resource(ttl=30 * 60, show_spinner="Looking for a GPU.")
def _device() -> Device:
    return training_device()


def _show_costs(preset: Preset | None, found: Survey | None) -> None:
    device = _device()
    with st.container(border=True):
        with st.container(horizontal=True, key="costs"):
            st.metric("Device", device.name, width="content")
            if preset and found:
                size, training = size_of(preset.network, *found.vocabularies), preset.training
                batched = (
                    found.kept if training.batch_unit == "sentences" else 1.3 * max(found.tokens)
                )
                source, target = (training.epochs * tokens for tokens in found.tokens)
                steps = training.epochs * int(batched / training.batch + 1)
                st.metric("Weights", f"{size.weights / 1e6:.2f} million", width="content")
                seconds = device.seconds_for(size, source, target, steps)
                st.metric(
                    f"Time for {training.epochs} epochs",
                    f"about {duration(seconds)}",
                    width="content",
                )
        if device.note:
            say(f"No GPU is used. {device.note}", "note")
