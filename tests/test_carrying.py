"""Numbers and Latin names, through stand-ins; and what else the search guards against."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import PAIRS, new_run, random_model, with_weights

import nmt
from nmt.results.view import Axis
from nmt.store.presets import PRESETS
from nmt.text.carried import KINDS, MARKS, in_source
from nmt.text.normalise import Normaliser
from nmt.text.tokenizers import SubwordTokenizer
from nmt.text.tokens import END
from nmt.training.prepare import prepare

CARRYING = PRESETS["bahdanau"].changed({"source.normaliser.carry": "numbers-and-latin"})
SOURCE = SubwordTokenizer.learn((a for a, _ in PAIRS), CARRYING.source.normaliser, 330)
TARGET = SubwordTokenizer.learn((b for _, b in PAIRS), Normaliser(), 330)


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("اشتريت iPhone 15 Pro أمس", ["iPhone", "15", "Pro"]),
        ("في 2024-01-15 على https://a.org/b?c=1&d=e5", ["2024-01-15", "https://a.org/b?c=1&d=e5"]),
        ("١٢\u200f٣ Goo\u00adgle\u00a0Maps\u200e.", ["123", "Google Maps"]),
        ("دفعت ١٬٢٥٠٫٥ في 3:30.", ["1,250.5", "3:30"]),
        ("بـWhatsApp و O'Brien، وSão Paulo.", ["WhatsApp", "O'Brien", "São Paulo"]),
        ("شبكة 5G و C++ على a.b@c.org", ["5G", "C++", "a.b@c.org"]),
        ("Tom, Ann", ["Tom", "Ann"]),
    ],
)
def test_what_is_carried(text, items):
    assert [item.text for item in in_source(text, "numbers-and-latin")] == items


def test_a_translation_shares_its_sources_stand_ins_in_any_order():
    source = SOURCE.encode("١ ثم 15 ثم Zoom ثم 5 ثم 150")
    text = "150, Zoom's 5, 1 and 15, not 51"
    target = TARGET.encode(text, source)
    assert [item.text for item in target.carried] == ["150", "Zoom", "5", "1", "15"]
    assert "Zoom" not in TARGET.decode(target.ids).text
    assert TARGET.decode(target.ids, source).text == text
    assert SOURCE.ids("٧ ثم 2 ثم x ثم 3 ثم 4") == source.ids


@given(st.permutations([f"{n}" for n in range(20, 30)] + [f"N{n}" for n in "abcdefghij"]))
def test_ten_numbers_and_ten_names_come_back_in_any_order(items):
    source, text = SOURCE.encode(" و ".join(sorted(items))), ", ".join(items)
    assert TARGET.decode(TARGET.encode(text, source).ids, source).text == text


@given(st.text("ab 1٢é.,\u0301\u064e\u200f\x01ب²", max_size=14) | st.text(max_size=14))
def test_any_text_has_one_stand_in_for_each_item_and_spans_inside_it(text):
    side = SOURCE.encode(text)
    spelled = b"".join(SOURCE.spellings[id_] for id_ in side.ids).decode()
    assert [mark for mark in spelled if mark in MARKS] == [item.mark for item in side.carried]
    assert all(0 <= token.start <= token.end <= len(text) for token in side.tokens)
    assert sorted(t for group in Axis.of(side, "pieces", end=True).tokens for t in group)[-1] == (
        len(side.tokens) - 1
    )


def test_a_pair_whose_target_lacks_a_number_is_dropped_and_counted(tmp_path):
    pairs = [*PAIRS, ("عندي 3 كتب", "I have three books"), ("عندي ٤ كتب", "I have 4 books")]
    run = new_run(tmp_path, CARRYING, pairs=pairs)
    prepare(run, iter)
    assert run.recipe().dropped == {"the target lacks a number or a name of the source": 1}
    with pytest.raises(nmt.NazarError, match="carry needs subwords"):
        CARRYING.changed({"target.tokens": "words"})


@pytest.fixture(scope="module")
def stubborn():
    """A model that likes the same few tokens best at every step, in the order given."""
    model = random_model(CARRYING.changed({"network.readout": "linear"}))

    def liking(*ids):
        bias = np.zeros(len(model.backend.target), np.float32)
        bias[list(ids)] = [*(90, 80, 70)[: len(ids) - 1], 30]
        return with_weights(model, {"words.bias": bias})

    return liking


@pytest.mark.parametrize("beam", [1, 3])
def test_a_stand_in_is_written_no_more_often_than_it_was_read(stubborn, beam):
    numbers, names = map(TARGET.stand_ins, KINDS)
    model = stubborn(numbers[1], names[0], numbers[0], END)
    result = model.translate("البيت Zoom 15", beam=beam)
    assert sorted(result.target.ids) == sorted([names[0], numbers[0], END])
    assert result.text in ("Zoom 15", "15 Zoom")
    assert all(other.text.isprintable() for row in result.runners_up for other in row)


def test_no_output_is_empty_or_loops_unless_its_source_does(stubborn):
    house = TARGET.spellings.index(b"x")
    assert stubborn(END, house).translate("البيت").text == "x"
    model = stubborn(house, END)
    once, often = model.translate(["البيت", "البيت " * 30])
    assert once.text == "x" * 14 and once.finished and len(often.text) > 14
    forced = model.searcher.force([model.backend.source.encode("البيت")], [TARGET.encode("x" * 40)])
    assert forced[0].text == "x" * 40 and forced[0].finished


@pytest.mark.parametrize(
    ("text", "barred"),
    [
        ("x a a a", True),
        ("x a b a b a b", True),
        ("x a b, a b, a b", True),
        ("x a a", False),
        ("x a b a b", False),
        ("banana 1000", False),
    ],
)
def test_no_words_come_three_times_running(stubborn, text, barred):
    *before, last = TARGET.ids(text)[:-1]
    assert is_barred(stubborn(END).searcher.rules, before, last) == barred


def test_only_a_source_that_stutters_lets_its_translation(stubborn):
    rules, (*before, last) = stubborn(END).searcher.rules, TARGET.ids("x a a a")[:-1]
    assert is_barred(rules, before, last, "الولد يحب البيت شكرا كبير الولد")
    assert not is_barred(rules, before, last, "البيت البيت البيت")


def is_barred(rules, before, last, source="البيت"):
    return not rules.guard(SOURCE.ids(source)).allows(before, last)


def test_a_character_model_may_begin_a_word_like_the_two_before():
    model = random_model(PRESETS["classic-char-lstm"])
    rules, (*before, last) = model.searcher.rules, model.backend.target.ids("a to to t")[:-1]
    assert not is_barred(rules, before, last)


def test_a_name_of_several_words_is_aligned_word_by_word(shipped):
    pair = "زار John Smith مدينة New York", "John Smith visited New York"
    assert {(1, 0), (2, 1), (4, 3), (5, 4)} <= set(shipped("ar-en/bahdanau").align(*pair))


def test_going_on_keeps_the_numbers(shipped):
    model = shipped("ar-en/bahdanau")
    result = model.translate("عندي 57 كتابا\n")
    assert "57" in model.go_on(result, 0, "We").text
    place = result.words().target.index("57")
    assert "57 57" in model.go_on(result, place + 1, "57").text


def test_an_ordinary_repeat_is_no_loop(shipped):
    model = shipped("ar-en/bahdanau")
    assert model.translate("لا أعرف ولا أهتم.").text.count("don't") == 2
