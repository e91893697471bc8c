"""One sentence through several models, side by side."""

import streamlit as st

from nmt.errors import NazarError
from nmt.processes.worker import Request
from nmt.store.folder import ModelFolder
from nmt.text.topics import is_about_a_group
from nmt.ui.asking import ask
from nmt.ui.attention import show_attention
from nmt.ui.chat import DECLINED
from nmt.ui.chrome import say, unmarked
from nmt.ui.controls import Choice
from nmt.ui.tasks import TASKS, Task, trained_tasks
from nmt.ui.typing_box import fill_from_chips, text_box

MOST_MODELS = 4
MOST_SENTENCES = 5


def compare_page() -> None:
    tasks = {task.name: task for task in TASKS} | trained_tasks()
    left, right = st.columns([1, 3])
    name = left.selectbox(
        "Task", tasks, format_func=lambda n: tasks[n].title, key="task", bind="query-params"
    )
    task = tasks[name]
    models = {
        n: f for other in tasks.values() if _alike(task, other) for n, f in other.models.items()
    }
    first = list(dict.fromkeys([*task.models, *models]))[:2]
    names = right.multiselect(
        "Models", models, first, max_selections=MOST_MODELS, key=f"models {name}"
    )
    text = text_box(task)
    fill_from_chips(task)

    with st.container(key="results"):
        normalised = models[first[0]].source.normaliser(text)
        if not (names and normalised):
            say("Choose the models and type a sentence to compare them.", "prompt")
        elif models[first[0]].settings.task == "chat" and is_about_a_group(normalised):
            say(DECLINED, "hint")
        else:
            for index, (column, model) in enumerate(
                zip(st.columns(len(names)), names, strict=True)
            ):
                with column:
                    _show(model, models[model], text, f"model{index}")


def _alike(task: Task, other: Task) -> bool:
    """The same kind of task between the same scripts. A run in Latin letters may be English."""

    def kind(of: Task) -> list[str]:
        settings = next(iter(of.models.values())).settings
        languages = (side.language for side in (settings.source, settings.target))
        return [settings.task, *("und" if code == "en" else code for code in languages)]

    return kind(task) == kind(other)


def _show(name: str, folder: ModelFolder, text: str, key: str) -> None:
    st.markdown(f"**{unmarked(name)}**")
    try:
        sentences = ask(Request(folder.path, text), slot=key)
    except NazarError as error:
        say(str(error), "error")
        return
    if len(sentences) > MOST_SENTENCES:
        say(f"Compare takes up to {MOST_SENTENCES} sentences; this has {len(sentences)}.", "error")
        return
    settings = folder.settings
    unit = "pieces" if settings.task == "sequence" else "words"
    choice = Choice(name, folder, *settings.default_head, unit, end=False)
    figures = st.container()
    if choice.unguided() != choice and st.toggle("Show an unguided head", key=f"unguided {name}"):
        choice = choice.unguided()
    with figures:
        for index, sentence in enumerate(sentences):
            show_attention(sentence, choice, f"{key}-{index}", compact=True)
