"""Text normalisation, which is the same in training and in translation."""

import unicodedata
from functools import lru_cache

import msgspec
import regex

from nmt.text.carried import Carry

Span = tuple[int, int]

CLUSTER = regex.compile(r"\X")
SPACED = regex.compile(r"\S+")

# The two joiners change how Devanagari and Arabic are drawn, so only folding removes them.
_INVISIBLE = regex.compile(r"[[\p{Cf}\p{Cc}\p{Cs}]--[\u200c\u200d]]", regex.V1)
# These are harakat, Quranic signs, tatweel, joiners and variation selectors. NFKC puts a space
# before the presentation form of a haraka. That space is removed too, or it would split the word.
_DECORATION = regex.compile(
    r" ?[\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4]"
    r"|[\u0640\u200c\u200d\ufe00-\ufe0f]"
)
_FOLDS = str.maketrans("آأإٱىیک’‘“”٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "ااااييك''\"\"" + "0123456789" * 2)
_DAGGER_ALEF = "\u0670"
# Modern spelling leaves out the long vowel in these words, as it does after a final ى.
_WITHOUT_ALEF = regex.compile(
    r"\W*[وفا]?[بكل]?(?:ه(?:ذ[اهي]|ذ[اي]ن|ؤلاء|كذا)|ذل(?:ك|كم|كما|كن)|لكن\w{0,3}|اولئك"
    r"|(?:ال|ل)?(?:ا?له(?:م|ي|ية|نا|ك|كم|ه|هم|ا)?|رحمن)|طه)\W*"
)
# This follows a capitalised word. Like the stand-ins, it is a control character.
CAPITAL_MARK = "\x07"
_CAPITALISED = regex.compile(r"\W*(?!I['’])\p{Lu}\p{L}")
_LETTERS = regex.compile(r"\p{L}+")
_PUNCTUATION = regex.compile(r"[[\p{P}\p{S}]--[']]|(?<![\p{L}\p{N}])'|'(?!\p{L})", regex.V1)
_CONTRACTIONS = [
    (regex.compile(pattern, regex.IGNORECASE), expansion)
    for pattern, expansion in {
        r"\b(w)on't\b": r"\1ill not",
        r"\b(c)an't\b": r"\1an not",
        r"\b(s)han't\b": r"\1hall not",
        r"\b(a)in't\b": r"\1m not",
        r"\b(let)'s\b": r"\1 us",
        r"\b(he|she|it|that|there|here|what|where|who|how)'s\b": r"\1 is",
        r"\Bn't\b": " not",
        r"\b'm\b": " am",
        r"\b're\b": " are",
        r"\b've\b": " have",
        r"\b'll\b": " will",
        r"\b'd\b": " would",
    }.items()
]


class Normaliser(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How one side's text is cleaned. A model's folder stores one for each side.

    Every normaliser gives NFC, with single spaces and no invisible characters. `fold` also merges
    what people type in several ways: compatibility and presentation forms, the alefs and yehs,
    harakat, tatweel, Arabic and Persian digits, and curly quotes. Devanagari keeps all its signs.
    `carry` says which items a source's tokenizer replaces with stand-ins.

    With `spell_dagger_alef`, folding turns a dagger alef into a full alef where modern spelling has
    one. With `mark_capitals`, a mark is added after each capitalised word but the first. It tells
    the model that the word is probably a name, while the word keeps its familiar lower-case tokens.
    """

    fold: bool = False
    lowercase: bool = False
    expand_contractions: bool = False
    strip_punctuation: bool = False
    carry: Carry = "nothing"
    spell_dagger_alef: bool = False
    mark_capitals: bool = False

    def __call__(self, text: str) -> str:
        if self.mark_capitals:
            return self.with_spans(text)[0]
        words = (_word(self, word)[0] for word in SPACED.findall(text))
        return " ".join(filter(None, words))

    def with_spans(self, text: str) -> tuple[str, list[Span]]:
        """Return the normalised text and, for each of its characters, its span in `text`."""
        words: list[str] = []
        spans: list[Span] = []
        marking, begun = self.mark_capitals and not text.isupper(), False
        for match in SPACED.finditer(text):
            word, inner = _word(self, match[0])
            if not word:
                continue
            if marking and (letters := _LETTERS.search(word)):
                if begun and _CAPITALISED.match(match[0]):
                    end = letters.end()
                    word = word[:end] + CAPITAL_MARK + word[end:]
                    inner = inner[:end] + inner[end - 1 :]
                begun = True
            offset = match.start()
            if words:
                spans.append((offset - 1, offset))
            words.append(word)
            spans += [(offset + start, offset + end) for start, end in inner]
        return " ".join(words), spans


@lru_cache(maxsize=1 << 16)
def _word(rules: Normaliser, word: str) -> tuple[str, tuple[Span, ...]]:
    text = ""
    spans: list[Span] = []
    spelled_out = rules.fold and rules.spell_dagger_alef and _DAGGER_ALEF in word
    spelled_out = spelled_out and not _WITHOUT_ALEF.fullmatch(_cluster(rules, word))
    for match in CLUSTER.finditer(word):
        cleaned = _cluster(rules, match[0])
        if spelled_out and _DAGGER_ALEF in match[0]:
            rest = _cluster(rules, word[match.end() :])
            # The ى only carries the dagger alef: أدرىٰك is spelled أدراك.
            seat = match[0].startswith("ى") and rest[:1].isalpha()
            cleaned = "ا" if seat else _with_alef(cleaned, rest)
        text += cleaned
        spans += [match.span()] * len(cleaned)
    if rules.expand_contractions and "'" in text:
        expanded = text
        for pattern, expansion in _CONTRACTIONS:
            expanded = pattern.sub(expansion, expanded)
        if expanded != text:
            text, spans = expanded, [(0, len(word))] * len(expanded)
    if rules.strip_punctuation:
        text = _PUNCTUATION.sub(" ", text)
    kept = [i for m in SPACED.finditer(text) for i in range(max(m.start() - 1, 0), m.end())]
    if kept and text[kept[0]].isspace():
        del kept[0]
    return " ".join(SPACED.findall(text)), tuple(spans[i] for i in kept)


def _with_alef(letter: str, rest: str) -> str:
    """Spell out the dagger alef on a folded `letter`, given the `rest` of its word."""
    if letter == "ي" and not rest[:1].isalpha():
        return letter
    if letter == "و" and rest.startswith("ة"):  # For example, صلوٰة is spelled صلاة.
        return "ا"
    return letter + "ا"


@lru_cache(maxsize=1 << 14)
def _cluster(rules: Normaliser, cluster: str) -> str:
    text = unicodedata.normalize("NFKC" if rules.fold else "NFC", _INVISIBLE.sub("", cluster))
    if rules.fold:
        text = _DECORATION.sub("", text).translate(_FOLDS)
    return text.lower() if rules.lowercase else text
