"""A trained model in the same views as the shipped ones."""

import streamlit as st

from nmt.ui import address
from nmt.ui.chat import chat_page
from nmt.ui.chrome import say
from nmt.ui.tasks import trained_tasks
from nmt.ui.translate import translation_page


def your_models_page() -> None:
    tasks = trained_tasks()
    if not tasks:
        say("A model that you train appears here, as soon as its run has begun.", "prompt")
        st.page_link("pages/train.py", label="Train a model")
        return
    seeded = address.seed("run", "your run", address.one_of(tasks), next(iter(tasks)))
    name = st.selectbox("Run", tasks, label_visibility="collapsed", width=360, **seeded)
    address.keep(run=name)
    (chat_page if tasks[name].first.task == "chat" else translation_page)(tasks[name])
