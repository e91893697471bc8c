"""Lines and sentences are split as a reader would split them."""

import textwrap

import pytest

from nmt.text.sentences import split_sentences

ON_ONE_LINE = [
    ["ذهب د. أحمد إلى البيت.", "هل أنت بخير؟", "نعم!"],
    ["Dr. Smith paid $3.50 at 5 p.m. yesterday.", '"Why?" he asked.', "So did I.", "Go"],
    ["i said no.", "he left.", "see example.com, e.g. No. 5... or not"],
    ["J. K. Rowling wrote it.", "Really?! 😀"],
    ["डॉ. शर्मा घर गए।", "क्या तुम ठीक हो?", "हाँ॥"],
    ["1. Open the door.", "2. Close it."],
    ["I was born on Jan. 5, 1990.", "It costs Rs. 500.", "See p. 12 of vol. 2."],
    ["We met in Sept. and left in Dec.", "It was cold."],
    ['سألني "أين تسكن؟" فلم أجب.', "قال «تعال!» ثم ذهب.", "نعم."],
    ['उसने पूछा "कहाँ हो?" और चला गया।', "ठीक है।"],
    ['He said "Stop!"', "Nobody did."],
    ["I got an A.", "She got a B.", "It is 5 km. from Main St.", "We met Gov. Brown."],
    ['"Are you ok?" John asked.', "Steps: 1. Buy milk."],
    ["I won! 🎉", "Did you?"],
    ["I am here to . . . submit.", "That is all."],
]
ON_THEIR_OWN_LINES = [
    ["Good morning", "I need milk", "The shop is closed"],
    ["good morning", "i need milk", "the shop is closed"],
    ["Good morning", "I need milk", "The shop is closed."],
    ["صباح الخير", "أحتاج إلى حليب", "المتجر مغلق"],
    ["सुप्रभात", "मुझे दूध चाहिए", "दुकान बंद है"],
    ["1. Open the door", "2. Sit down", "3) Read page 5"],
    ["١- افتح الباب", "٢- اجلس"],
    ["Please buy:", "- fresh milk", "- eggs"],
    ["Good morning", "i need milk", "the shop is closed."],
    ["hi", "how are you?"],
    ["صباح الخير", "من أنت؟"],
    ["I went to the market this morning", "My brother stayed at home all day", "Where is he?"],
    ["1.I went to the market this morning.", "2.Sam stayed at home for all of the day"],
    ["i. Buy milk", "ii. Go home"],
    ["Milk", "eggs", "bread"],
    ["Dear Priya,", "Thank you for the book.", "Best wishes", "Sam"],
    ["The train to the airport leaves in ten minutes", "We should call a taxi for your mother"],
    ["Weather report", "It will rain in the north for most of the day."],
]
PROSE = [
    "Last summer my brother and I travelled with Maria Lopez from New York to San Francisco, "
    "where we stayed for three weeks.",
    "ذهب الطلاب صباح اليوم مع معلمهم الجديد إلى المتحف الوطني وشاهدوا هناك تماثيل قديمة كثيرة "
    "ثم عادوا قبل الغروب.",
    "पिछली गर्मियों में मेरा भाई अपने दोस्तों के साथ दिल्ली से मुंबई गया और वहाँ तीन हफ़्ते रुका।",
]


@pytest.mark.parametrize("sentences", [*ON_ONE_LINE, [""]])
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n\n"])
@pytest.mark.parametrize("lines", ON_THEIR_OWN_LINES)
def test_lines_that_a_person_broke_are_sentences(lines, newline):
    assert split_sentences(newline.join(lines)) == lines


@pytest.mark.parametrize("sentence", PROSE)
def test_wrapped_prose_keeps_its_sentences(sentence):
    for width in range(36, 90, 3):
        found = split_sentences(textwrap.fill(f"{sentence} {sentence}", width))
        assert [" ".join(each.split()) for each in found] == [sentence, sentence], width


@pytest.mark.parametrize(
    "text",
    [
        "I went to the\nshop",
        "I would like to know where\nyou live.",
        "I met Dr.\nSmith today.",
        "ذهبت إلى\nالسوق",
    ],
)
def test_a_short_line_that_plainly_goes_on_is_not_cut(text):
    assert split_sentences(text) == [text]


def test_a_danda_needs_no_space_after_it():
    assert split_sentences("ठीक।अच्छा") == ["ठीक।", "अच्छा"]


def test_a_translation_keeps_the_lines(shipped):
    model, lines = (
        shipped("en-hi/transformer"),
        ["Good morning", "I need milk", "The shop is closed"],
    )
    apart = [result.text for result in model.translate(lines)]
    assert model.translate("\n".join(lines)).text.split("\n") == apart
    assert model.translate("Good morning\r\n\r\nI need milk").text == "\n\n".join(apart[:2])
    numbered = model.translate("1. I need milk\n2. The shop is closed")
    assert numbered.text == f"1. {apart[1]}\n2. {apart[2]}"
