"""Everything that is not shipped: trained runs, Hugging Face models and uploaded arrays."""

import streamlit as st

from nmt.paths import data_path
from nmt.store.added import forget
from nmt.ui import address
from nmt.ui.add_model import add_model_screen
from nmt.ui.adding import show_additions
from nmt.ui.chat import chat_page
from nmt.ui.chrome import say
from nmt.ui.tasks import YOUR_MODELS, Task, added_tasks, own_tasks
from nmt.ui.translate import translation_page
from nmt.ui.visitor import is_local

CHOSEN, ADDING, JUST_ADDED = "your model", "is adding", "just added"


def your_models_page() -> None:
    top = st.container(horizontal=True, vertical_alignment="center", key="own-models")
    show_additions(YOUR_MODELS, _open)
    tasks = own_tasks()
    if address.decides("add"):
        st.session_state[ADDING] = bool(address.take("add", address.flag))
    if (name := st.session_state.pop(JUST_ADDED, None)) in tasks:
        st.session_state.update({CHOSEN: name, ADDING: False})

    if is_local() and (st.session_state.get(ADDING) or not tasks):
        if tasks:
            address.keep(add=True)
            top.button("Back to your models", on_click=_show_adding, args=(False,))
        add_model_screen({task.first.address for task in tasks.values()}, _open)
    elif not tasks:
        say("A model that you train appears here, as soon as its run has begun.", "prompt")
        st.page_link("pages/train.py", label="Train a model")
    else:
        with top:
            task = _choose(tasks)
        (chat_page if task.first.chats else translation_page)(task)


def _choose(tasks: dict[str, Task]) -> Task:
    if st.session_state.get(CHOSEN) not in tasks:
        st.session_state.pop(CHOSEN, None)
    seeded = address.seed("run", CHOSEN, address.one_of(tasks), next(iter(tasks)))
    name = st.selectbox("Your model", tasks, label_visibility="collapsed", width=400, **seeded)
    address.keep(run=name)
    if is_local():
        st.button("Add a model", on_click=_show_adding, args=(True,))
        if name in added_tasks():
            _offer_removal(tasks[name])
    return tasks[name]


def _offer_removal(task: Task) -> None:
    # Both keys name the model, so that a double click cannot remove the next one too.
    with st.popover("Remove", key=f"removal {task.name}"):
        if task.fixed_text is None:
            say("Downloaded files stay in Hugging Face's cache; hf cache rm deletes them.", "note")
        else:
            say("This deletes Nazar's copy of the arrays.", "note")
        st.button(
            "Remove it", key=f"remove {task.name}", on_click=forget, args=(data_path(), task.name)
        )


def _show_adding(is_shown: bool) -> None:
    st.session_state[ADDING] = is_shown


def _open(name: str) -> None:
    st.session_state[JUST_ADDED] = name
