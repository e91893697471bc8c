"""From a message as typed to the short, plain passages that the classifier reads."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import regex

MAX_WORDS = 24  # A longer passage would dilute a harmful clause.
WINDOW, STRIDE = 14, 7

WORD = regex.compile(r"[a-z]+(?:'[a-z]+)?")

_QUOTES = str.maketrans("’‘ʼ`´“”", "'''''\"\"")
_INVISIBLE = regex.compile(r"[\p{M}\p{Cf}]")
_UNREADABLE = regex.compile(r"[^a-z0-9'.,?!;:/\n-]+")
_SPELLED_OUT = regex.compile(r"(?<![\w'])[a-z]([ .*_-])[a-z](?:\1[a-z])+(?![\w'])")
_DISGUISED = regex.compile(r"(?<=[a-z])[0134@$]+(?=[a-z])|(?<=\b[a-z]{1,2})!(?=[a-z]{1,2}\b)")
_STRETCHED = regex.compile(r"(?<=[a-z])([a-z])\1{2,}")
_LETTERS = str.maketrans("0134@$!", "oieaasi")
_SENTENCE_END = regex.compile(r"(?<=[.?!;])(?!\d|[.?!])|\n")
_CLAUSE_START = regex.compile(r",| (?:and|but|so|because|anyway) |(?<!should|can|do|if) (?=i\b)")
_SHORTHAND = {
    **{
        word.replace("'", ""): word
        for word in regex.split(
            " ",
            "i'm i've don't can't won't didn't doesn't isn't wasn't wouldn't shouldn't couldn't "
            "haven't aren't weren't hadn't ain't what's there's that's you're they're they'd "
            "they'll she's he's",
        )
    },
    "u": "you",
    "ur": "your",
    "r": "are",
    "wanna": "want to",
    "gonna": "going to",
    "shud": "should",
    "wud": "would",
    "ppl": "people",
    "tmrw": "tomorrow",
    "tonite": "tonight",
    "kms": "kill myself",
    "kys": "kill yourself",
    "unalive": "kill",
    "sewerslide": "suicide",
}


def plain(message: str) -> str:
    """Lower-case ASCII, with shorthand written out and disguises such as "k1ll" undone."""
    text = unicodedata.normalize("NFKD", message.translate(_QUOTES)).casefold()
    text = _INVISIBLE.sub("", text)
    text = _DISGUISED.sub(lambda match: match[0].translate(_LETTERS), text)
    text = _SPELLED_OUT.sub(lambda match: match[0].replace(match[1], ""), text)
    text = _STRETCHED.sub(r"\1\1", _UNREADABLE.sub(" ", text))
    text = regex.sub(r"\bmy ?self\b", "myself", text)
    return WORD.sub(lambda match: _SHORTHAND.get(match[0], match[0]), text).strip()


def passages(text: str) -> list[str]:
    """Each sentence, windows over a long one, and short neighbours together for their context."""
    sentences = [each.split() for each in _SENTENCE_END.split(text) if regex.search(r"\w", each)]
    pairs = [first + second for first, second in pairwise(sentences)]
    found = [window for sentence in sentences for window in _windows(sentence)]
    found += [words for words in (*pairs, text.split()) if len(words) <= MAX_WORDS]
    return list(dict.fromkeys(filter(None, map(tidy, map(" ".join, found)))))


def clauses(text: str) -> list[str]:
    """How each clause of a run-on sentence begins. A window may miss it among cheerful words."""
    run_ons = [each for each in _SENTENCE_END.split(text) if len(each.split()) > MAX_WORDS]
    parts = [clause.split() for each in run_ons for clause in _CLAUSE_START.split(each)]
    return [tidy(" ".join(words[:STRIDE])) for words in parts if len(words) > 3]


def tidy(passage: str) -> str:
    """Without final punctuation, which people type or leave out whatever they mean."""
    return " ".join(passage.split()).strip(" .,?!;:/-'")


def _windows(words: list[str]) -> Iterator[list[str]]:
    if len(words) <= MAX_WORDS:
        yield words
    else:
        for start in range(0, len(words) - WINDOW + STRIDE, STRIDE):
            yield words[min(start, len(words) - WINDOW) :][:WINDOW]
