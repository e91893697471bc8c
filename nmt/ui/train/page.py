"""The page's two halves, and the switch between them."""

import streamlit as st

from nmt.store.runs import saved_runs
from nmt.ui import address, visitor
from nmt.ui.chrome import say
from nmt.ui.train.new_run import new_run
from nmt.ui.train.runs import runs_view

NEW, RUNS = "New run", "Runs"


def train_page() -> None:
    if (home := visitor.home()) is None:
        say("Training is offered only to a visitor at the machine that runs Nazar.", "hint")
        return
    runs = saved_runs(home)
    if address.decides("run"):  # an address without a run is that of the form
        st.session_state["half"] = NEW
    if started := st.session_state.pop("started", address.take("run", address.one_of(runs))):
        st.session_state.update(half=RUNS, run=started)
    elif "half" not in st.session_state:  # a reload, or a new tab: find the run again
        going = any(run.is_alive() for run in runs.values())
        st.session_state["half"] = RUNS if going else NEW
    half = st.segmented_control(
        "Show", (NEW, RUNS), required=True, key="half", label_visibility="collapsed"
    )
    if half == NEW:
        new_run(home)
    else:
        runs_view(runs, home)
