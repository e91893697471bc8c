"""A result says what went wrong, wherever it is shown."""

import json
import shutil
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import nmt
from nmt.figures.diagram import diagram
from nmt.figures.slides import compose, plain_scene
from nmt.results.view import Axis
from nmt.results.warnings import CUT_OFF, LOW_CONFIDENCE
from nmt.store.catalogue import find

GARBLED = "خنفشار زعطوط فاز بقرقعان الشنفرى"


def test_an_easy_sentence_has_no_warning(shipped):
    assert shipped("ar-en/transformer").translate("أنا أحب القهوة.").warnings == []
    assert shipped("en-hi/transformer").translate("I have 3 books.").warnings == []


def test_few_common_words_alone_are_doubted(shipped):
    words = ["house", "water", "friend", "school", "dog", "sun", "book", "red", "mother", "door"]
    assert sum(bool(r.warnings) for r in shipped("en-hi/transformer").translate(words)) <= 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ar-en/transformer", "你好"),
        ("ar-en/transformer", "मेरा नाम राम है"),
        ("ar-en/luong", "Hello world"),
        ("en-hi/transformer", "你好"),
        ("en-hi/bahdanau", "صباح الخير"),
    ],
)
def test_text_that_a_model_cannot_read_is_named_and_copied(shipped, name, text):
    result = shipped(name).translate(text)
    assert result.text == text
    assert result.warnings == [f"The model cannot read “{text}”. That is copied, not translated."]


@pytest.mark.parametrize("name", ["en-hi/char-lstm", "chat/bahdanau"])
def test_a_model_that_cannot_copy_invents_nothing_for_such_text(shipped, name):
    result = shipped(name).translate("你好")
    assert result.text == "" and "cannot read “你好”" in result.warnings[0]


def test_a_related_languages_own_letters_are_named(shipped):
    assert (
        "cannot read “کیسے” and “ہیں”"
        in shipped("ar-en/luong").translate("آپ کیسے ہیں؟").warnings[0]
    )


def test_a_model_without_attention_or_stand_ins_says_so(shipped):
    lost = "The translation has lost “+91 98765 43210”. This model has no sure way to copy text."
    assert lost in shipped("en-hi/char-lstm").translate("My number is +91 98765 43210.").warnings
    unsure = "Without attention, the model may put “-200” in the wrong place."
    assert unsure in shipped("ar-en/no-attention").translate("الرصيد -200 دولار.").warnings


def test_a_cut_off_output_is_named(shipped):
    cut = shipped("ar-en/transformer").generate("أنا أحب القهوة.", max_new_tokens=2)
    assert CUT_OFF in cut.warnings


def test_a_misread_name_is_not_shown_as_sure(shipped):
    result = shipped("ar-en/transformer").translate("نجيب محفوظ فاز بجائزة نوبل")
    assert "Mahfouz" in result.text or LOW_CONFIDENCE in result.warnings


def test_doubt_is_for_the_models_own_output_and_marks_words(shipped):
    model = shipped("ar-en/transformer")
    result = model.translate(GARBLED)
    assert result.warnings == [LOW_CONFIDENCE]
    assert model.score(GARBLED, result.text).warnings == []
    drawn = diagram(compose(plain_scene([result]), [result])[0])
    marked = [label["doubtful"] for label in drawn["panels"][0]["target"]["labels"]]
    assert any(marked) and "wavy" in drawn["footnote"]
    assert all(result.words().confidence[marked] < 0.2)


def test_a_paragraphs_warnings_name_their_sentence(shipped):
    result = shipped("ar-en/transformer").translate(f"أنا أحب القهوة.\n{GARBLED}")
    assert result.warnings == [f"In “{GARBLED}”: {LOW_CONFIDENCE}"]


@pytest.mark.parametrize("suffix", [".svg", ".html", ".csv", ".json"])
def test_exports_carry_the_warnings(shipped, tmp_path, suffix):
    result, path = shipped("ar-en/transformer").translate(GARBLED), tmp_path / f"out{suffix}"
    nmt.export(result, path)
    assert LOW_CONFIDENCE in path.read_text("utf-8")


def test_the_plotly_figure_carries_the_warnings(shipped):
    figure = nmt.heatmap(shipped("ar-en/transformer").translate(GARBLED))
    assert LOW_CONFIDENCE in figure.layout.annotations[0].text


def translated(lines, *arguments):
    command = [sys.executable, "-m", "nmt", "translate", *arguments]
    return subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True)


def test_the_command_warns_on_standard_error_and_in_json():
    done = translated("I have 3 books.\n你好\n", "en-hi/transformer", "--json")
    warning = "The model cannot read “你好”. That is copied, not translated."
    assert [json.loads(line)["warnings"] for line in done.stdout.splitlines()] == [[], [warning]]
    assert done.stderr == f"nmt: warning: Line 2: {warning}\n"


def test_each_line_of_a_batch_gets_a_sample_of_its_own(shipped):
    done = translated("What a day!\n" * 20, "chat/bahdanau", "--temperature", "1")
    assert len(set(done.stdout.splitlines())) > 5
    model, search = shipped("chat/bahdanau"), {"temperature": 1, "seed": 7}
    first, again = ([r.text for r in model.translate(["What a day!"] * 20, **search)] for _ in "12")
    assert first == again and len(set(first)) > 5
    assert first[0] == model.translate("What a day!", **search).text


def test_a_paragraphs_memory_grows_with_its_length(shipped):
    model, sentence = shipped("en-hi/transformer"), "I know where you live. "

    def held(count):
        tracemalloc.start()
        result = model.translate(sentence * count, beam=1)
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert len(result.sentences) == count
        return size

    held(2)
    assert held(120) < 5 * held(30)


def test_a_paragraph_still_has_its_arrays(shipped):
    result = shipped("en-hi/transformer").translate("I am here. You are there.")
    first, second = (each.attention for each in result.sentences)
    rows, columns = first.shape[2:]
    np.testing.assert_array_equal(result.attention[:, :, rows:, columns:], second)
    assert not result.attention[:, :, :rows, columns:].any()
    assert result.words().weights.shape == (len(result.words().target), 8)
    assert len(result.runners_up) == len(result.target.tokens) == result.decoder_attention.shape[2]


def test_a_character_models_runners_up_are_for_a_words_first_letter(shipped):
    model = shipped("en-hi/char-lstm")
    result = model.translate("I know where you live.")
    axis = Axis.of(result.target, "words")
    first = result.target.tokens[axis.tokens_of(1)[0]]
    assert result.text[first.start : first.end] == axis.labels[1][0]
    for other in result.runners_up[axis.tokens_of(1)[0]]:
        changed = model.go_on(result, 1, other).text
        assert changed.startswith(f"{axis.labels[0]} {other.text}".rstrip())
    assert model.go_on(result, 1, "आज").text.startswith(f"{axis.labels[0]} आज")


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.translate(None),
        lambda model: model.translate(5),
        lambda model: model.translate(b"hello"),
        lambda model: model.translate(["hello", float("nan")]),
        lambda model: model.translate("hello", beam="4"),
        lambda model: model.translate("hello", temperature=None),
        lambda model: model.score("hello", None),
        lambda model: model.score_pairs(["ab"]),
        lambda model: model.evaluate(None),
        lambda model: model.evaluate([("hello", None)]),
        lambda model: model.align(None, "hello"),
        lambda model: model.go_on("hello", 0, "x"),
        lambda model: nmt.load(None),
    ],
)
def test_a_value_of_the_wrong_type_is_a_nazar_error(shipped, call):
    with pytest.raises(nmt.NazarError, match=r"NoneType|int|bytes|float|str|number|pairs"):
        call(shipped("en-hi/bahdanau"))


@pytest.mark.parametrize("place", [0.3, 0.6, 0.99])
def test_zeroed_bytes_in_a_weights_file_are_noticed(tmp_path, place):
    folder = shutil.copytree(find("en-hi/char-lstm").path, tmp_path / "model")
    data = bytearray((folder / "weights.safetensors").read_bytes())
    start = int(len(data) * place)
    data[start : start + 64] = bytes(64)
    (folder / "weights.safetensors").write_bytes(data)
    with pytest.raises(nmt.NazarError, match=r"weights\.safetensors .* damaged"):
        nmt.load(folder)
