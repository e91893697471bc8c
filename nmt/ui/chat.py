"""The chatbot page: a conversation, and the attention behind any of its replies."""

import secrets

import streamlit as st
from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.figures.slides import compose
from nmt.results.model_info import ModelInfo
from nmt.results.result import Result
from nmt.talks.playing import results_of
from nmt.talks.scene import Scene
from nmt.ui import address, browser, popover_state
from nmt.ui.asking import by_name, warm
from nmt.ui.chrome import explain, say
from nmt.ui.controls import choose_model, choose_view, model_card, offer_unguided
from nmt.ui.conversation import Asking, Conversation, Turn
from nmt.ui.explore.menu import PANELS, choose_panel, show_panel
from nmt.ui.guard import check_messages
from nmt.ui.language import other_language, point_elsewhere
from nmt.ui.sharing import share
from nmt.ui.tasks import Task
from nmt.ui.typing_box import example_chips

LOWEST_TEMPERATURE, TEMPERATURE, HIGHEST_TEMPERATURE = 0.1, 0.6, 1.2
TRIES_FOR_ANOTHER = 5
SEEDS = 1 << 20

_parse_temperature = address.number(LOWEST_TEMPERATURE, HIGHEST_TEMPERATURE, float)


def chat_page(task: Task) -> None:
    conversation: Conversation = st.session_state.setdefault(
        f"conversation {task.name}", Conversation()
    )
    warm(task.first)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            say(
                "This is a small model. It sees only your last message, remembers nothing and "
                "makes things up.",
                "note",
            )
            with st.popover("Settings"):
                temperature, correct = _choose_temperature(), _choose_spelling()
                model = choose_model(task)
                view_settings = st.container()
        _restore(conversation)
        _follow_address(conversation, task, model, temperature)
        history = st.container(key="history", height=500, autoscroll=True)
        typed = st.chat_input("Say something in English")
        example_chips(list(task.examples.look), lambda text: conversation.add(Turn.of(text, False)))
    if typed and model.normaliser(typed):
        conversation.add(Turn.of(typed, correct))
    with history:
        if not conversation.turns:
            say("Say hello, or pick an example below.", "prompt")
        for index, turn in enumerate(conversation.turns):
            _draw_message(turn)
            _answer(turn, task, model, temperature)
            _draw_answer(conversation, task, turn, index)

    shown, panel = conversation.shown, None
    reply = shown.reply if shown else None
    with view_settings:
        writer = task.models[shown.asking.model] if shown and shown.asking and reply else model
        if writer is not model:
            say(f"These are for the reply shown, which {writer.name} wrote.", "note")
        scene = choose_view(task, writer)
    with right:
        if shown and shown.asking and reply:
            asking = shown.asking
            _keep_in_address(shown.read, asking, model, temperature)
            scene = replace(
                scene, text=shown.read, temperature=asking.temperature, seed=asking.seed
            )
            slides = compose(scene, [reply])
            browser.figure(slides[0], "reply", reserved=12.5)
            with st.container(horizontal=True, vertical_alignment="center", key="actions"):
                panel = choose_panel(list(PANELS)[:2])
                offer_unguided(writer, scene)
                share(scene, slides)
        else:
            say("The words that the model looks at while it replies will appear here.", "prompt")
        model_card(model)
        _save(conversation, task)
    if reply:
        show_panel(panel, scene, [reply])


def _choose_temperature() -> float:
    temperature: float = st.slider(
        "Temperature",
        LOWEST_TEMPERATURE,
        HIGHEST_TEMPERATURE,
        step=0.1,
        format="%.1f",
        help="For Another reply: higher is more adventurous. The first reply is the model's best.",
        **popover_state.seed("temperature", "temperature", _parse_temperature, TEMPERATURE),
    )
    temperature = round(temperature, 1)
    address.keep(temperature=temperature != TEMPERATURE and temperature)
    return temperature


def _choose_spelling() -> bool:
    seeded = popover_state.seed("spelling", "spelling", address.flag, False)
    correct = st.toggle("Correct my spelling", **seeded)
    address.keep(spelling=correct)
    return correct


def _keep_in_address(text: str, asking: Asking, model: ModelInfo, temperature: float) -> None:
    """The shown turn, and no other. Its model and temperature are named if the settings differ."""
    address.keep(
        text=text,
        seed=asking.seed,
        reply_model=asking.model != model.name and asking.model,
        reply_temperature=asking.temperature not in (0, temperature) and asking.temperature,
    )


def _follow_address(
    conversation: Conversation, task: Task, model: ModelInfo, temperature: float
) -> None:
    if not address.decides("text"):
        return
    if not (text := address.take("text", address.text)):
        conversation.shown = None
        return
    name = address.take("reply_model", address.one_of(task.models)) or model.name
    temperature = address.take("reply_temperature", _parse_temperature) or temperature
    seed = address.take("seed", address.number(0, SEEDS))
    conversation.open(text, Asking(name) if seed is None else Asking(name, temperature, seed))


def _save(conversation: Conversation, task: Task) -> None:
    """A reload begins a new session on the server, so the browser's tab keeps a copy."""
    browser.mount(
        "remember",
        "remember",
        place=f"conversation {task.name}",
        owner=conversation.name,
        restored=conversation.restored,
        value=conversation.saved(),
    )


def _restore(conversation: Conversation) -> None:
    match st.session_state.get("remember", {}).get("found"):
        case [conversation.name, str(saved)] if not conversation.restored:
            conversation.restore(saved)


def _answer(turn: Turn, task: Task, model: ModelInfo, temperature: float) -> None:
    """The first reply is the model's best. Another is sampled, and tries to differ from it."""
    try:
        if turn.reply is None and turn.refusal is None:
            turn.asking = turn.asking or Asking(model.name)
            check_messages(turn.typed, turn.read)
            if not other_language(task, turn.typed):
                turn.reply = _reply(task, turn.read, turn.asking)
        if turn.reply and turn.wants_another:
            for _ in range(TRIES_FOR_ANOTHER):
                asking = Asking(model.name, temperature, secrets.randbelow(SEEDS))
                reply = _reply(task, turn.read, asking)
                turn.repeated = reply.text == turn.reply.text
                if not turn.repeated:
                    break
            turn.asking, turn.reply, turn.refusal = asking, reply, None
    except NazarError as error:
        turn.refusal = error.with_traceback(None)
    turn.wants_another = False


def _reply(task: Task, text: str, asking: Asking) -> Result:
    scene = Scene((asking.model,), text, temperature=asking.temperature, seed=asking.seed)
    ((reply,),) = results_of(scene, by_name(task.models))
    return reply


def _draw_message(turn: Turn) -> None:
    with st.chat_message("user"):
        say(turn.typed, "message")
        if turn.corrections:
            changes = ", ".join(f"{typed} → {corrected}" for typed, corrected in turn.corrections)
            say(f"Spelling corrected: {changes}", "note")


def _draw_answer(conversation: Conversation, task: Task, turn: Turn, index: int) -> None:
    if turn.refusal:
        explain(turn.refusal)
    elif turn.reply is None and (language := other_language(task, turn.typed)):
        point_elsewhere(task, turn.typed, language)
    if turn.reply is None:
        return
    with st.chat_message("assistant"):
        say(turn.reply.text, "message")
        if turn.repeated:
            say("It keeps giving this reply. Try a higher temperature, under Settings.", "note")
        with st.container(horizontal=True):
            shown = turn is conversation.shown
            st.button(
                "Attention shown" if shown else "Show attention",
                key=f"show{index}",
                type="tertiary",
                disabled=shown,
                on_click=conversation.show,
                args=(turn,),
            )
            st.button(
                "Another reply",
                key=f"again{index}",
                type="tertiary",
                on_click=conversation.show,
                args=(turn, True),
            )
