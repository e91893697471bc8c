"""Splits Arabic, English and Hindi into sentences, even if mixed, in lower case or line-wrapped."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from nmt.text.items import LIST_MARKER

# Only "؟" and the danda can end a sentence with no space after them, since "." also occurs in 3.5
# and a.com. Emoji after a full stop belong to the sentence that it ends.
_BOUNDARY = regex.compile(
    r"""(?:[.!?؟۔।॥]++["'”’»)\]]*+\p{Cf}*+(?:\h*+(?=\p{Extended_Pictographic})\X)*+(?=\s)"""
    r"""|[؟।॥]++(?=\p{L})|!++(?=\p{Arabic}|\p{Devanagari}))\s*"""
)
_TITLES = """
    mr mrs ms dr prof st jr sr mt vs gen capt sgt lt col rev hon fig approx smt shri cf
    gov sen rep pvt ود
    د أ ا م ص ج س ق ت أ.د ا.د
    डॉ डा प्रो श्री पं कु स्व रु सं ई ए बी सी डी एफ एच जे एल एम एन पी आर एस टी वी
"""
_NEVER_LAST = regex.compile(
    r"(?r)(?<![\w'’])(?:(?i:\L<titles>|e\.g|i\.e)|(?!I)\p{Lu})\.$|\bهـ\.$",
    titles=_TITLES.split(),
)
_MARKER_LAST = regex.compile(r"(?r)(?:^\W*|:\s+)(?:\d{1,2}|[a-h]|[ivx]{1,4}|[أبج])\.$")
# With its capital, such a word begins a sentence, whatever stands before it.
_OPENERS = """
    The This That These There It He She We They You My Our Your His Her Their Please
    What Where When Why Who How Do Does Did Is Are Can
    هل أين اين متى كيف لماذا ماذا
"""
_OPENS = regex.compile(r"\s*\L<words>\b(?!\.)", words=_OPENERS.split())
_SAYS_WHO = regex.compile(r"\p{Lu}\w* (?:asked|said|cried|shouted|replied|whispered)\b[.,]")
_BEFORE_A_NUMBER = regex.compile(
    r"(?ri)\b(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|rs|re|nos?|pp?|vol|ch|sec|art|tel|ph"
    r"|ext|apt|est|ca?)\.$"
)
_SOMETIMES_LAST = regex.compile(
    r"""(?r)(?:\b(?i:etc|inc|ltd|co|corp|dept|ave|rd|blvd|ph\.d|jan|feb|aug|sept?|oct|nov|dec"""
    r"""|mon|tues?|thu|thurs|fri|min|hrs?|ft|lbs?|oz"""
    r"""|km|kg|cm|al|govt|rs|[bm]\.sc)\.|\b\p{L}\.\p{L}\.|\. ?\.|["'”’»)\]])$"""
)
_QUOTED_QUESTION = regex.compile(r"""(?r)[!?؟]["'”’»)\]]+\p{Cf}*$""")
_WORDY = regex.compile(r"[\p{L}\p{N}]")

_LIST_ITEM = regex.compile(rf"\s*{LIST_MARKER}")
_ENDS_A_SENTENCE = regex.compile(r"""[.!?؟۔।॥]["'”’»)\]\p{Cf}]*(?:\s|$)""")
_LEADING_ON = """
    a an the of and or but my your our their its than because
    في من إلى الى على عن مع أن ان إن أو او و ثم لكن التي الذي الذين بين عند
    का की के को से में ने और या कि लेकिन
"""
_UNFINISHED = regex.compile(r"(?r)(?<!\S)\L<words>\s*$", words=_LEADING_ON.split())
_CONTINUES = regex.compile(r"\s*(?:\p{Ll}|\L<words>(?!\S))", words=_LEADING_ON.split())
# These are widths in characters. A line under the first is never taken for wrapped, and prose is
# not wrapped more narrowly than the second. Without punctuation, only the third is a sign of it.
SHORTEST_LINE, NARROWEST_WRAP, WIDE_WRAP = 20, 30, 60
WRAP_SLACK = 0.85  # lines set in a proportional font differ this much in their characters


def split_sentences(text: str) -> list[str]:
    """Return the sentences of `text` as they were typed. Only the space between them is dropped."""
    return [each for passage in _passages(text) for each in _by_punctuation(passage)] or [""]


def _passages(text: str) -> Iterator[str]:
    """Cut the text at each line break that the writer meant, but not where prose was wrapped."""
    block: list[str] = []
    for line in (*text.splitlines(keepends=True), ""):
        if line.strip():
            block.append(line)
        elif block:
            passage, width = block[0], max(len(each.rstrip()) for each in block)
            is_prose = bool(block[1:] and _ENDS_A_SENTENCE.search("".join(block)))
            for before, after in pairwise(block):
                if not _is_wrapped(before.rstrip(), after, passage, width, is_prose):
                    yield passage
                    passage = ""
                passage += after
            yield passage
            block = []


def _is_wrapped(line: str, after: str, passage: str, width: int, is_prose: bool) -> bool:
    """Return whether the sentence in `line` seems to continue in the line `after`.

    `width` is the length of the longest line. `is_prose` says that some nearby sentence ends in
    punctuation.
    """
    after = after.lstrip()
    if _LIST_ITEM.match(after) or line.endswith(":"):
        return False
    if _UNFINISHED.search(line) or (line.endswith((",", "،")) and not after[0].isupper()):
        return True
    if line.endswith(".") and _goes_on(line, after):
        return True
    if len(line) < SHORTEST_LINE or _OPENS.match(after):
        return False
    if after[0].islower() and passage.lstrip()[0].isupper():
        return True  # this writer would have begun a new sentence with a capital
    is_full = len(line) + 1 + len(after.split()[0]) > WRAP_SLACK * width
    if not is_prose:
        return is_full and width >= WIDE_WRAP and not after[0].isupper()
    if _CONTINUES.match(after):
        return is_full
    return is_full and width >= NARROWEST_WRAP and not _LIST_ITEM.match(line)


def _by_punctuation(text: str) -> list[str]:
    sentences: list[str] = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        before, after = text[start : match.end()].strip(), text[match.end() :]
        if _WORDY.search(before) and _WORDY.search(after) and not _goes_on(before, after):
            sentences.append(before)
            start = match.end()
    return [*sentences, text[start:].strip()]


def _goes_on(before: str, after: str) -> bool:
    if after[0] == "." or _MARKER_LAST.search(before):
        return True
    if _NEVER_LAST.search(before):
        return not (after[0].isupper() and _OPENS.match(after))
    if _BEFORE_A_NUMBER.search(before) and after[0].isdigit():
        return True
    # Arabic and Hindi have no capitals to show that a new sentence begins.
    if _QUOTED_QUESTION.search(before):
        return (after[0].isalpha() and not after[0].isupper()) or bool(_SAYS_WHO.match(after))
    return bool(_SOMETIMES_LAST.search(before)) and (after[0].islower() or after[0] in ",;(")
