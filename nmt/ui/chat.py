"""The chatbot page: a conversation, and the attention behind any of its replies."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.processes.worker import Request
from nmt.results.translation import Translation
from nmt.text.spelling import Correction, correct_spelling
from nmt.text.topics import is_about_a_group
from nmt.ui.asking import ask
from nmt.ui.attention import show_attention
from nmt.ui.chrome import say
from nmt.ui.controls import Choice, choose, model_card
from nmt.ui.tasks import Task, other_language, point_elsewhere
from nmt.ui.typing_box import example_chips

TEMPERATURE, HIGHEST_TEMPERATURE = 0.6, 1.2
TRIES_FOR_ANOTHER = 5
KEPT_TURNS = 100
DECLINED = (
    "Nazar did not pass this on. The model agrees with almost anything, so it is not asked about "
    "religions or groups of people."
)


@dataclass
class Turn:
    """A message and its reply. `read` is what the model was given, after any correction."""

    typed: str
    read: str
    corrections: list[Correction] = field(default_factory=list)
    reply: Translation | None = None
    model: str = ""
    error: str = ""
    wants_reply: bool = True


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    shown: Turn | None = None

    def add(self, typed: str, correct: bool) -> None:
        turn = Turn(typed, typed)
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
                    TEMPERATURE,
                    0.1,
                    format="%.1f",
                    key="temperature",
                    persist_state="session",
                    help="At 0 the model takes the likeliest word; higher is more adventurous.",
                )
                correct = st.toggle("Correct my spelling", key="spelling", persist_state="session")
                choice = choose(task)
        history = st.container(key="history", height=500, autoscroll=True)
        typed = st.chat_input("Say something in English")
        example_chips(task.examples, lambda text: conversation.add(text, correct=False))
    if typed and choice.folder.source.normaliser(typed):
        conversation.add(typed, correct)
    with history:
        if not conversation.turns:
            say("Say hello, or pick an example below.", "prompt")
        for index, turn in enumerate(conversation.turns):
            _draw_message(turn)
            if language := other_language(task, turn.typed):
                point_elsewhere(task, turn.typed, language)
                continue
            if is_about_a_group(choice.folder.source.normaliser(turn.read)):
                say(DECLINED, "hint")
                continue
            with st.chat_message("assistant"):
                if turn.wants_reply:
                    _answer(turn, choice, temperature)
                _draw_reply(conversation, turn, index)
    with right:
        shown = conversation.shown
        if shown and shown.reply:
            choice_then = choice.for_model(shown.model, task.models[shown.model])
            show_attention(shown.reply, choice_then, key="reply")
        else:
            say("The words that the model looks at while it replies will appear here.", "prompt")
        model_card(choice)


def _answer(turn: Turn, choice: Choice, temperature: float) -> None:
    """Reply to `turn`. Another reply is always sampled, and tries to differ from the last."""
    earlier = turn.reply
    if earlier:
        temperature = max(temperature, TEMPERATURE)
    try:
        for _ in range(TRIES_FOR_ANOTHER):
            seed = secrets.randbits(32)
            (reply,) = ask(Request(choice.folder.path, turn.read, None, temperature, seed))
            if earlier is None or reply.text != earlier.text:
                break
        turn.reply, turn.model, turn.error = reply, choice.name, ""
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
