"""The parts of the pages that need no browser."""

from types import SimpleNamespace

import numpy as np
import pytest

from nmt.chat.guard import DECLINED, HELP
from nmt.figures.drawings import percent
from nmt.ui import asking, chat, guard
from nmt.ui.conversation import Asking, Conversation, Turn
from nmt.ui.explore import edit, test_set
from nmt.ui.tasks import ARABIC_ENGLISH, CHAT


@pytest.fixture
def sent(monkeypatch):
    """The requests that reach a worker, with a guard that knows three words."""
    requests, replies = [], {"hopeless": HELP, "يائس": HELP, "poison": DECLINED}
    monkeypatch.setattr(guard, "fixed_reply", replies.get)
    for module in (asking, test_set):
        monkeypatch.setattr(module, "send", lambda request: requests.append(request) or ["line"])
    return requests


@pytest.mark.parametrize("typed", ["hopeless", "hopelss", "يائس"])
def test_help_is_offered_as_typed_as_corrected_and_in_any_script(sent, typed):
    turn = Turn.of(typed, correct=True)
    chat._answer(turn, CHAT, CHAT.first, 0.6)
    assert (str(turn.refusal), turn.reply, sent) == (HELP, None, [])


@pytest.mark.parametrize("argument", ["text", "source", "choice"])
def test_no_call_passes_a_declined_text_to_a_chat_model(sent, argument):
    with pytest.raises(guard.FixedReply):
        asking.ask(CHAT.first, "any", **{argument: "poison"})
    assert not sent
    asking.ask(ARABIC_ENGLISH.first, "any", **{argument: "poison"})
    assert len(sent) == 1


def test_a_test_set_leaves_a_declined_line_out(sent):
    lines = test_set._translated(CHAT.first, (("poison", ""), ("hello", "")), None)
    assert lines == [DECLINED, "line"]
    assert [request.arguments["pairs"] for request in sent] == [(("hello", ""),)]


def test_a_reload_restores_each_turn_once():
    before, after, sampled = Conversation(), Conversation(), Asking("chat/bahdanau", 0.6, 7)
    before.add(Turn.of("my freind", True, sampled))
    before.add(Turn.of("two\nlines", False, Asking("chat/transformer")))
    after.open("my friend", sampled)
    after.restore(before.saved())
    assert after.saved() == before.saved() and after.shown is after.turns[0]


@pytest.mark.parametrize("saved", ["", "null", '[{"typed": 1}]', "\ud800"])
def test_a_damaged_copy_is_ignored(saved):
    conversation = Conversation()
    conversation.open("Hello", Asking("chat/bahdanau"))
    conversation.restore(saved)
    assert [turn.typed for turn in conversation.turns] == ["Hello"]


def test_an_edit_opens_on_words_and_not_on_punctuation():
    weights = np.array([[0.6, 0.4, 0], [0.2, 0.8, 0], [0, 0, 1]])
    view = SimpleNamespace(source=["أنا", "أعلم", "."], target=["I", "know", "."], weights=weights)
    assert edit.opening(view) == (1, 0)
    assert edit.opening(SimpleNamespace(source=["؟"], target=["?"], weights=weights)) == (0, 0)


def test_a_small_probability_is_not_called_zero():
    assert [percent(share) for share in (0.0009, 0.005, 0.006)] == ["<1%", "<1%", "1%"]
