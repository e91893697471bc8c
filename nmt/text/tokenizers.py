"""Subword, word and character tokenizers behind one interface."""

import codecs
import io
import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, Self

import msgspec
import regex
import sentencepiece

from nmt.text.alphabets import main_scripts
from nmt.text.carried import (
    MARKS,
    Carried,
    in_source,
    in_target,
    kept_away,
    with_stand_ins,
    would_extend,
    would_merge,
)
from nmt.text.normalise import Normaliser
from nmt.text.readability import with_unreadable
from nmt.text.tokens import END, PAD, SPECIAL_PIECES, START, UNKNOWN, Token, Tokenized, own_roles


class Tokenizer(ABC):
    """Turns text into tokens, and generated ids back into text. Each token keeps its span."""

    suffix: ClassVar[str]
    shows_spaces = False

    def __init__(self, data: bytes, normaliser: Normaliser) -> None:
        self.data = data
        self.normaliser = normaliser

    @classmethod
    @abstractmethod
    def learn(cls, texts: Iterable[str], normaliser: Normaliser, size: int, least: int = 1) -> Self:
        """Learn up to `size` tokens. A word or character seen under `least` times stays unknown."""

    @property
    @abstractmethod
    def spellings(self) -> list[bytes]:
        """The UTF-8 bytes that each id adds to a text. Special tokens add none."""

    @abstractmethod
    def _split(self, normalised: str) -> Iterable[tuple[int, int, int]]:
        """Yield each token's id, with its start and end in the normalised text."""

    def __len__(self) -> int:
        return len(self.spellings)

    @cached_property
    def characters(self) -> frozenset[str]:
        """The characters that the vocabulary can spell without falling back on bytes."""
        return frozenset(b" ".join(self.spellings).decode(errors="ignore"))

    @cached_property
    def scripts(self) -> frozenset[str]:
        """The scripts that the vocabulary is written in."""
        return main_scripts(b" ".join(self.spellings).decode(errors="ignore"))

    def carried(self, text: str) -> tuple[Carried, ...]:
        return in_source(text, self.normaliser.carry, self.scripts)

    def stand_ins(self, marks: str) -> list[int]:
        return [self.spellings.index(mark.encode()) for mark in marks]

    def encode(self, text: str, source: Tokenized | None = None) -> Tokenized:
        """Tokenize `text` and add the end marker. For a target text, also give its `source`."""
        normalised, spans = self.normaliser.with_spans(text)
        if carried := in_target(text, source.carried) if source else self.carried(text):
            normalised, spans = with_stand_ins(normalised, spans, carried)
        spans.append((len(text), len(text)))
        tokens = [
            Token(id_, spans[start][0], spans[end - 1][1] if end > start else spans[start][0])
            for id_, start, end in self._split(normalised)
        ]
        tokens.append(Token(END, len(text), len(text)))
        side = Tokenized(text, tuple(tokens), own_roles(token.id for token in tokens), carried)
        return side if source else with_unreadable(side, normalised, self.scripts, self.characters)

    def ids(self, text: str) -> list[int]:
        """Return the same ids as `encode`, without the cost of working out spans."""
        if self.carried(text):
            return self.encode(text).ids
        return self.plain_ids(text)

    def plain_ids(self, text: str) -> list[int]:
        """Return the ids of a text that has no carried items."""
        return [*self._ids(self.normaliser(text)), END]

    def _ids(self, normalised: str) -> list[int]:
        return [id_ for id_, _, _ in self._split(normalised)]

    def decode(self, ids: Sequence[int], source: Tokenized | None = None) -> Tokenized:
        """Return the text that `ids` spell, with the carried items of `source` put back.

        Bytes that do not form a character are dropped.
        """
        source = source or Tokenized("")
        waiting, placed = list(source.carried), list[Carried]()
        opening, closing = kept_away(source.text, waiting)
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        text, tokens = f"{opening} " if opening else "", []
        for id_ in ids:
            piece, item = decoder.decode(self.spellings[id_]), None
            after_item = bool(placed) and placed[-1].end == len(text)
            if piece and piece in MARKS:
                item = next((each for each in waiting if each.mark == piece), None)
                apart = item and (after_item or would_merge(text, item, source.text))
                piece = "" if item is None else f" {item.text}" if apart else item.text
            elif piece and after_item and would_extend(placed[-1], piece):
                piece = f" {piece}"
            piece = self._attach(text, piece)
            text += piece
            shown = piece if self.shows_spaces else piece.lstrip()
            tokens.append(Token(id_, len(text) - len(shown), len(text)))
            if item:
                waiting.remove(item)
                placed.append(item._replace(start=tokens[-1].start, end=len(text)))
        size = len(text := text.rstrip())
        text = f"{text} {closing}".strip() if closing else text
        ended = Token(END, len(text), len(text))
        spans = (ended if i == END else Token(i, min(a, size), min(b, size)) for i, a, b in tokens)
        return Tokenized(text, tuple(spans), own_roles(ids), tuple(placed))

    def _attach(self, text: str, piece: str) -> str:
        """Return `piece` with the spacing that it needs after `text`."""
        return piece if text[-1:].strip() else piece.lstrip()


def encode_pair(source: Tokenizer, target: Tokenizer, pair: Sequence[str]) -> list[Tokenized]:
    """Tokenize a source and its target, with the same stand-ins on both sides."""
    first = source.encode(pair[0])
    return [first, target.encode(pair[1], first)]


def pair_ids(source: Tokenizer, target: Tokenizer, pair: Sequence[str]) -> list[list[int]]:
    """Return the same ids as `encode_pair`, working out spans only if an item is carried."""
    if source.carried(pair[0]):
        return [side.ids for side in encode_pair(source, target, pair)]
    return [source.plain_ids(pair[0]), target.plain_ids(pair[1])]


class SubwordTokenizer(Tokenizer):
    """SentencePiece's unigram model. A character that it lacks is spelled in bytes."""

    suffix = ".spm"

    def __init__(self, data: bytes, normaliser: Normaliser) -> None:
        super().__init__(data, normaliser)
        self._model = sentencepiece.SentencePieceProcessor(model_proto=data)

    @classmethod
    def learn(cls, texts: Iterable[str], normaliser: Normaliser, size: int, least: int = 1) -> Self:
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=map(normaliser, texts),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            pad_id=PAD,
            unk_id=UNKNOWN,
            bos_id=START,
            eos_id=END,
            byte_fallback=True,
            split_digits=True,
            character_coverage=0.9999,
            normalization_rule_name="identity",
            minloglevel=2,
        )
        return cls(model.getvalue(), normaliser)

    def __len__(self) -> int:
        return len(self._model)

    @cached_property
    def spellings(self) -> list[bytes]:
        def spell(id_: int) -> bytes:
            piece: str = self._model.id_to_piece(id_)
            if self._model.is_byte(id_):
                return bytes([int(piece[1:-1], 16)])
            return piece.replace("▁", " ").encode()

        return [b"" if id_ <= END else spell(id_) for id_ in range(len(self._model))]

    def _ids(self, normalised: str) -> list[int]:
        return list(self._model.encode(normalised))

    def _split(self, normalised: str) -> Iterator[tuple[int, int, int]]:
        found = self._model.encode(normalised, return_type="offset_mapping")
        for id_, (start, end) in zip(found["ids"], found["offsets"], strict=True):
            yield id_, start + normalised.startswith(" ", start, end), end


class ListedTokenizer(Tokenizer):
    """Splits text with a pattern, and looks each piece up in a list. Any other piece is unknown."""

    suffix = ".json"
    pattern: ClassVar[regex.Pattern[str]]
    separator: ClassVar[str]

    def __init__(self, data: bytes, normaliser: Normaliser) -> None:
        super().__init__(data, normaliser)
        self._pieces = msgspec.json.decode(data, type=list[str])
        self._index = {piece: id_ for id_, piece in enumerate(self._pieces) if id_ > END}

    @classmethod
    def learn(cls, texts: Iterable[str], normaliser: Normaliser, size: int, least: int = 1) -> Self:
        counts = Counter(piece for text in texts for piece in cls.pattern.findall(normaliser(text)))
        common = counts.most_common(size - len(SPECIAL_PIECES))
        pieces = [*SPECIAL_PIECES, *(piece for piece, count in common if count >= least)]
        return cls(json.dumps(pieces, ensure_ascii=False, indent=0).encode(), normaliser)

    @cached_property
    def spellings(self) -> list[bytes]:
        return [
            b"" if id_ <= END else (self.separator + piece).encode()
            for id_, piece in enumerate(self._pieces)
        ]

    def _split(self, normalised: str) -> Iterator[tuple[int, int, int]]:
        for match in self.pattern.finditer(normalised):
            yield self._index.get(match[0], UNKNOWN), *match.span()


class WordTokenizer(ListedTokenizer):
    """Words and single punctuation marks. "don't", "well-known" and "3.5" are one word each."""

    pattern = regex.compile(r"\w+(?:(?:['’-]|(?<=\d)[.,:](?=\d))\w+)*|(?! )\X")
    separator = " "

    def _attach(self, text: str, piece: str) -> str:
        in_quotes = text.count('"') % 2 == 1
        closes = piece[1:] in set(".,!?;:%)]}»”،؛؟।॥…") or (piece == ' "' and in_quotes)
        opened = text[-1:] in set("([{«“¿¡") or (text.endswith('"') and in_quotes)
        return piece.lstrip() if closes or opened else super()._attach(text, piece)


class CharacterTokenizer(ListedTokenizer):
    """One token for each code point, the space included."""

    pattern = regex.compile(r".", regex.DOTALL)
    separator = ""
    shows_spaces = True


TOKENIZERS: dict[str, type[Tokenizer]] = {
    "subwords": SubwordTokenizer,
    "words": WordTokenizer,
    "characters": CharacterTokenizer,
}
