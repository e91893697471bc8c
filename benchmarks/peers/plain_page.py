"""Baseline pages to measure against. Run one with `KIND=… streamlit run plain_page.py`.

"empty" writes one word. "widgets" has each kind of widget that a translation page has, with nothing
behind them. "echo" repeats the text, and "plain" is the page that one would write with transformers
and `st.plotly_chart`. The last two wait as long for a pause in typing as Nazar does.
"""

import os
from typing import Any

import streamlit as st


@st.cache_resource
def generator() -> Any:
    from benchmarks.peers.generate import Generator
    from benchmarks.peers.handed import Handed

    return Generator(Handed(os.environ["HANDED"]))


if os.environ["KIND"] == "empty":
    st.write("Ready")
elif os.environ["KIND"] == "widgets":
    st.text_input("Text")
    st.button("Button")
    st.toggle("Toggle")
    st.popover("Popover")
    st.pills("Pills", ["نعم", "لا"])
    st.selectbox("Select", ["one", "two"])
    st.components.v2.component("ready", html='<p class="ready">Ready</p>', isolate_styles=False)()
else:
    text = st.text_input("Text", live=os.environ["PAUSE"], key="text_box")
    if os.environ["KIND"] == "echo":
        st.text(text)
    elif text:
        import plotly.graph_objects as go
        import torch

        model = generator()
        source, found = model(text, 4)
        target = found.sequences[0, 1:].tolist()
        rows = [step[-1][0, 0] for step in found.cross_attentions][: len(target)]
        figure = go.Figure(go.Heatmap(z=torch.cat(rows).tolist()), {"title": text})
        for axis, tokenizer, ids in (
            ("xaxis", model.handed.source, source),
            ("yaxis", model.handed.target, target),
        ):
            figure.layout[axis] = {
                "tickvals": list(range(len(ids))),
                "ticktext": tokenizer.id_to_piece(ids),
            }
        st.plotly_chart(figure, key="heatmap")
