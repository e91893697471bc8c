"""The saved runs, and what can be done with one."""

import math
from pathlib import Path

import streamlit as st

from nmt.store.archive import export_run, import_run
from nmt.store.runs import Run, Status
from nmt.training.launching import launch
from nmt.ui import address
from nmt.ui.chrome import say, show_errors
from nmt.ui.train.classroom import check_turn
from nmt.ui.train.progress import show_progress
from nmt.ui.visitor import is_local

REFRESH_SECONDS = 1.5


def runs_view(runs: dict[str, Run], home: Path) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    if not runs:
        with bar:
            _importer()
        say("No runs yet. Start one under New run.", "prompt")
        return
    name = bar.selectbox("Run", runs, key="run", label_visibility="collapsed", width=240)
    address.keep(run=name)
    run = runs[name]
    status, had_model = run.status(), run.has_model
    with bar:
        with show_errors():
            _controls(run, status, home)
        if st.button("Delete", disabled=status.active):
            _confirm_deletion(run)
        _importer()
        others = st.multiselect(
            "Lay other runs over this one",
            [other for other in runs if other != name],
            placeholder="Lay other runs over it",
            label_visibility="collapsed",
        )

    @st.fragment(run_every=REFRESH_SECONDS if status.active else None)
    def live() -> None:
        now = run.status()
        if (now.active, run.has_model) != (status.active, had_model):
            st.rerun()  # the buttons change too
        with show_errors():
            show_progress(run, now, {other: runs[other] for other in others})

    live()


def _controls(run: Run, status: Status, home: Path) -> None:
    if status.active:
        st.button("Stop", type="primary", on_click=run.ask_to_stop)
    elif run.can_resume and status.state != "finished":
        if st.button("Resume", type="primary"):
            check_turn(home)
            launch(run)
            st.rerun()
    elif run.can_resume and is_local():
        with st.popover("More epochs"):
            done = math.ceil(max((point.epoch for point in run.history()), default=0))
            more = st.number_input("Epochs to add", 1, 10_000, 5)
            st.button("Train on", type="primary", on_click=launch, args=(run, done + more))
    if not run.has_model:
        return
    st.page_link(
        "pages/your_models.py",
        label="Use the model",
        query_params={"run": run.name},
    )
    with st.popover("Download"):
        resumable = st.toggle("With the corpus and the checkpoint, so that it can be resumed")
        st.download_button(
            "Download the zip",
            lambda: export_run(run, resumable=resumable),
            f"{run.path.name}.zip",
            "application/zip",
        )


@st.dialog("Delete this run?")
def _confirm_deletion(run: Run) -> None:
    say(f"{run.path.name} will be deleted with its model and its history, for good.", "message")
    if st.button("Delete it", type="primary"):
        with show_errors():
            run.delete()
            st.rerun()


def _importer() -> None:
    if not is_local():
        return
    with st.popover("Import"), show_errors():
        file = st.file_uploader("A run's zip", type="zip")
        if file is None:
            return
        name = st.text_input("Save it as", Path(file.name).stem)
        if st.button("Import the run", type="primary"):
            import_run(file, name)
            st.session_state["started"] = name
            st.rerun()
