"""Items that are copied from the source to the output, or "carried", instead of translated.

A small model cannot reproduce "WhatsApp" or "₹3,499". So it reads a placeholder token, called a
stand-in, and learns where that goes in its output. The original text is then put back there. A
stand-in is a control character, because normalisation removes any that were typed, and because
every subword vocabulary has it as a byte.
"""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import cycle
from typing import Literal, NamedTuple

import regex

from nmt.text.items import DIGITS, LATIN_NAME, Item, as_copied, find_items, with_western_digits

# What is carried: "numbers" are digits without sign or currency, and "items" are everything that
# `find_items` finds.
Carry = Literal["nothing", "numbers", "numbers-and-latin", "items", "items-and-latin"]

# Each kind of item uses its stand-ins in turn, so that a model can reorder the items. None of them
# is a character that Python treats as white space.
_NUMBER_MARKS = "\x01\x02\x03\x0e\x0f\x10\x11\x12\x13\x14"
_NAME_MARKS = "\x04\x05\x06\x15\x16\x17\x18\x19\x1a\x1b"
KINDS = _NUMBER_MARKS, _NAME_MARKS
MARKS = "".join(KINDS)

_NUMBER = rf"(?<number>{DIGITS}(?:[-.,:/٫٬]{DIGITS})*)"
_PATTERNS = {
    "numbers": regex.compile(_NUMBER),
    "numbers-and-latin": regex.compile(rf"(?<name>{LATIN_NAME})|{_NUMBER}"),
}
_WORDY = regex.compile(r"[\p{L}\p{N}]")


class Carried(NamedTuple):
    """A carried item. The output gets `text` wherever the model writes the stand-in `mark`.

    `start` and `end` are its span in its own side's text. An item with no mark is never shown to
    the model, and is put at the same end of the output as it had in the source.
    """

    mark: str
    text: str
    start: int
    end: int
    kind: str = "number"


def in_source(text: str, carry: Carry, scripts: Collection[str] = ()) -> tuple[Carried, ...]:
    """Find the items to carry in a source. `scripts` are those that the model can read."""
    if carry == "nothing":
        return ()
    latin = carry.endswith("latin")
    if carry in _PATTERNS:
        items = [Item(str(m.lastgroup), *m.span()) for m in _PATTERNS[carry].finditer(text)]
    else:
        items = list(find_items(text, scripts, latin))
    numbers = cycle(_NUMBER_MARKS)
    # A model that does not carry Latin words has learnt only the stand-ins for numbers.
    names = cycle(_NAME_MARKS) if latin else numbers

    def mark(item: Item) -> str:
        if item.kind == "marker" or (item.kind == "symbol" and _at_an_edge(text, item, items[0])):
            return ""
        return next(numbers if item.kind == "number" else names)

    return tuple(
        Carried(mark(item), as_copied(text[item.start : item.end]), item.start, item.end, item.kind)
        for item in items
    )


def _at_an_edge(text: str, item: Item, first: Item) -> bool:
    if unicodedata.category(text[item.start]) == "Sc":
        return False  # a currency's sign stands for a word
    opening = first.end if first.kind == "marker" else 0
    return not (_WORDY.search(text, opening, item.start) and _WORDY.search(text, item.end))


def in_target(text: str, wanted: Sequence[Carried]) -> tuple[Carried, ...]:
    """Return the source's items that occur in its translation, in the translation's order."""
    if not wanted:
        return ()
    found, free = [], regex.sub(r"\s", " ", with_western_digits(text))
    for item in sorted(wanted, key=lambda item: -len(item.text)):
        if span := next(iter(places(item, free)), None):
            start, end = span
            found.append(item._replace(start=start, end=end))
            free = free[:start] + " " * (end - start) + free[end:]
    return tuple(sorted(found, key=lambda item: item.start))


_MORE_BEFORE = regex.compile(r"(?<=\d[-.,:/]?)")
_MORE_AFTER = regex.compile(r"[-.,:/]?\d")
_LATIN_BEFORE = regex.compile(r"(?<=[\p{Latin}\d])")
_LATIN_AFTER = regex.compile(r"[\p{Latin}\d]")


def places(item: Carried, text: str) -> Iterable[tuple[int, int]]:
    """Yield each span where `text` has the item, in any case, outside a longer number or name."""
    wanted = item.text.lower()
    lower = text.lower() if len(text.lower()) == len(text) else text
    before, after = (
        (_MORE_BEFORE, _MORE_AFTER) if item.kind == "number" else (_LATIN_BEFORE, _LATIN_AFTER)
    )
    start = -1
    while (start := lower.find(wanted, start + 1)) >= 0:
        end = start + len(wanted)
        joined = before.match(text, start) or after.match(text, end)
        if not joined or item.kind in ("symbol", "foreign"):
            yield start, end


def kept_away(text: str, carried: Sequence[Carried]) -> tuple[str, str]:
    """Return the items that the model never sees, as texts to put before and after its output."""
    before: list[str] = []
    after: list[str] = []
    opening = 0
    for item in carried:
        if not item.mark:
            opens = not _WORDY.search(text, opening, item.start)
            (before if opens else after).append(item.text)
            opening = item.end if opens else opening
    return " ".join(before), " ".join(after)


# Arabic is left out, because it attaches "and" and some prepositions directly to a number.
_WORD_END = regex.compile(r"(?<=[\p{Latin}\p{Devanagari}\p{N}]|\d[.,])")


def would_merge(written: str, item: Carried, source: str) -> bool:
    """Return whether an item that stood apart in `source` would run into the `written` text."""
    return bool(_WORD_END.match(written, len(written))) and not _WORD_END.match(source, item.start)


def would_extend(item: Carried, piece: str) -> bool:
    """Return whether `piece` would read as part of the item.

    A number may take a suffix, as in 5th.
    """
    return piece[0].isdigit() or (item.kind != "number" and piece[0].isalpha())


def with_stand_ins(
    normalised: str, spans: list[tuple[int, int]], carried: Sequence[Carried]
) -> tuple[str, list[tuple[int, int]]]:
    """Replace each item in a normalised text with its stand-in.

    Return the new text and the span of each of its characters.
    """
    owners = {place: item for item in carried for place in range(item.start, item.end)}
    letters: list[str] = []
    kept: list[tuple[int, int]] = []
    for letter, span in zip(normalised, spans, strict=True):
        if item := owners.get(span[0]) or owners.get(span[1] - 1):
            letter, span = item.mark, (item.start, item.end)
        again = item and kept[-1:] == [span]
        # Removing an item that has no stand-in can leave a space too many.
        stray_space = letter == " " and letters[-1:] in ([], [" "])
        if letter and not (again or stray_space):
            letters.append(letter)
            kept.append(span)
    joined = "".join(letters).rstrip(" ")
    return joined, kept[: len(joined)]
