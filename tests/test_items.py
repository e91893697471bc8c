"""Whatever must be copied comes out whole, exactly once."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nmt.store.catalogue import find
from nmt.store.folder import ModelFolder
from nmt.text.carried import MARKS, in_source
from nmt.text.normalise import Normaliser

ENGLISH = {
    "I bought it on March 15, 2024 for $25.": ["15", "2024", "$25"],
    "The meeting is at 10:30 on January 5th.": ["10:30", "5"],
    "It is -5 degrees today.": ["-5"],
    "Give me ₹500.": ["₹500"],
    "It costs €20.": ["€20"],
    "It costs Rs. 1,50,000 or US$ 1,800.50.": ["Rs. 1,50,000", "US$ 1,800.50"],
    "Prices fell by 3.5% to -£40 at 30°C.": ["3.5%", "-£40", "30°C"],
    "My phone number is +91 98765 43210.": ["+91 98765 43210"],
    "Call (555) 123-4567 or 020 7946 0958.": ["(555) 123-4567", "020 7946 0958"],
    "In 2019 500 people came.": ["2019", "500"],
    "Write to priya.s+x@mail.example.co.in today.": ["priya.s+x@mail.example.co.in"],
    "Open https://example.org/A_(b)?q=1, or example.com.": [
        "https://example.org/A_(b)?q=1",
        "example.com",
    ],
    "Follow @nazar_app and read notes.pdf.": ["@nazar_app", "notes.pdf"],
    "We flew in an A380.": ["A380"],
    "Watch youtu.be/abc or Example.COM:80?q=1 now.": ["youtu.be/abc", "Example.COM:80?q=1"],
    "Link:-https://a.org/page by @john.doe": ["https://a.org/page", "@john.doe"],
    "I came home.in the night": [],
    "He earns $50k, not $.99 or '-5'.": ["$50k", "$.99", "-5"],
    "Flight 6E2341 left on 15-Mar-1990.": ["6E2341", "15-Mar-1990"],
    "Use v1.2.3 for 10 m² of H₂O.": ["v1.2.3", "10 m²", "H₂O"],
    "Call 555‑123‑4567 or (+91) 98765 43210.": ["555‑123‑4567", "(+91) 98765 43210"],
    "The numbers are 4, 8, 15, 16 and 42.": ["4, 8, 15, 16", "42"],
    "a) Pay in €.": ["a)", "€"],
    "Thank you 😂": ["😂"],
    "😀": ["😀"],
    "🎉 My family 👨‍👩‍👧 lives in India 🇮🇳.": ["🎉", "👨‍👩‍👧", "🇮🇳"],
    "He said 你好 and Привет мир to me.": ["你好", "Привет мир"],
}
ARABIC = {
    "الرصيد -200 دولار.": ["-200"],
    "السعر 1 500 دولار.": ["1 500"],
    "السعر ١،٥٠٠ دولار.": ["1,500"],
    "ارتفع السعر ٥٠٪ إلى ٢٥$.": ["50%", "25$"],
    "رقمي +966 50 123 4567": ["+966 50 123 4567"],
    "أستخدم WhatsApp وTelegram وSignal كل يوم.": ["WhatsApp", "Telegram", "Signal"],
    "اكتب إلى Sam sam@example.com عن شبكة 5G": ["Sam", "sam@example.com", "5G"],
    "الحرارة ٥- درجات والسعر ٥٠٠ ر.س": ["5-", "500 ر.س"],
    "اتصل على+966 50 123 4567": ["+966 50 123 4567"],
    "أحب #السعودية كثيرا": ["#السعودية"],
    "معيار 802.11n بتردد 2.4GHz": ["802.11n", "2.4GHz"],
    "صباح الخير 😊": ["😊"],
    "قال لي नमस्ते أمس": ["नमस्ते"],
}
WITH_ATTENTION = {
    "ar-en/transformer": ARABIC,
    "ar-en/bahdanau": ARABIC,
    "ar-en/luong": ARABIC,
    "en-hi/transformer": ENGLISH,
    "en-hi/bahdanau": ENGLISH,
}


@pytest.mark.parametrize(("task", "cases"), [("en-hi", ENGLISH), ("ar-en", ARABIC)])
def test_what_an_item_is(task, cases):
    source = find(f"{task}/transformer").source
    assert {text: [item.text for item in source.carried(text)] for text in cases} == cases


@pytest.mark.parametrize("search", [{}, {"beam": 1}, {"temperature": 1.0, "seed": 0}])
@pytest.mark.parametrize("name", WITH_ATTENTION)
def test_every_item_comes_out_whole(shipped, name, search):
    cases = WITH_ATTENTION[name]
    for result, items in zip(shipped(name).translate(cases, **search), cases.values(), strict=True):
        rest = result.text
        for item in sorted(items, key=len, reverse=True):
            assert item in rest, result
            rest = rest.replace(item, " ", 1)
        assert not any("lost" in warning for warning in result.warnings), result


def test_an_emoji_at_an_edge_leaves_the_translation_as_it_is(shipped):
    for name, text in (("ar-en/transformer", "صباح الخير"), ("en-hi/transformer", "Thank you")):
        plain, after, before, alone = shipped(name).translate(
            [text, f"{text} 😂", f"👋{text}", "😀"]
        )
        assert (after.text, before.text) == (f"{plain.text} 😂", f"👋 {plain.text}")
        assert alone.text == "😀" and not alone.warnings


def test_more_items_than_there_are_stand_ins_all_come_out(shipped):
    numbers = [str(number) for number in range(101, 126)]
    result = shipped("en-hi/bahdanau").translate(f"I saw {' and '.join(numbers)} there.")
    assert [result.text.count(number) for number in numbers] == [1] * len(numbers)


@pytest.mark.parametrize("name", WITH_ATTENTION)
def test_no_item_of_flores_is_lost(shipped, rows, name):
    """On a sample; `python -m recipes check` counts them all."""
    model = shipped(name)
    texts = [source for source, _ in rows(f"{name[:5]}/test-flores.tsv.xz")]
    results = model.translate(
        [text for text in texts if len(model.backend.source.carried(text)) > 2][:12]
    )
    assert len(results) == 12
    assert not [warning for result in results for warning in result.warnings if "lost" in warning]


@given(st.text("aB1٢$-+ .,%@:/ب你😀\u200d\u200f\ufe0f\u064e\n", max_size=16) | st.text(max_size=16))
def test_any_text_has_one_stand_in_for_each_item_and_spans_inside_it(text):
    for task in ("ar-en", "en-hi"):
        tokenizer = find(f"{task}/transformer").source
        side = tokenizer.encode(text)
        spelled = b"".join(tokenizer.spellings[id_] for id_ in side.ids).decode()
        marks = [item.mark for item in side.carried if item.mark]
        assert [mark for mark in spelled if mark in MARKS] == marks
        assert all(0 <= token.start <= token.end <= len(text) for token in side.tokens)


@pytest.mark.parametrize("unit", ["1", "1 ", "a.", "a@", "+1 ", "😀", "$", "a-", "(", "1+", "你 "])
def test_the_longest_text_is_searched_in_a_moment(unit):
    """A pattern that backtracked would take minutes."""
    began = time.process_time()
    for carry in ("items", "items-and-latin"):
        in_source(unit * (5000 // len(unit)), carry, {"ARABIC"})
    assert time.process_time() - began < 5


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("ٱلْكِتَٰبُ", "الكتاب"),
        ("ٱلْعَٰلَمِينَ", "العالمين"),
        ("ٱلصَّلَوٰةَ", "الصلاة"),
        ("هَٰذَا ذَٰلِكَ وَلَٰكِنَّ ٱللَّٰهُ ٱلرَّحْمَٰنِ", "هذا ذلك ولكن الله الرحمن"),
        ("عَلَىٰ", "علي"),
    ],
)
def test_a_dagger_alef_is_read_as_todays_spelling(typed, read):
    assert find("ar-en/bahdanau").source.normaliser(typed) == read


def test_a_dagger_alef_does_not_change_the_translation(shipped):
    marked, plain = shipped("ar-en/transformer").translate(["ٱلْكِتَٰبُ", "الكتاب"])
    assert marked.text == plain.text


def test_a_model_saved_in_format_1_reads_what_it_was_trained_to(request):
    saved = ModelFolder(request.path.parent / "saved" / "format-1").source.normaliser
    assert saved("ٱلْكِتَٰبُ Noah") == "الكتب noah"
    assert [item.text for item in in_source("-5 ₹1 500 😀", "numbers")] == ["5", "1", "500"]


def test_a_capital_is_marked_where_it_may_mean_a_name():
    read = Normaliser(fold=True, lowercase=True, mark_capitals=True)
    assert read("My name is Noah. I'm Priya's.") == "my name is noah\x07. i'm priya\x07's."
    assert read("MY NAME IS NOAH") == read("my name is noah") == "my name is noah"
