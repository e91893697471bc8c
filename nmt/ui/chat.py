"""The chatbot page: a conversation, and the attention behind any of its replies."""

import streamlit as st
from msgspec.structs import replace

from nmt.figures.slides import compose
from nmt.results.model_info import Ability, ModelInfo
from nmt.store import hub
from nmt.talks.scene import MAX_TURNS
from nmt.ui import address, browser, popover_state
from nmt.ui.adding import offer_suggested, show_additions
from nmt.ui.asking import warm
from nmt.ui.chrome import explain, say, show_errors
from nmt.ui.controls import choose_model, choose_view, model_card, offer_unguided, select_model
from nmt.ui.conversation import Asking, Conversation, Turn
from nmt.ui.explore.menu import choose_panel, show_panel
from nmt.ui.language import other_language, point_elsewhere
from nmt.ui.replying import SEEDS, answer, result_of
from nmt.ui.sharing import share
from nmt.ui.tasks import LANGUAGES, Task
from nmt.ui.typing_box import example_chips

LOWEST_TEMPERATURE, TEMPERATURE, HIGHEST_TEMPERATURE = 0.1, 0.6, 1.2

_parse_temperature = address.number(LOWEST_TEMPERATURE, HIGHEST_TEMPERATURE, float)


def chat_page(task: Task) -> None:
    conversation: Conversation = st.session_state.setdefault(
        f"conversation {task.name}", Conversation()
    )
    if task.suggested:
        show_additions(task.script, lambda name: select_model(task, name))
    task = task.with_added()
    left, right = st.columns([2, 3], gap="medium")
    with left:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            about = st.container(gap=None, key="about")
            with st.popover("Settings"):
                temperature, correct = _choose_temperature(), _choose_spelling()
                model = choose_model(task)
                view_settings = st.container()
        with about:
            _describe(conversation, task, model)
        warm(model)
        _restore(conversation)
        _follow_address(conversation, task, model, temperature)
        history = st.container(key="history", height=500, autoscroll=True)
        language = LANGUAGES.get(model.languages[0])
        typed = st.chat_input(f"Say something in {language}" if language else "Say something")
        examples = hub.examples_for(model) if model.can(Ability.CONVERSE) else task.examples
        example_chips(list(examples.look), lambda text: conversation.add(Turn.of(text, False)))
    if typed and model.normaliser(typed):
        conversation.add(Turn.of(typed, correct))
    reply = None
    with history:
        if not conversation.turns:
            say("Say hello, or pick an example below.", "prompt")
        for index, turn in enumerate(conversation.turns):
            _draw_message(turn)
            answer(conversation, turn, task.models, model, temperature)
            if turn is conversation.shown and turn.asking and turn.reply is not None:
                with show_errors():
                    reply = result_of(turn.read, turn.asking, task.models)
                    turn.reply = reply.text
            _draw_answer(conversation, task, model, turn, index)

    shown, panel = conversation.shown, None
    asking = shown.asking if shown and reply else None
    with view_settings:
        writer = task.models[asking.model] if asking else model
        if writer is not model:
            say(f"These are for the reply shown, which {writer.name} wrote.", "note")
        scene = choose_view(task, writer)
    with right:
        if shown and asking and reply:
            _keep_in_address(shown.read, asking, model, temperature)
            view = {name: getattr(scene, name) for name in ("layer", "head", "unit", "end")}
            scene = replace(asking.scene(shown.read), **view)
            slides = compose(scene, [reply])
            browser.figure(slides[0], "reply", reserved=12.5)
            with st.container(horizontal=True, vertical_alignment="center", key="actions"):
                panel = choose_panel(writer)
                offer_unguided(writer, scene)
                share(scene, slides)
        else:
            say("The words that the model looks at while it replies will appear here.", "prompt")
        model_card(model)
        _save(conversation, task)
    if reply:
        show_panel(panel, scene, [reply])


def _describe(conversation: Conversation, task: Task, model: ModelInfo) -> None:
    if model.can(Ability.CONVERSE):
        say("This model sees the earlier turns too, as many as fit. It makes things up.", "note")
        st.button("Start a new conversation", type="tertiary", on_click=conversation.clear)
    else:
        say(
            "This is a small model. It sees only your last message, remembers nothing and makes "
            "things up.",
            "note",
        )
    offer_suggested(task, model.name)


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
    """The shown turn, with the earlier ones that its model saw. Its model and temperature are
    named only if they differ from the settings."""
    address.keep(
        text=text,
        earlier=list(asking.history) or None,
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
    history = address.take("earlier", address.texts(MAX_TURNS)) or ()
    if len(history) % 2 or not task.models[name].can(Ability.CONVERSE):
        history = ()
    conversation.open(text, Asking(name, 0.0 if seed is None else temperature, seed, history))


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


def _draw_message(turn: Turn) -> None:
    with st.chat_message("user"):
        say(turn.typed, "message")
        if turn.corrections:
            changes = ", ".join(f"{typed} → {corrected}" for typed, corrected in turn.corrections)
            say(f"Spelling corrected: {changes}", "note")


def _note_what_it_saw(conversation: Conversation, turn: Turn) -> None:
    if turn.dropped:
        oldest = f"{turn.dropped} oldest turns" if turn.dropped > 1 else "oldest turn"
        say(f"The conversation is past the limit, so this reply did not see the {oldest}.", "note")
    seen = turn.asking.history if turn.asking else ()
    if seen and conversation.history_before(turn)[-len(seen) :] != seen:
        say("An earlier reply has changed since this one was written.", "note")


def _draw_answer(
    conversation: Conversation, task: Task, model: ModelInfo, turn: Turn, index: int
) -> None:
    if turn.refusal:
        explain(turn.refusal)
    elif turn.reply is None and turn.asking:
        asked = task.models.get(turn.asking.model, model)
        if language := other_language(asked, turn.typed):
            point_elsewhere(task, turn.typed, language)
    if turn.reply is None:
        return
    with st.chat_message("assistant"):
        say(turn.reply, "message")
        _note_what_it_saw(conversation, turn)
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
