"""Hindi in Latin letters, for a room that cannot read Devanagari."""

import unicodedata

import regex

_DEVANAGARI = regex.compile(r"\p{Script=Devanagari}")
_CONSONANT, _VOWEL = r"(?:[क-ह]़?+)", r"(?:[ऄ-औा-ौ][ँं]?|[ँं])"
_SYLLABLE_END = rf"(?:{_VOWEL}|{_CONSONANT})"
_SILENT_AT_END = regex.compile(rf"(?<=\w{_CONSONANT})(?!\w)")
# From the right, between a vowel and a consonant that has one: लड़का is laṛkā.
_SILENT_INSIDE = regex.compile(rf"(?<={_SYLLABLE_END}{_CONSONANT})(?={_CONSONANT}(?![़्]))")
# ISO 15919's marks that Hindi does not need, or that would need combining characters.
_PLAINER = {"ē": "e", "ō": "o", "m̐": "ṁ", "r̥": "ri", "k͟h": "kh", "।": "."}


def romanise(text: str, whole_word: bool = True) -> str:
    """ISO 15919 without the inherent vowels that Hindi drops; empty for any other script."""
    if not _DEVANAGARI.search(text):
        return ""
    from indic_transliteration import sanscript  # takes 0.2 s, and few pages need it

    text = unicodedata.normalize("NFC", text)
    if whole_word:
        text = _SILENT_AT_END.sub("्", text)
        for place in range(len(text) - 1, 0, -1):
            if _SILENT_INSIDE.match(text, place):
                text = f"{text[:place]}्{text[place:]}"
    roman = str(sanscript.transliterate(text, sanscript.DEVANAGARI, sanscript.ISO))
    return regex.sub("|".join(_PLAINER), lambda match: _PLAINER[match[0]], roman)
