"""Detects text that was damaged before Nazar read it, usually when a spreadsheet saved it."""

from collections import Counter
from collections.abc import Sequence

import regex

from nmt.corpora.files import SAVE_AS_UNICODE
from nmt.errors import NazarError

_LOST, _GARBLED = "question marks in place of letters", "garbled letters"
_SIGNS = {
    "damaged characters": r"[\ufffd\p{Cs}]",
    _LOST: r"(?<!\S)\?{2,}+\p{P}*+\s+\S|^(?=\P{L}*+$).*?\?\?",
    # This is UTF-8 read as a Windows code page: Arabic as "Ø§Ù„" or "ط§ظ„", and Hindi as "à¤•".
    _GARBLED: r"(?:[ØÙ]\P{ASCII}){2}|(?:[طظ]\P{ASCII}){3}|à[¤¥]|Ã[\xa0-\xbf]|â€",
    "a spreadsheet's error in place of text": r"^#(?:NAME\?|N/A|VALUE!|REF!|DIV/0!|ERROR!)$",
}
_PATTERNS = {reason: regex.compile(sign) for reason, sign in _SIGNS.items()}
# Most text fails this quick test, and so skips the patterns above.
_SUSPECT = regex.compile(r"[\ufffd\p{Cs}ØÙطظ¤¥Ã€#]|\?\?")
_CAUSES = {
    _LOST: "question marks where its letters should be. It was saved in an encoding that lacks "
    "them, so this copy cannot be mended.",
    _GARBLED: "garbled letters, such as Ø§Ù„ or ط§ظ„. It mixes two encodings, or was once opened "
    "in the wrong one.",
}


def damage(pair: Sequence[str]) -> str | None:
    for side in filter(_SUSPECT.search, pair):
        for reason, pattern in _PATTERNS.items():
            if pattern.search(side):
                return reason
    return None


def check_undamaged(sample: Sequence[Sequence[str]], name: str) -> None:
    """Raise an error if most of a file is damaged. A few damaged pairs are simply dropped."""
    counts = Counter(map(damage, sample))
    for reason, cause in _CAUSES.items():
        if 2 * counts[reason] > len(sample):
            raise NazarError(f"{name} has {cause} Go back to the original. {SAVE_AS_UNICODE}")
