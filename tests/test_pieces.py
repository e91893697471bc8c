"""Other tools' tokens, spelled back into text."""

import pytest

from nmt.results.view import Axis
from nmt.text.pieces import tokenized
from nmt.text.tokens import Role


@pytest.mark.parametrize(
    "pieces",
    [
        "▁un happy ▁cat",
        "un happy Ġcat",
        "un ##happy cat",
        "un@@ happy cat",
        "un￭ happy cat",
        "un ￭happy cat",
        "un happy</w> cat</w>",
    ],
)
def test_each_spelling_gives_the_same_words(pieces):
    axis = Axis.of(tokenized(pieces.split()), "words")
    assert (axis.text, axis.tokens) == ("unhappy cat", [[0, 1], [2]])


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ("a café in Köln", "a café in Köln"),
        ("Ù ĨØ¹ Ùħ", "نعم"),
        ("▁ <0xD9> <0x86> عم ▁لا", "نعم لا"),
        ("<s> Hi Ġthere </s> </s> Yes <mask> </s>", "Hi there Yes <mask>"),
        ("[CLS] a [SEP] b ##c [SEP]", "a bc"),
        ("</s>", ""),
    ],
)
def test_the_text_is_spelled_without_markers(pieces, text):
    assert tokenized(pieces.split()).text == text


@pytest.mark.parametrize(
    ("pieces", "roles"),
    [
        ("[CLS] a [UNK] [MASK] [SEP]", "start text unknown text end"),
        ("<|endoftext|> a <|endoftext|>", "start text end"),
        ("</s> arb_Arab ▁a </s>", "start start text end"),
        ("▁a </s> en_XX", "text end end"),
        (">>ara<< __en__ ▁a", "start start text"),
        ("<|im_start|> a <|im_end|>", "template text template"),
        ("<b> [1] snake_case", "text text text"),
    ],
)
def test_markers_get_their_roles(pieces, roles):
    assert tokenized(pieces.split()).roles == tuple(map(Role, roles.split()))


def test_pieces_find_their_places_in_the_text_as_typed():
    side = tokenized(["[CLS]", "cafe", "##s", ",", "too", "[SEP]"], "Cafés, too")
    assert Axis.of(side, "words").labels == ["Cafés", ",", "too"]
