"""Sentence splitting for Arabic, English and Hindi, also mixed and in lower case."""

import regex

# Only "؟" and the danda end a sentence without a space after them: "." is also in 3.5 and a.com.
_BOUNDARY = regex.compile(
    r"""(?:[.!?؟۔।॥]++["'”’»)\]]*+\p{Cf}*+(?=\s)|[؟।॥]++(?=\p{L}))\s*|\n\s*\n\s*"""
)
_TITLES = """
    mr mrs ms dr prof st jr sr mt vs gen capt sgt lt col rev hon fig approx
    د أ ا م ص ج س ق ت أ.د ا.د
    डॉ डा प्रो श्री पं कु स्व रु सं ई ए बी सी डी एफ एच जे एल एम एन पी आर एस टी वी
"""
_NEVER_LAST = regex.compile(
    r"(?<![\w'’])(?:(?i:\L<titles>|e\.g|i\.e)|(?!I)\p{Lu})\.$|^\W*\d{1,2}\.$",
    titles=_TITLES.split(),
)
_SOMETIMES_LAST = regex.compile(
    r"""(?:\b(?i:etc|inc|ltd|co|dept)\.|\b\p{L}\.\p{L}\.|\.\.|["'”’»)\]])$"""
)
_WORDY = regex.compile(r"[\p{L}\p{N}]")


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, as typed. Nothing is dropped but the space between them."""
    sentences: list[str] = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        before, after = text[start : match.end()].strip(), text[match.end() :]
        if not (_WORDY.search(before) and _WORDY.search(after)):
            continue
        if match[0].count("\n") < 2 and _goes_on(before, after):
            continue
        sentences.append(before)
        start = match.end()
    return [*sentences, text[start:].strip()]


def _goes_on(before: str, after: str) -> bool:
    if _NEVER_LAST.search(before):
        return True
    if before.endswith(("No.", "no.")):
        return after[0].isdigit()
    return bool(_SOMETIMES_LAST.search(before)) and after[0].islower()
