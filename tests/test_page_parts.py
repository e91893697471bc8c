"""The parts of the pages that need no browser."""

import base64
import io
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import nmt
from nmt.chat.guard import DECLINED, HELP
from nmt.cli import main
from nmt.figures.diagram import column_order
from nmt.figures.drawings import percent
from nmt.figures.thumbnails import head_images
from nmt.loading import NEEDS_PYTORCH
from nmt.results.model_info import Ability
from nmt.results.view import Axis
from nmt.serving import adding
from nmt.serving.arrays import keep_arrays
from nmt.serving.download import needed_files
from nmt.serving.proxy import Request
from nmt.store.added import added_models, forget
from nmt.talks.scene import Scene, write_talk
from nmt.ui import asking, guard, replying
from nmt.ui.answers import Answers
from nmt.ui.conversation import Asking, Conversation, Turn
from nmt.ui.explore import edit, test_set
from nmt.ui.explore.menu import panels_for
from nmt.ui.tasks import TASKS

CHATBOT, TRANSLATOR = TASKS["chat"].first, TASKS["ar-en"].first
CONVERSER = replace(CHATBOT, abilities=CHATBOT.abilities | {Ability.CONVERSE})
ENCODER = replace(TRANSLATOR, task="reading", abilities=frozenset({Ability.READ}))


@pytest.fixture
def sent(monkeypatch):
    """The requests that reach a worker, with a guard that knows a few words."""
    requests = []
    replies = {"hopeless": HELP, "يائس": HELP, "poison": DECLINED, "poison [MASK]": DECLINED}
    monkeypatch.setattr(guard, "fixed_reply", replies.get)
    monkeypatch.setattr(asking, "_send", lambda request: requests.append(request) or ["line"])
    monkeypatch.setattr(asking, "answers", Answers)
    return requests


def say(conversation, typed, model=CHATBOT, correct=False):
    conversation.add(turn := Turn.of(typed, correct))
    replying.answer(conversation, turn, {model.name: model}, model, 0.6)
    return turn


def arrays(size=3):
    weights = np.random.default_rng(0).dirichlet(np.ones(size), (2, 2, 2))
    return nmt.from_arrays(weights, [f"w{n}" for n in range(size)], ["x", "y"])


@pytest.mark.parametrize("typed", ["hopeless", "hopelss", "يائس"])
def test_help_is_offered_as_typed_as_corrected_and_in_any_script(sent, typed):
    turn = say(Conversation(), typed, correct=True)
    assert (str(turn.refusal), turn.reply, sent) == (HELP, None, [])


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.sentences("poison"),
        lambda model: model.score("hello", target="poison"),
        lambda model: model.go_on(None, 0, choice="poison"),
    ],
)
def test_no_call_passes_a_declined_text_to_a_chat_model(sent, call):
    with pytest.raises(guard.FixedReply):
        call(asking.remote(CHATBOT))
    assert not sent
    call(asking.remote(TRANSLATOR))
    assert len(sent) == 1


def test_an_encoder_reads_anything_but_fills_no_mask_in_a_declined_text(sent):
    asking.remote(ENCODER).sentences("poison")
    with pytest.raises(guard.FixedReply):
        asking.remote(ENCODER).sentences("poison [MASK]")


@pytest.mark.parametrize("history", [("poison", "Hello."), ("Hello", "Oh, SHIT!")])
def test_a_history_from_a_link_or_a_file_is_guarded(sent, history):
    with pytest.raises(guard.FixedReply):
        replying.result_of("Hi", Asking(CHATBOT.name, history=history), {CHATBOT.name: CONVERSER})
    assert not sent


def test_a_test_set_leaves_a_declined_line_out(sent):
    lines = test_set._translated(CHATBOT, (("poison", ""), ("hello", "")), None)
    assert lines == [DECLINED, "line"]
    assert [request.args[0] for request in sent] == [(("hello", ""),)]


def test_the_history_has_no_declined_turn_and_loses_its_oldest_first(sent, monkeypatch):
    def with_room_for_one_turn(request):
        if request.method.__name__ == "fitting_history":
            return request.args[1][-2:]
        return [SimpleNamespace(text=request.args[0].upper())]

    monkeypatch.setattr(asking, "_send", with_room_for_one_turn)
    conversation = Conversation()
    *_, second, third = (say(conversation, t, CONVERSER) for t in ("one", "poison", "two", "three"))
    assert (second.asking.history, second.dropped) == (("one", "ONE"), 0)
    assert (third.asking.history, third.dropped) == (("two", "TWO"), 1)

    reloaded = Conversation()
    reloaded.open("three", third.asking)
    assert [turn.typed for turn in reloaded.turns] == ["two", "three"]
    reloaded.restore(conversation.saved())
    assert reloaded.saved() == conversation.saved()


def test_large_answers_are_dropped_unless_they_are_on_the_screen():
    answers, size = Answers(most_bytes=100), arrays().attention.nbytes
    for version in range(3):
        answers.get(lambda _: [arrays()], Request("a", version))
    assert answers.size == 3 * size > 100
    answers.begin_run()
    answers.get(lambda _: [arrays()], Request("b", 0))
    assert answers.size == size


def test_a_model_is_offered_the_panels_that_it_has_the_abilities_for():
    assert panels_for(TRANSLATOR) == ["heads", "choices", "edit", "beam", "attribution", "test"]
    without = TASKS["ar-en"].models["ar-en/no-attention"]
    assert panels_for(without) == ["choices", "beam", "attribution", "test"]
    assert panels_for(ENCODER) == ["heads", "masks"]
    assert panels_for(ENCODER, is_typed=False) == ["heads"]


def test_a_thumbnail_has_the_weights_of_its_head():
    result = arrays()
    view = result.words(1, 0)
    url = head_images(result.attention, view.source_axis, view.target_axis)[1][0]
    image = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA")
    np.testing.assert_allclose(np.array(image)[..., 3] / 255, view.weights, atol=1 / 30)


def test_each_turn_of_a_conversation_runs_in_its_own_direction():
    text = "صباح الخير\nGood morning"
    spans = [(0, 0), (0, 4), (5, 10), (11, 15), (16, 23), (23, 23)]
    assert column_order(Axis(text, [], spans, [], [])) == [2, 1, 0, 3, 4, 5]


def test_a_download_takes_one_copy_of_the_weights():
    files = ["config.json", "source.spm", "pytorch_model.bin", "tf_model.h5", "onnx/config.json"]
    assert needed_files("m", files) == files[:3]
    assert needed_files("m", [*files, "model.safetensors"]) == [*files[:2], "model.safetensors"]
    with pytest.raises(nmt.NazarError, match="no weights"):
        needed_files("m", ["config.json", "model.gguf"])


def test_without_pytorch_adding_a_model_names_the_command(home, monkeypatch):
    monkeypatch.setattr(adding, "has_pytorch", lambda: False)
    addition = adding.Addition("hf:openai-community/gpt2", home, "chatbot")
    addition.run()
    assert (addition.has_ended, addition.error, added_models(home)) == (True, NEEDS_PYTORCH, {})


def test_a_talk_exports_added_models_only(home, tmp_path, capsys):
    names = [keep_arrays(home, arrays(), "../my file.out").info.name for _ in range(2)]
    assert names == ["my-file.npz", "my-file-2.npz"]

    def export(model):
        (tmp_path / "talk.json").write_bytes(write_talk([Scene((model,), "", head="mean")]))
        return main(["export", str(tmp_path / "talk.json"), "--out", str(tmp_path / "out.json")])

    assert export(names[0]) == 0 and '"head": "mean"' in (tmp_path / "out.json").read_text()
    assert export("hf:openai-community/gpt2") == 1 and "is not here" in capsys.readouterr().err
    forget(home, names[0])
    assert list(added_models(home)) == names[1:] and len(list(home.rglob("*.npz"))) == 1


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
