"""Finds the parts of a text that a translation must copy, such as amounts, addresses and emoji."""

import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from nmt.text.alphabets import foreign_letters

DIGITS = r"\d[\d\p{Cf}]*"
_LATIN_WORD = r"\d*\p{Latin}[\p{Latin}\d\p{Cf}\u0300-\u036f]*"
# A number after a space is a separate item. It may belong to the name, as in "iPhone 15", but it
# may not, as in "sold Apple 200 phones".
LATIN_NAME = (
    rf"{_LATIN_WORD}(?:\s+{_LATIN_WORD}|[-.'’&@_/:+?=#%~]+(?:{_LATIN_WORD}|[0-9]+))*(?:\+\+|#)?"
)

# Endings that are also words count only before a path, since people write "home.in the night".
_ENDINGS = """
    com org net edu gov info io ai co dev app biz xyz ae au br ca ch cn de eg es eu fr jo jp kw lb
    ly ma nl pk qa ru sa tr tv uk
    csv doc docx exe gif gz html jpeg jpg js json md mov mp3 mp4 pdf png ppt pptx py svg txt wav
    xls xlsx xml zip
"""
_ENDING = "|".join([*_ENDINGS.split(), *_ENDINGS.upper().split()])
# Sentence punctuation after an address is not part of it, but a pair of brackets inside it is.
_PATH = r"""(?:[^\s<>()"“”«»،؛؟।]|\([^\s()]*\))*(?<![.,;:!?'’\]])"""
_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9_-]*+\.)+"
_AFTER_HOST = rf"(?![A-Za-z0-9])(?::\d+)?(?:[/?\#](?=\w){_PATH}|/)?"
_ADDRESS = rf"""(?:
        (?<![A-Za-z0-9])(?i:[a-z]{{2,8}})://(?=\w){_PATH}
      | (?<![A-Za-z0-9])(?i:www)\.{_HOST}[A-Za-z]{{2,}}{_AFTER_HOST}
      | (?<![A-Za-z0-9@_]|[A-Za-z0-9][.-])(?:
            [\p{{Latin}}0-9][\p{{Latin}}0-9._%+'-]*+@[\p{{Latin}}0-9-]+(?:\.[\p{{Latin}}0-9-]+)+
          | {_HOST}(?:{_ENDING}|[a-z]{{2,6}}(?=/\w)|in(?!\h\w)|(?<=\.(?:co|ac|gov|nic)\.)in)
            {_AFTER_HOST}
          | @\d*[A-Za-z_][A-Za-z0-9_]*(?:\.[a-z0-9_]+)* | \#[^\W\d]\w*
        )
    )"""
# Letters and digits together, such as A380, v1.2, 6E2341, 15-Mar-1990, H₂O and m², but not 5th.
_CODE = r"""(?<![\p{Latin}\d])(?:
        (?!(?i:rs)\d|\p{Lu}{3}\d+(?![A-Za-z]))[A-Za-z]++[\d\p{No}] | \d++[A-Za-z]++\d
      | \d\d?-[A-Za-z]{3}-\d | \p{Lu}{2}-\d\d-
    )[A-Za-z\d\p{No}]*+(?:[-.][A-Z]*\d[A-Za-z\d]*+|-[A-Z]++(?=-\d))*"""

# An Arabic "and" or preposition is written on to the word after it.
_WORD_START = r"(?<=^|[\s(\[\"“«‘,،;—=:~≈\p{Cf}]|(?:^|\s)'|\b[وبل]ـ?)"
_HYPHEN = r"\-‐‑"
_PHONE = rf"""(?:
        (?:(?:{_WORD_START}|(?<=\p{{Arabic}}))\+|\b00)\d{{1,3}}+
        (?:[\h{_HYPHEN}]?(?:\(\d{{1,4}}\)[\h{_HYPHEN}]?)?\d++){{1,6}}
      | (?:1\h)?\(\+?\d{{2,5}}\)\h?\d{{3,}}+(?:[\h{_HYPHEN}]\d{{2,}}+){{1,3}}
      | (?=[0٠۰०]\d|(?:\d[\h{_HYPHEN}]?){{9}})\d++(?:[\h{_HYPHEN}]\d{{2,}}+)+
    )(?![.,:/٫٬]\d|\h?[%٪\p{{Sc}}])"""
_CURRENCY_CODES = "AED|AUD|CAD|CHF|CNY|EGP|EUR|GBP|INR|JPY|KWD|PKR|QAR|SAR|USD"
_CURRENCY_BEFORE = rf"(?:(?:\b[A-Z]{{1,3}})?\p{{Sc}}|\b(?:(?i:rs)\.?|{_CURRENCY_CODES}))\h?"
_MAGNITUDE = r"(?:[kKmMB]|bn|mn|cr)\b"
# In right-to-left text, people often type a sign after its number so that it shows on the left.
_UNIT_AFTER = rf"""(?:
        \h?(?:[%٪‰]|\p{{Sc}}(?!\h?\d)|°(?:\h?[CF]\b)?|[℃℉]|(?:{_CURRENCY_CODES})\b
             |[µμ][a-zA-Z]\b|(?:mm|cm|k?m|ft)[²³]|(?:ر\.[سقع]|د\.[إكأب]|ج\.م|ل\.[لس])\b)
      | /- | (?<='\d\d?)" | \+(?!\h?\d) | -(?=\h+\p{{Arabic}}|\h*$)
    )"""
_NUMBER = rf"""(?:
        (?:\d{{1,3}}(?:\h\d{{3}}(?!\d))+ | {DIGITS} | (?:{_WORD_START}|(?<=\p{{Sc}}))\.{DIGITS})
        (?:[{_HYPHEN}–.,:/٫٬،']{DIGITS})* \p{{No}}*
      | \p{{No}}+
    )"""
_SIGN = r"[-+−–±]\p{Cf}*"
_AMOUNT = rf"""
    (?:{_WORD_START}{_SIGN})?
    (?: {_CURRENCY_BEFORE}(?:{_SIGN})? {_NUMBER} (?:{_MAGNITUDE})?
      | (?:{_WORD_START}[%٪])? {_NUMBER} )
    {_UNIT_AFTER}?
"""
# A model that placed each number of a long list by itself would shuffle them.
_SERIES = rf"{_AMOUNT}(?:[,،]\h{_AMOUNT}){{2,}}(?![\p{{Latin}}\d])"
_SUM = rf"{_AMOUNT}(?:\h?[+×÷*=^<>≤≥]\h?{_AMOUNT})*"
_SYMBOL = r"""(?:
        (?=[\p{Extended_Pictographic}\p{Regional_Indicator}\p{So}\p{Sc}]|[0-9\#*]\ufe0f?\u20e3
          |(?!\p{ASCII})\p{Sm})\X
      | (?<!\S)(?:[:;]-?[()DP]|<3)\)*(?!\w|[.,]\d)
    )"""
# Before matching, every letter of a script that the model cannot read is replaced with this one.
_FOREIGN = "\u3042"
_FOREIGN_WORD = rf"{_FOREIGN}[{_FOREIGN}\p{{M}}\p{{Cf}}]*"
LIST_MARKER = (
    r"(?:[•▪◦]|[-–*](?=\h+\D)|(?:\(?\d{1,2}[.)]|\d{1,2}\h?-)(?=\h*[^\s\d-])"
    r"|(?:\(?(?:[a-hA-H]|[ivx]{1,4}|[أابجده])\)|(?:[a-h]|[ivx]{1,4}|[بج])\.|[أابجده]\h?-)(?=\h))"
)


class Item(NamedTuple):
    """A span to copy.

    `kind` is "marker" (of a list), "address", "symbol", "code", "number", "foreign" or "name".
    """

    kind: str
    start: int
    end: int


def find_items(text: str, scripts: Collection[str] = (), latin: bool = False) -> Iterator[Item]:
    """Yield the items in `text`.

    If the `scripts` that a model reads are given, a run of any other script is an item. With
    `latin`, so is a run of Latin words.
    """
    if scripts and (letters := foreign_letters(text, scripts)):
        kept = {letter for letter in letters if latin and regex.match(r"\p{Latin}", letter)}
        text = text.translate(dict.fromkeys(map(ord, letters - kept), _FOREIGN))
    if _may_have_item(latin).search(text):
        for match in _pattern(latin).finditer(text):
            yield Item(str(match.lastgroup), *match.span())


def as_copied(item: str) -> str:
    """Return an item as it is written in a translation.

    It gets the digits 0 to 9, and loses all invisible characters except those that join emoji or
    letters.
    """
    return " ".join(_INVISIBLE.sub("", with_western_digits(item)).split())


_INVISIBLE = regex.compile(r"[\p{Cf}--[\u200c\u200d\U000e0020-\U000e007f]]", regex.V1)
_OTHER_DIGIT = regex.compile(r"[\d--[0-9]]|(?<=\d)،(?= ?\d)|[٫٬٪]", regex.V1)
_SEPARATORS = {"٫": ".", "٬": ",", "،": ",", "٪": "%"}


@lru_cache(maxsize=64)
def with_western_digits(text: str) -> str:
    """Return `text` with Western digits and separators. Its length does not change."""
    return _OTHER_DIGIT.sub(lambda m: _SEPARATORS.get(m[0]) or str(unicodedata.decimal(m[0])), text)


@cache
def _may_have_item(latin: bool) -> regex.Pattern[str]:
    """Return a quick pattern that most sentences fail, so that they can skip the slow one."""
    signs = rf"[\p{{N}}\p{{S}}@#‼⁉{_FOREIGN}]|[.:;][\w/()-]|^\s*{LIST_MARKER}"
    return regex.compile(signs + r"|\p{Latin}" if latin else signs)


@cache
def _pattern(latin: bool) -> regex.Pattern[str]:
    """Return the pattern for all items. If two kinds match at one place, the first listed wins."""
    # A number followed by letters, such as 5G, is a name.
    unless_name = r"(?![\d.]*\d\p{Latin})" if latin else ""
    # A name stops before an address or an amount, so that those stay whole.
    next_word = rf"\s+(?!{_ADDRESS}|{_CURRENCY_BEFORE}\d)"
    name = LATIN_NAME.replace("#", r"\#").replace(r"\s+", next_word)
    kinds = {
        "marker": rf"^\s*\K(?!{_ADDRESS}|{_CODE}|\d+-\w){LIST_MARKER}(?=\h*\S)",
        "address": _ADDRESS,
        "symbol": rf"(?!{_AMOUNT}(?!\ufe0f?\u20e3)){_SYMBOL}(?:\h*(?!\p{{Sc}}){_SYMBOL})*",
        "code": _CODE,
        "number": rf"{unless_name}(?:{_PHONE}|{_SERIES}|{_SUM})",
        "foreign": rf"{_FOREIGN_WORD}(?:[\s'’，、・-]+{_FOREIGN_WORD})*[。！？]?",
        # The second is a code, such as A380.
        "name": rf"(?:\d+\.(?=\d))*{name}",
    }
    del kinds["code" if latin else "name"]  # a code is one kind of Latin name
    either = "|".join(f"(?<{kind}>{pattern})" for kind, pattern in kinds.items())
    return regex.compile(either, regex.VERBOSE)
