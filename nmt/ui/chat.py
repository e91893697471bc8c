"""The chatbot page: a conversation, and the attention behind any of its replies."""

import secrets
from dataclasses import dataclass, field

import streamlit as st
from msgspec.structs import replace

from nmt.chat.guard import DECLINED
from nmt.errors import NazarError
from nmt.figures.slides import compose, results_of
from nmt.limits import check_text
from nmt.processes.worker import Request
from nmt.results.translation import Translation
from nmt.store.talk import Scene
from nmt.text.spelling import Correction, correct_spelling
from nmt.ui import address, browser
from nmt.ui.asking import by_name, declines
from nmt.ui.chrome import say
from nmt.ui.controls import choose, model_card, offer_unguided
from nmt.ui.explore.menu import PANELS, choose_panel, show_panel
from nmt.ui.language import other_language, point_elsewhere
from nmt.ui.server import WORKER
from nmt.ui.sharing import share
from nmt.ui.tasks import Task
from nmt.ui.typing_box import example_chips

TEMPERATURE, HIGHEST_TEMPERATURE = 0.6, 1.2
TRIES_FOR_ANOTHER = 5
KEPT_TURNS = 100
SEEDS = 1 << 20


@dataclass
class Turn:
    """A message and its reply. `read` is what the model was given, after any correction.

    The model, `temperature` and `seed` of a reply make the same one again.
    """

    typed: str
    read: str
    corrections: list[Correction] = field(default_factory=list)
    reply: Translation | None = None
    temperature: float = 0.0
    seed: int | None = None
    error: str = ""
    wants_reply: bool = True


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    shown: Turn | None = None

    def add(self, typed: str, correct: bool, seed: int | None = None) -> None:
        turn = Turn(typed, typed, seed=seed)
        try:
            check_text(typed)
            if correct:
                turn.read, turn.corrections = correct_spelling(typed)
        except NazarError as error:
            turn.error, turn.wants_reply = str(error), False
        self.turns = [*self.turns, turn][-KEPT_TURNS:]
        self.shown = turn

    def show(self, turn: Turn, again: bool = False) -> None:
        self.shown = turn
        turn.wants_reply |= again


def chat_page(task: Task) -> None:
    conversation: Conversation = st.session_state.setdefault(
        f"conversation {task.name}", Conversation()
    )
    if linked := address.take("text", address.text):
        conversation.add(linked, False, address.take("seed", address.number(0, SEEDS)))
    if not WORKER.has_loaded(task.first.address):  # so that the first reply need not wait
        WORKER.warm(Request(task.first.address, task.first.version))
    warmth = address.number(0, HIGHEST_TEMPERATURE, float)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            say(
                "This is a small model. It sees only your last message, remembers nothing and "
                "makes things up.",
                "note",
            )
            with st.popover("Settings"):
                temperature = st.slider(
                    "Temperature",
                    0.0,
                    HIGHEST_TEMPERATURE,
                    step=0.1,
                    format="%.1f",
                    help="At 0 the model takes the likeliest word; higher is more adventurous.",
                    **address.seed("temperature", "temperature", warmth, TEMPERATURE),
                )
                correct = st.toggle("Correct my spelling", key="spelling", persist_state="session")
                scene = choose(task)
                model = task.models[scene.models[0]]
        history = st.container(key="history", height=500, autoscroll=True)
        typed = st.chat_input("Say something in English")
        example_chips(list(task.examples.look), lambda text: conversation.add(text, correct=False))
    if typed and model.normaliser(typed):
        conversation.add(typed, correct)
    with history:
        if not conversation.turns:
            say("Say hello, or pick an example below.", "prompt")
        for index, turn in enumerate(conversation.turns):
            _draw_message(turn)
            if language := other_language(task, turn.typed):
                point_elsewhere(task, turn.typed, language)
                continue
            if declines(model, turn.read):
                say(DECLINED, "hint")
                continue
            with st.chat_message("assistant"):
                if turn.wants_reply:
                    _answer(turn, task, replace(scene, temperature=temperature))
                _draw_reply(conversation, turn, index)
    shown, panel = conversation.shown, None
    with right:
        if shown and shown.reply:
            scene = _scene_of(shown, shown.reply, scene)
            slides = compose(scene, [shown.reply])
            browser.figure(slides[0], "reply", reserved=12.5)
            with st.container(horizontal=True, vertical_alignment="center", key="actions"):
                panel = choose_panel(list(PANELS)[:2])
                offer_unguided(shown.reply.model, scene)
                share(scene, slides)
        else:
            say("The words that the model looks at while it replies will appear here.", "prompt")
        model_card(model)
    if shown and shown.reply:
        show_panel(panel, scene, [shown.reply])


def _scene_of(turn: Turn, reply: Translation, chosen: Scene) -> Scene:
    """The chosen view of a reply. One from another model is shown at that model's own head."""
    if reply.model.name not in chosen.models:
        layer, head = reply.model.default_head
        chosen = replace(chosen, models=(reply.model.name,), layer=layer, head=head)
    address.keep(
        model=reply.model.name, text=turn.read, temperature=turn.temperature, seed=turn.seed
    )
    return replace(chosen, text=turn.read, temperature=turn.temperature, seed=turn.seed)


def _answer(turn: Turn, task: Task, scene: Scene) -> None:
    """Reply to `turn`. Another reply is always sampled, and tries to differ from the last."""
    earlier = turn.reply
    temperature = round(max(scene.temperature, TEMPERATURE if earlier else 0), 1)
    try:
        for _ in range(TRIES_FOR_ANOTHER):
            seed = secrets.randbelow(SEEDS) if earlier or turn.seed is None else turn.seed
            asked = replace(scene, text=turn.read, temperature=temperature, seed=seed)
            ((reply,),) = results_of(asked, by_name(task.models))
            if earlier is None or reply.text != earlier.text:
                break
        turn.reply, turn.temperature, turn.seed, turn.error = reply, temperature, seed, ""
    except NazarError as error:
        turn.error = str(error)
    turn.wants_reply = False


def _draw_message(turn: Turn) -> None:
    with st.chat_message("user"):
        say(turn.typed, "message")
        if turn.corrections:
            changes = ", ".join(f"{typed} → {corrected}" for typed, corrected in turn.corrections)
            say(f"Spelling corrected: {changes}", "note")


def _draw_reply(conversation: Conversation, turn: Turn, index: int) -> None:
    if turn.error:
        say(turn.error, "error")
    if turn.reply is None:
        return
    say(turn.reply.text, "message")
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
