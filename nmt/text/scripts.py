"""Direction, visual order and joined labels for right-to-left and Indic text."""

from collections.abc import Iterable, Sequence
from itertools import islice

import bidi
import regex
from arabic_reshaper import ArabicReshaper

from nmt.errors import NazarError
from nmt.text.normalise import Span

_RIGHT_TO_LEFT = regex.compile(r"[[\p{Bidi_Class=R}\p{Bidi_Class=AL}]&&\p{L}]", regex.V1)
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SCRIPTS = {
    "ar": regex.compile(r"\p{Script=Arabic}"),
    "hi": regex.compile(r"\p{Script=Devanagari}"),
    "en": regex.compile(r"\p{Script=Latin}"),
}
# With these settings, the reshaper keeps the number of characters the same.
_RESHAPER = ArabicReshaper(
    {"delete_harakat": False, "support_ligatures": False, "support_zwj": False}
)
# Variation selectors take the direction of the character before them, so they can tag a position
# without changing the layout. There are 240. A tag is a two-digit number in base 120, with one
# digit from each half of them.
_TAG, _BASE = 0xE0100, 120
_TAGS = regex.compile(r"[\U000e0100-\U000e01ef]{2}")
_NOT_TAGGABLE = regex.compile(r"[\U000e0100-\U000e01ef\p{Bidi_Class=B}\p{Cs}]")


def direction(text: str) -> str:
    """Return "rtl" if the first word or most words run right to left, and otherwise "ltr"."""
    words = [bool(_RIGHT_TO_LEFT.match(word)) for word in _LETTERS.findall(text)]
    return "rtl" if words and (words[0] or 2 * sum(words) > len(words)) else "ltr"


def word_counts(text: str) -> dict[str, int]:
    """Count the words in the scripts of Arabic ("ar"), Hindi ("hi") and English ("en")."""
    words = _LETTERS.findall(text)
    return {code: sum(bool(script.search(w)) for w in words) for code, script in _SCRIPTS.items()}


def check_sides(pairs: Iterable[Sequence[str]], languages: tuple[str, str]) -> None:
    """Raise an error if the pairs' scripts fit a model's `languages` only when they are swapped."""
    sample, (reads, writes) = list(islice(pairs, 200)), languages

    def mostly(side: int, language: str) -> bool:
        return 2 * sum(bool(word_counts(pair[side]).get(language)) for pair in sample) > len(sample)

    if mostly(0, writes) and mostly(1, reads) and not mostly(0, reads):
        raise NazarError(
            "The language that this model reads is on the second side of these pairs. Swap the two "
            "sides.",
            "--swap",
        )


def visual_order(text: str, spans: Sequence[Span], base: str | None = None) -> list[int]:
    """Return the indices of `spans` from left to right, as a browser would lay out `text`.

    An empty span stands for a marker, which goes before or after the text in its `base` direction.
    """
    characters = list(_NOT_TAGGABLE.sub(" ", text))
    markers = [index for index, (start, end) in enumerate(spans) if start == end]
    before = [index for index in markers if spans[index][0] < len(text)]
    after = markers[len(before) :]
    for index, (start, end) in enumerate(spans):
        if start < end:
            high, low = divmod(index, _BASE)
            characters[start] += chr(_TAG + high) + chr(_TAG + _BASE + low)
    backwards = (base or direction(text)) == "rtl"
    shown = bidi.get_display("".join(characters), base_dir="R" if backwards else "L")
    pairs = (sorted(ord(tag) - _TAG for tag in pair) for pair in _TAGS.findall(shown))
    order = [high * _BASE + low - _BASE for high, low in pairs]
    return after + order + before if backwards else before + order + after


def joined_labels(text: str, spans: Sequence[Span]) -> list[str]:
    """Return the label to draw for each span, in logical order.

    The browser shapes a whole word by itself. A part of an Arabic word would lose its joined letter
    forms, so it is cut from text that has already been shaped.
    """
    shaped = _RESHAPER.reshape(text) if _SCRIPTS["ar"].search(text) else text

    def inside_word(position: int) -> bool:
        return position > 0 and bool(regex.fullmatch(r"\w\w", text[position - 1 : position + 1]))

    return [
        (shaped if inside_word(start) or inside_word(end) else text)[start:end]
        for start, end in spans
    ]
