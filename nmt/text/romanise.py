"""Writes Hindi in Latin letters, for an audience that cannot read Devanagari."""

import unicodedata

import regex

_DEVANAGARI = regex.compile(r"\p{Script=Devanagari}")
_CONSONANT, _VOWEL = r"(?:[क-ह]़?+)", r"(?:[ऄ-औा-ौ][ँं]?|[ँं])"
_SYLLABLE_END = rf"(?:{_VOWEL}|{_CONSONANT})"
_SILENT_AT_END = regex.compile(rf"(?<=\w{_CONSONANT})(?!\w)")
# Working from the right, the inherent vowel is silent between a syllable and a consonant that has a
# vowel. So लड़का is laṛkā.
_SILENT_INSIDE = regex.compile(rf"(?<={_SYLLABLE_END}{_CONSONANT})(?={_CONSONANT}(?![़्]))")
# These replace the marks of ISO 15919 that Hindi does not need, or that need combining characters.
_PLAINER = {"ē": "e", "ō": "o", "m̐": "ṁ", "r̥": "ri", "k͟h": "kh", "।": "."}


def romanise(text: str, whole_word: bool = True) -> str:
    """Return ISO 15919 without the vowels that Hindi leaves silent, or "" for any other script."""
    if not _DEVANAGARI.search(text):
        return ""
    from indic_transliteration import sanscript  # This import takes 0.2 s, and few pages need it.

    text = unicodedata.normalize("NFC", text)
    if whole_word:
        text = _SILENT_AT_END.sub("्", text)
        for place in range(len(text) - 1, 0, -1):
            if _SILENT_INSIDE.match(text, place):
                text = f"{text[:place]}्{text[place:]}"
    roman = str(sanscript.transliterate(text, sanscript.DEVANAGARI, sanscript.ISO))
    return regex.sub("|".join(_PLAINER), lambda match: _PLAINER[match[0]], roman)
