"""Interprets a column's name, such as "src_text", "ar-SA", "My translation" or "الجملة"."""

import unicodedata
from functools import cache
from typing import NamedTuple

import regex

_ROLES = {
    "source": """source src input prompt instruction question query context original from front
        المصدر الأصل الأصلي السؤال स्रोत मूल प्रश्न सवाल""",
    "target": """target tgt trg output reply response answer completion translation translations
        translated to back meaning definition reference
        الهدف الترجمة المترجم الجواب الإجابة الرد المعنى लक्ष्य अनुवाद उत्तर जवाब अर्थ""",
    "note": """id ids index no number note notes comment comments remark remarks tag tags score
        attribution license licence url ملاحظة ملاحظات تعليق الرقم टिप्पणी क्रमांक""",
    "text": """text sentence sentences phrase word words term segment column col lang language
        الجملة الجمل النص الكلمة العبارة اللغة वाक्य पाठ शब्द भाषा""",
}
_FILLERS = {"my", "your", "our", "the", "in", "human", "correct", "modern", "standard"}
# Many language codes are also words, such as "no" and "so". Only these always count as codes.
_COMMON_CODES = {
    **{code: code for code in "ar en hi fr de es ur fa zh ru tr it pt ja".split()},  # noqa: SIM905
    **{"ara": "ar", "eng": "en", "hin": "hi", "fra": "fr", "deu": "de", "spa": "es"},
}
_OTHER_SPELLINGS = {"हिंदी": "hi", "इंग्लिश": "en", "إنكليزي": "en", "farsi": "fa", "darija": "ary"}
_TAG = regex.compile(r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|[a-z]{4}|\d{3})){1,2}")


class Meaning(NamedTuple):
    """What a column's name says. `detail` is a region or a number, such as the "us" of "en-US"."""

    role: str
    language: str = ""
    detail: str = ""


def meaning(label: str, any_code: bool = False) -> Meaning | None:
    """Interpret `label`. Return None if any of its words is neither a role nor a language."""
    label = label.lower().strip(" :*#")
    if not label or len(label) > 60 or regex.search(r"[.!?؟।]$", label.removesuffix("no.")):
        return None
    roles, names, codes = _vocabulary()
    if tag := _TAG.fullmatch(label):
        code = _COMMON_CODES.get(tag[1], tag[1])
        if code in codes and _plain(label[tag.end(1) + 1 :]) not in roles:
            return Meaning("text", code, label[tag.end(1) + 1 :])
    if any_code and label in codes:
        return Meaning("text", label)
    words = [_plain(w) for w in regex.findall(r"[\p{L}\p{M}]+", label) if w not in _FILLERS]
    others = " ".join(word for word in words if word not in roles)
    if not words or (others and others not in names):
        return None
    found = {roles[word] for word in words if word in roles}
    role = next((r for r in ("note", "source", "target") if r in found), "text")
    return Meaning(role, names.get(others, ""), "".join(regex.findall(r"\d", label)))


def _plain(word: str) -> str:
    """Normalise a word: "الإنجليزية" matches "انجليزي", and accents or a nukta are ignored."""
    bare = regex.sub(r"[\u0300-\u036f\u064b-\u0655\u093c]", "", unicodedata.normalize("NFKD", word))
    return regex.sub(r"^(?:بال|ال)(?=..)|[ةه]$", "", bare.lower())


@cache
def _vocabulary() -> tuple[dict[str, str], dict[str, str], set[str]]:
    """Return the role of each word, the code for each language's name, and the set of all codes."""
    from babel import Locale

    roles = {_plain(word): role for role, words in _ROLES.items() for word in words.split()}
    names = {
        " ".join(map(_plain, name.split())): code
        for spoken in ("fr", "hi", "ar", "en")
        for code, name in Locale(spoken).languages.items()
    }
    names |= {_plain(name): code for name, code in (_COMMON_CODES | _OTHER_SPELLINGS).items()}
    return roles, names, set(Locale("en").languages)
