"""Other tools' tokens: what each piece spells, and where it stands in a text.

Tokenizers mark the edges of words in different ways. "un", "happy" and the next word "cat" are

    SentencePiece   ▁un   happy    ▁cat
    byte-level BPE  Ġun   happy    Ġcat     (a character for each byte, so Arabic looks garbled)
    WordPiece       un    ##happy  cat
    subword-nmt     un@@  happy    cat
    OpenNMT         un￭   happy    cat      (or un, ￭happy)
    end of word     un    happy</w>  cat</w>
"""

import codecs
from collections.abc import Callable, Sequence
from itertools import pairwise

import regex
from rapidfuzz.distance import Levenshtein

from nmt.text.normalise import Span
from nmt.text.tokens import MARKER_ROLES, Role, Token, Tokenized

# Byte-level BPE shows a printable byte as itself, and numbers the others from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_UNPRINTABLE = [byte for byte in range(256) if byte not in _PRINTABLE]
_BYTES = {chr(byte): byte for byte in _PRINTABLE}
_BYTES |= {chr(0x100 + place): byte for place, byte in enumerate(_UNPRINTABLE)}
_LINE_BREAK = regex.compile(r"[^\S\n]*\n")
_BYTE_PIECE = regex.compile(r"<0x([0-9A-F]{2})>")

PADDING = ("<pad>", "[PAD]", "<blank>", "<|pad|>")
_UNKNOWN = ("<unk>", "[UNK]", "<UNK>")
_MASK = regex.compile(r"<mask>|<extra_id_\d+>")
_MARKER = regex.compile(
    r"\[(?:CLS|SEP|BOS|EOS)\]|</?s>|(?i:<(?:bos|eos|sos|cls|sep|start|end|pad)>)|\[PAD\]|<blank>"
    r"|<\|(?:endoftext|startoftext|begin_of_text|end_of_text|pad)\|>"
    # The language codes of NLLB, mBART, M2M100, Marian and MADLAD.
    r"|[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}|__[a-z]{2,3}__|>>\w+<<|<2[a-z]{2,3}(?:_\w+)?>"
)
_TEMPLATE = regex.compile(r"<[|｜][^|｜]+[|｜]>|<(?:start|end)_of_turn>|\[/?INST\]")


def tokenized(pieces: Sequence[str], text: str | None = None) -> Tokenized:
    """The text that one sentence's pieces spell, or the given `text`, with their places in it.

    There is no vocabulary, so every token's id is -1.

    >>> tokenized(["[CLS]", "un", "##happy", "cat", "[SEP]"]).text
    'unhappy cat'
    """
    roles = _roles(pieces)
    places = [place for place, role in enumerate(roles) if role not in MARKER_ROLES]
    parts, last = [b""] * len(pieces), b""
    for place, part in zip(places, spellings([pieces[place] for place in places]), strict=True):
        begins_word = roles[place - 1] in MARKER_ROLES or _MASK.fullmatch(pieces[place])
        if begins_word and not (last[-1:].isspace() or part[:1].isspace()):
            part = b" " + part
        parts[place] = last = part
    text, spans = spelled(parts) if text is None else (text, spans_in(text, parts))
    return Tokenized(text, tuple(Token(-1, start, end) for start, end in spans), tuple(roles))


def _roles(pieces: Sequence[str]) -> list[Role]:
    """Models use the same markers at either end, so a marker's role depends on its place."""
    roles, has_begun = [], False
    for place, piece in enumerate(pieces, 1):
        if _MARKER.fullmatch(piece):
            roles.append(Role.END if has_begun or place == len(pieces) else Role.START)
        elif _TEMPLATE.fullmatch(piece):
            roles.append(Role.TEMPLATE)
        else:
            roles.append(Role.UNKNOWN if piece in _UNKNOWN else Role.TEXT)
            has_begun = True
    return roles


def spellings(pieces: Sequence[str]) -> list[bytes]:
    """What each piece adds to a text, as UTF-8, by the convention that most of them follow."""
    votes: dict[Callable[[str], bytes], int] = {
        _wordpiece: sum(piece.startswith("##") for piece in pieces),
        _sentencepiece: sum(piece.startswith("▁") for piece in pieces),
        _byte_level: sum(piece.startswith(("Ġ", "Ċ")) for piece in pieces),
        _subword_nmt: sum(piece.endswith("@@") for piece in pieces),
        _end_of_word: sum(piece.endswith("</w>") for piece in pieces),
        _joiner: sum("￭" in piece for piece in pieces),
        _as_it_is: sum(piece.startswith(" ") for piece in pieces),
    }
    spell = max(votes, key=votes.__getitem__)  # whole words are WordPiece without any "##"
    if not votes[spell] and _is_garbled("".join(pieces)):
        spell = _byte_level
    if spell is _joiner:  # the mark may be on either side of a join, so move it to the second piece
        pairs = pairwise(["", *pieces])
        pieces = [f"￭{piece}" if before.endswith("￭") else piece for before, piece in pairs]
    return list(map(spell, pieces))


def spelled(parts: Sequence[bytes]) -> tuple[str, list[Span]]:
    """The text that these spellings make, and the span of each without the spaces around it."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    text, spans = "", []
    for part in parts:
        piece = decoder.decode(part)
        piece = piece if text else piece.lstrip()
        start = len(text) + len(piece) - len(piece.lstrip())
        spans.append((start, start + len(piece.strip())))
        text += piece
    text = text.rstrip()
    return text, [(min(start, len(text)), min(end, len(text))) for start, end in spans]


def spans_in(text: str, parts: Sequence[bytes]) -> list[Span]:
    """Where each spelling stands in `text`, which a tokenizer may have cleaned in its own way.

    The two are matched character by character, leaving out spaces and case.
    """
    own, spans = spelled(parts)
    ours, theirs = ([i for i, each in enumerate(t) if not each.isspace()] for t in (own, text))
    first = [own[place].lower()[0] for place in ours]
    second = [text[place].lower()[0] for place in theirs]
    matched: dict[int, int] = {}
    for _, start, end, other, other_end in Levenshtein.opcodes(first, second).as_list():
        matched |= dict(zip(ours[start:end], theirs[other:other_end], strict=False))
    found, reached = [], 0
    for (start, end), part in zip(spans, parts, strict=True):
        if places := [matched[place] for place in range(start, end) if place in matched]:
            found.append((places[0], reached := places[-1] + 1))
            continue
        if b"\n" in part and (gap := _LINE_BREAK.match(text, reached)):
            found.append((gap.end() - 1, reached := gap.end()))
            continue
        if part[:1].isspace():  # it belongs to the next word
            reached = len(text) - len(text[reached:].lstrip())
        found.append((reached, reached))
    return found


def _sentencepiece(piece: str) -> bytes:
    if byte := _BYTE_PIECE.fullmatch(piece):
        return bytes.fromhex(byte[1])
    return _as_it_is(piece.replace("▁", " "))


def _byte_level(piece: str) -> bytes:
    if all(character in _BYTES for character in piece):
        return bytes(_BYTES[character] for character in piece)
    return _as_it_is(piece)  # a token that was added to the vocabulary as plain text


def _wordpiece(piece: str) -> bytes:
    return _as_it_is(piece[2:] if piece.startswith("##") and piece[2:] else f" {piece}")


def _subword_nmt(piece: str) -> bytes:
    return _as_it_is(piece[:-2] if piece.endswith("@@") else f"{piece} ")


def _end_of_word(piece: str) -> bytes:
    return _as_it_is(piece.replace("</w>", " "))


def _joiner(piece: str) -> bytes:
    return _as_it_is(("" if piece.startswith("￭") else " ") + piece.strip("￭"))


def _as_it_is(piece: str) -> bytes:
    return piece.encode(errors="replace")


def _is_garbled(text: str) -> bool:
    """Whether it reads as other characters in UTF-8, as one Arabic word in byte-level BPE does."""
    read = _byte_level(text).decode(errors="replace")
    return read != text and "\ufffd" not in read
