import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from nmt.results.view import Axis
from nmt.text.normalise import Normaliser
from nmt.text.scripts import direction, joined_labels, visual_order
from nmt.text.sentences import split_sentences
from nmt.text.tokenizers import TOKENIZERS
from nmt.text.tokens import END, UNKNOWN

FOLD = Normaliser(fold=True, lowercase=True)
BARE = Normaliser(fold=True, lowercase=True, expand_contractions=True, strip_punctuation=True)
TEXTS = ["أنا أعلم أين تسكن؟", "मुझे किताबें ज़्यादा पसंद हैं, क्षमा करें।", 'He said "I don\'t know" (3.5).']
TRICKY = "ا لأَّـﻻﷺ؟कि्षा़।'.,\"(!1١ \t\n\u200f\u200d\u00a0▁😀İßﬁ\ufe70\ud800a"
ANY_TEXT = st.text(st.characters() | st.sampled_from(TRICKY) | st.sampled_from(TRICKY), max_size=30)


def learn(kind, normaliser=FOLD):
    return TOKENIZERS[kind].learn(TEXTS, normaliser, 400)


LEARNT = [learn(kind, rules) for kind in TOKENIZERS for rules in (Normaliser(), FOLD, BARE)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("أَنَا أَعْلَمُ", "انا اعلم"),
        ("أنـــا أعلم", "انا اعلم"),
        ("ﺃﻧﺎ ﺃﻋﻠﻢ", "انا اعلم"),
        ("ﺃﻧ\ufe76ﺎ", "انا"),
        ("إلى آخر ٱلله", "الي اخر الله"),
        ("١٥ ۱۵ 15", "15 15 15"),
        ("I KNOW", "i know"),
        ("don’t", "don't"),
        ("\ufeffأنا\u200f\u00a0أع\u200bلم\r\n", "انا اعلم"),
        ("किताबें ज़्यादा क्षमा", "किताबें ज़्यादा क्षमा"),
    ],
)
def test_folding(typed, expected):
    assert FOLD(typed) == expected


def test_the_plain_normaliser_keeps_what_is_drawn():
    assert Normaliser()(" أَنَا  Know\u200b क्\u200dष ") == "أَنَا Know क्\u200dष"


def test_chat_cleaning():
    typed = "I'm sure, he WON’T say: 'it's Tom's'... You'd know!"
    assert BARE(typed) == "i am sure he will not say it is tom's you would know"


@pytest.mark.parametrize("kind", TOKENIZERS)
@pytest.mark.parametrize("text", TEXTS)
def test_decoding_undoes_encoding(kind, text):
    tokenizer = learn(kind, Normaliser())
    assert tokenizer.decode(tokenizer.ids(text)).text == text


@pytest.mark.parametrize("kind", TOKENIZERS)
def test_labels_show_what_was_typed(kind):
    axis = Axis.of(learn(kind).encode("  أَنَا ﺃﻋﻠﻢ (Xyzzy) أيـــن؟ 😀"), "words")
    assert axis.labels == ["أَنَا", "ﺃﻋﻠﻢ", "(", "Xyzzy", ")", "أيـــن", "؟", "😀"]


def test_a_word_model_marks_unknown_words():
    side = learn("words").encode("أنا زززقق 你好")
    assert side.ids[1:] == [UNKNOWN, UNKNOWN, END]
    assert Axis.of(side, "words").unknown == [False, True, True]


def test_hindi_characters_are_labelled_in_whole_letters():
    axis = Axis.of(learn("characters").encode("किताबें ज़्यादा क्षमा"), "pieces")
    assert axis.labels == ["कि", "ता", "बें", " ", "ज़्या", "दा", " ", "क्ष", "मा"]


@given(ANY_TEXT, st.sampled_from(LEARNT), st.sampled_from(["words", "pieces", "spaced"]))
def test_any_text_keeps_its_spans_and_tokens(text, tokenizer, unit):
    side = tokenizer.encode(text)
    assert side.ids == tokenizer.ids(text)
    assert all(0 <= token.start <= token.end <= len(text) for token in side.tokens)
    for shown in (side, tokenizer.decode(side.ids)):
        axis = Axis.of(shown, unit, end=True)
        edges = [edge for span in axis.spans for edge in span]
        assert edges == sorted(edges)
        if len(axis.spans) > 1:
            assert [i for tokens in axis.tokens for i in tokens] == list(range(len(side.ids)))
        assert sorted(visual_order(shown.text, axis.spans)) == list(range(len(axis.spans)))
        labels = joined_labels(shown.text, axis.spans)
        assert [len(label) for label in labels] == [end - start for start, end in axis.spans]


@given(ANY_TEXT)
def test_splitting_drops_nothing(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


def spaced(text):
    return [match.span() for match in regex.finditer(r"\S+", text)]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("اشتريت iPhone 15 Pro أمس", [4, 1, 2, 3, 0]),
        ("أنا أعلم أين تسكن ؟", [4, 3, 2, 1, 0]),
        ("iPhone هاتف جميل", [2, 1, 0]),
        ("He said أنا أعلم today", [0, 1, 3, 2, 4]),
        ("لا " * 300, list(range(299, -1, -1))),
    ],
)
def test_visual_order(text, order):
    assert visual_order(text, spaced(text)) == order


def test_direction():
    texts = ["15 سنة", "اشتريت iPhone 15 Pro Max", "मुझे", "15", ""]
    assert [direction(text) for text in texts] == ["rtl", "rtl", "ltr", "ltr", "ltr"]


def test_arabic_pieces_keep_their_joins_and_whole_words_stay_as_typed():
    first, second, whole = joined_labels("يكتب أنا", [(0, 2), (2, 4), (5, 8)])
    forms = [unicodedata.name(letter).split()[-2] for letter in first + second]
    assert forms == ["INITIAL", "MEDIAL", "MEDIAL", "FINAL"]
    assert whole == "أنا"
