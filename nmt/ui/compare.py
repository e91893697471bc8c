"""One sentence through several models, or two sentences through one, side by side."""

from collections.abc import Mapping
from itertools import combinations

import streamlit as st
from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.figures.slides import by_sentence, compose
from nmt.limits import MAX_MODELS, check_text
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.result import Result
from nmt.talks.playing import results_of
from nmt.talks.scene import Scene
from nmt.text.sentences import split_sentences
from nmt.ui import address, browser
from nmt.ui.asking import by_name
from nmt.ui.chrome import say
from nmt.ui.controls import choose_labels
from nmt.ui.explore.attribution import compare_attributions
from nmt.ui.guard import check_scene
from nmt.ui.measures import length_curve, measures
from nmt.ui.sharing import share
from nmt.ui.tasks import FIRST_TASK, TASKS, Task, added_tasks, job, own_tasks
from nmt.ui.typing_box import fill_from_chips, gloss_toggle, surprise_button, text_box

MOST_SENTENCES = 5
OWN, TYPED = "own", "typed"


def compare_page() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        task, models, scene = _choose_models()
    with st.container(horizontal=True, key="asking"):
        scene = replace(scene, text=task.fixed_text or text_box(task))
        if len(scene.models) == 1 and not task.fixed_text:
            other = [*task.examples.look, "", ""][1]
            scene = replace(scene, second=text_box(task, "second", other, "A second sentence"))
        surprise_button(task)
        scene = replace(scene, glosses=gloss_toggle(task))
    fill_from_chips(task)

    results = st.container(key="results")
    actions = st.container(horizontal=True, vertical_alignment="center", key="actions")
    if len(scene.models) > 1 and all(models[name].can(Ability.WRITE) for name in scene.models):
        with actions:
            scene = _choose_output(task, scene, models)
    with results:
        if not (scene.models and task.first.normaliser(scene.text)):
            say("Choose the models and type a sentence to compare them.", "prompt")
            return
        check_scene(scene, models)
        check_text(scene.reference)
        if any(models[name].translates for name in scene.models):
            _check_sentences(scene.text)
            _check_sentences(scene.second)
        groups = by_sentence(results_of(scene, by_name(models)))
        scene = _checked_difference(scene, groups)
        # A reference is for the whole text, so it cannot score one sentence of several.
        each = replace(scene, reference="") if groups[1:] else scene
        slides = [slide for group in groups for slide in compose(each, group)]
        for index, slide in enumerate(slides):
            browser.figure(slide, f"compared{index}", reserved=17.5)
    with actions:
        share(each, slides)
    measures(scene, groups, slides)
    for name, caveat in task.caveats.items():
        if name in scene.models and len(task.models.keys() & scene.models) > 1:
            say(caveat, "note")
    length_curve([models[name] for name in scene.models])
    compare_attributions(scene, groups)


def _check_sentences(text: str) -> None:
    check_text(text)
    if (count := len(split_sentences(text))) > MOST_SENTENCES:
        raise NazarError(f"Compare takes up to {MOST_SENTENCES} sentences, not {count}.")


def _choose_models() -> tuple[Task, dict[str, ModelInfo], Scene]:
    tasks = TASKS | own_tasks()
    if st.session_state.get("task") not in tasks:
        st.session_state.pop("task", None)
    name = st.selectbox(
        "Task",
        tasks,
        format_func=lambda n: tasks[n].title,
        label_visibility="collapsed",
        width=210,
        **address.seed("task", "task", address.one_of(tasks), FIRST_TASK.name),
    )
    task, key = tasks[name], f"models {name}"
    models = dict(task.models)
    for other in tasks.values():
        if _is_alike(other, task):
            models |= other.models
    opening = list(models)[:2]
    if name in TASKS:  # It opens on the best model of each kind, and the best come first.
        best_of_kind: dict[frozenset[Ability], str] = {}
        for model in task.models.values():
            best_of_kind.setdefault(model.abilities, model.name)
        opening = list(best_of_kind.values())
    elif name in added_tasks():
        opening = [name]
    models |= {added: other.first for added, other in added_tasks().items()}
    if any(chosen not in models for chosen in st.session_state.get(key, ())):
        del st.session_state[key]

    names = st.container(key="picker").multiselect(
        "Models",
        models,
        max_selections=MAX_MODELS,
        placeholder="Two to four models, or one for two sentences",
        label_visibility="collapsed",
        **address.seed("model", key, address.some_of(models, MAX_MODELS), opening),
    )
    address.keep(task=name, model=names)
    with st.popover("Settings"):
        return task, models, choose_labels(task, tuple(names))


def _is_alike(first: Task, second: Task) -> bool:
    """Whether two tasks do the same job in the same scripts. A run in Latin letters does not know
    its language, and may be English."""

    def scripts(task: Task) -> list[str]:
        return ["und" if code == "en" else code for code in (task.reads, task.writes)]

    return job(first.first) == job(second.first) and scripts(first) == scripts(second)


def _checked_difference(scene: Scene, groups: list[list[Result]]) -> Scene:
    """Two heatmaps can be subtracted only if they have the same rows and columns."""
    if scene.difference:
        first, second = (groups[0][scene.models.index(name)] for name in scene.difference)
        if (first.context.text, first.text) != (second.context.text, second.text):
            say("These two heatmaps have different columns, so one cannot be subtracted.", "note")
            return replace(scene, difference=None)
    return scene


def _choose_output(task: Task, scene: Scene, models: Mapping[str, ModelInfo]) -> Scene:
    ways = {OWN: "Each writes its own"}
    ways |= {name: f"All write what {name} wrote" for name in scene.models}
    ways[TYPED] = "All write what I type"
    way = st.selectbox(
        "Output",
        ways,
        format_func=ways.__getitem__,
        label_visibility="collapsed",
        width=290,
        **address.seed("output", "output", address.one_of(ways), OWN),
    )
    address.keep(output=way != OWN and way)
    if way == OWN:
        scene = replace(scene, reference=text_box(task, "reference", "", "A reference, for chrF"))
    elif way == TYPED:
        scene = replace(scene, forced=text_box(task, "forced", "", "Their translation").strip())
    else:
        scene = replace(scene, follow=way)
    attending = [name for name in scene.models if models[name].attends]
    pairs = {f"{a} − {b}": (a, b) for a, b in combinations(attending, 2)}
    if pairs and (scene.follow or scene.forced):
        pair = next(iter(pairs))
        if len(pairs) > 1:
            seeded = address.seed("difference", "difference", address.one_of(pairs), pair)
            pair = st.selectbox(
                "Difference", pairs, label_visibility="collapsed", width=330, **seeded
            )
            address.keep(difference=pair)
        scene = replace(scene, difference=pairs[pair])
    if any(models[name].guided_heads for name in scene.models):
        unguided = st.toggle(
            "Unguided heads", **address.seed("unguided", "unguided heads", address.flag, False)
        )
        address.keep(unguided=unguided)
        scene = replace(scene, unguided=unguided)
    return scene
