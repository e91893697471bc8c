"""The screens that work on real models, none of which had alignment guidance."""

from dataclasses import replace

import streamlit as st

from nmt.figures.charts import quality_by_length
from nmt.figures.slides import compose
from nmt.lesson import drawings as lesson
from nmt.paths import app_path
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.result import Result
from nmt.results.view import Axis
from nmt.store.catalogue import find
from nmt.store.runs import Run
from nmt.store.settings import RecurrentSettings
from nmt.talks.playing import results_of
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import by_name, remote
from nmt.ui.chrome import say
from nmt.ui.explore import attribution
from nmt.ui.learn.place import Place
from nmt.ui.replay import snapshot
from nmt.ui.tasks import TASKS, trained_tasks
from nmt.ui.typing_box import fill_from_chips, surprise_button, text_box

TASK = TASKS["ar-en"]
MODELS = TASK.models
WITH, WITHOUT = "ar-en/bahdanau", "ar-en/no-attention"
LONG = (
    "لدي كلب أسود كبير وأختي لديها قطة بيضاء صغيرة.",
    "I have a big black dog and my sister has a little white cat.",
)
MISREAD = "طرق الضيف الباب مرتين.", "The guest knocked on the door twice."
EXPLAINED = "لم يأكل الولد التفاحة."
RECORDED = Run(app_path("assets", "runs", "dates"))
FRAMES = 8


def bottleneck(place: Place) -> None:
    if place.among(2) == 0:
        say(
            "Without attention, the encoder squeezes the whole sentence into one vector, and a "
            "long sentence does not fit. With it, the decoder looks back at every word.",
            "lesson",
        )
        source, meaning = LONG
        scene = Scene((WITHOUT, WITH), source, reference=meaning, caption=f"It means: {meaning}")
        results = [result for (result,) in results_of(scene, by_name(MODELS))]
        browser.figure(compose(scene, results)[0], "bottleneck", reserved=12)
        return
    say(
        "So the longer the sentence, the more attention is worth. chrF is the overlap with a "
        "human translation.",
        "lesson",
    )
    curve = quality_by_length([MODELS[WITHOUT], MODELS[WITH]], "test-tatoeba")
    curve.update_layout(title="", height=None).update_traces(line_width=4, marker_size=14)
    with st.container(key="curve"):
        st.plotly_chart(curve, height="stretch", config={"displayModeBar": False})


def steps(place: Place) -> None:
    tasks = {
        name: task
        for task in (*TASKS.values(), *trained_tasks().values())
        for name, model in task.models.items()
        if model.can(Ability.RECURRENT_STEPS) and not (model.guided_heads or model.chats)
    }
    with st.container(horizontal=True, key="asking"):
        name = next(iter(tasks))
        if len(tasks) > 1:
            seeded = address.seed("model", "lesson model", address.one_of(tasks), name)
            name = st.selectbox("Model", tasks, label_visibility="collapsed", width=230, **seeded)
            address.keep(model=name)
        task, model = tasks[name], tasks[name].models[name]
        text = text_box(task)
        surprise_button(task)
    fill_from_chips(task)
    if not model.normaliser(text):
        say(f"{task.prompt}, or pick an example.", "prompt")
        return
    result, *more = remote(model).sentences(text=text, beam=1)
    word = place.among(len(Axis.of(result.target, model.unit, end=True).spans))
    network = find(model.address).settings.network
    assert isinstance(network, RecurrentSettings)
    browser.drawing(lesson.wiring(lesson.chain(network)), "wiring")
    browser.drawing(lesson.real_step(result, remote(model).steps(result=result), word), "step")
    note = (
        f"{name}, with its {network.score} score and greedy search. Next writes the next word. "
        "A word of several pieces shows their mean state and joint score. "
        "Glosses are model-labelled."
    )
    if more:
        note += " Only the first sentence is shown."
    say(note, "note")


def training(place: Place) -> None:
    history = RECORDED.history()[:FRAMES]
    if step := place.among(1 + len(history)):
        point = history[step - 1]
        say(
            "Nobody tells a model where to look. This one learns to rewrite dates, and attention "
            f"forms because it lowers the loss. After {point.step} steps of a recorded run, "
            f"{point.exact:.0%} of unseen dates are right.",
            "lesson",
        )
        snapshot(RECORDED, point, reserved=12)
        return
    say(
        "In training the decoder reads the right previous word, whatever it predicted: teacher "
        "forcing. In use it reads its own, so one mistake changes all that follows.",
        "lesson",
    )
    model, task = MODELS[WITH], replace(TASK, text_key="text_forcing")
    with st.container(horizontal=True, key="asking"):
        source = text_box(task, "source", MISREAD[0])
        target = text_box(task, "target", MISREAD[1], "Its right translation")
    forced = remote(model).score(source=source, target=target)
    browser.drawing(lesson.forcing(forced, _first(model, source, beam=1)), "forcing")
    say(
        f"{WITH}. A marked piece is a wrong prediction, or comes after the output has gone astray.",
        "note",
    )


def limits(_: Place) -> None:
    say(
        "Attention shows where the decoder looked, not what changed its mind: an encoder state "
        "already mixes in the other words. To test a cause, change the input and measure.",
        "lesson",
    )
    attribution.draw(Scene((WITH,), EXPLAINED), _first(MODELS[WITH], EXPLAINED), reserved=14)
    query = {"model": WITH, "text": EXPLAINED, "explore": "attribution"}
    st.page_link(TASK.page(), label="Try it on a sentence of your own", query_params=query)


def _first(model: ModelInfo, text: str, beam: int | None = None) -> Result:
    result: Result = remote(model).sentences(text=text, beam=beam)[0]
    return result
