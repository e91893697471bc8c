"""A published model of each family. Each is downloaded, and skipped if it cannot be."""

import pytest
import transformers
from agreement import reader_agrees, writer_agrees

import nmt


def load(name):
    try:
        transformers.AutoConfig.from_pretrained(name)
    except OSError:
        pytest.skip(f"{name} cannot be downloaded")
    return nmt.load(f"hf:{name}")


def looks_at(result):
    view = result.words()
    heaviest = (view.source[row.argmax()] for row in view.weights)
    return dict(zip(view.target, heaviest, strict=True))


def test_t5_opens_on_a_head_that_aligns():
    name, text = "google-t5/t5-small", "translate English to German: The old man bought a house."
    found = looks_at(writer_agrees(model := load(name), name, text, new_tokens=16))
    links = {"alte": "old", "Mann": "man", "kaufte": "bought", "Haus": "house"}
    assert links.items() <= found.items()
    unknown = model.score("ذهب الولد إلى المدرسة", "a")
    assert unknown.words().source == ["ذهب", "الولد", "إلى", "المدرسة"]
    assert "<extra_id_0>" in model.translate("The <extra_id_0> walks in the park").text


def test_gpt2_shows_words_over_the_words_before_them():
    name = "openai-community/gpt2"
    view = writer_agrees(
        model := load(name), name, "The capital of France is", new_tokens=3
    ).words()
    assert view.source == ["capital", "of", "France", "is", *view.target]
    assert view.weights[0, 4:].sum() < 1e-6 < view.left_out.mean() < 0.7
    assert model.score("Hi", "\n\nFoo bar").words().target == ["\n", "\n", "Foo", "bar"]
    assert all(i < 2 for i, _ in model.align("a cat", "the big dog and the big dog"))
    assert model.go_on(model.score("It is", "the end"), 1, ",").text.startswith(" the,")


def test_smollm2_looks_back_at_an_earlier_turn():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    turns = ["My name is Priya. مرحبا يا صديقي", "Nice to meet you!", "What is my name?"]
    roles = ["user", "assistant", "user"]
    messages = [{"role": role, "content": text} for role, text in zip(roles, turns, strict=True)]
    result = writer_agrees(load(name), name, messages)
    assert result.words().source[5:8] == ["مرحبا", "يا", "صديقي"]
    view = result.words()
    first_turn = view.weights[view.target.index("Priya"), :8]
    assert view.source[first_turn.argmax()] == "Priya" and first_turn.max() > 0.1
    assert view.left_out.mean() < 0.5


def test_multilingual_bert_fills_a_mask():
    name = "google-bert/bert-base-multilingual-cased"
    result = reader_agrees(load(name), name, "Paris is the [MASK] of France.", "ذهب الولد.")
    assert result.text == "Paris is the capital of France.\nذهب الولد."
