"""Quality against references: sacreBLEU's defaults on the text in Unicode's NFC."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from nmt.errors import NazarError
from nmt.results.model_info import LengthBin
from nmt.results.result import Result

SMALLEST_BIN = 100


def _sacrebleu() -> Any:
    """Imported when it is needed, since that takes a tenth of a command's start."""
    import sacrebleu

    return sacrebleu


def _composed(text: str) -> str:
    """ड़ is the same letter whether it is typed as one code point or as two."""
    return unicodedata.normalize("NFC", text)


def chrf(output: str, reference: str) -> float:
    return float(_sacrebleu().sentence_chrf(_composed(output), [_composed(reference)]).score)


class ScoredSentence(NamedTuple):
    """One sentence of a test set. Without a reference it has no chrF."""

    source: str
    output: str
    reference: str
    chrf: float | None
    confidence: float

    @classmethod
    def of(cls, result: Result, reference: str) -> "ScoredSentence":
        score = chrf(result.text, reference) if reference else None
        return cls(result.source.text, result.text, reference, score, result.confidence)


@dataclass(frozen=True)
class Report:
    scores: dict[str, float]
    lengths: list[LengthBin]


def report(lines: Sequence[ScoredSentence], loss: float, chat: bool) -> Report:
    """`loss` is the references' mean negative log probability a token."""
    if not lines:
        raise NazarError("There is no pair to score.")
    outputs, references = _sides(lines)
    scores = {
        "bleu": round(_sacrebleu().corpus_bleu(outputs, [references], force=True).score, 1),
        "chrf": _corpus_chrf(lines),
        "perplexity": round(math.exp(min(loss, 99)), 2),
    }
    if chat:
        words = [output.lower().split() for output in outputs]
        for n in (1, 2):
            found = [tuple(w[i : i + n]) for w in words for i in range(len(w) - n + 1)]
            scores[f"distinct-{n}"] = round(len(set(found)) / max(len(found), 1), 3)
    return Report(scores, _by_length(lines))


def _sides(lines: Sequence[ScoredSentence]) -> tuple[list[str], list[str]]:
    return [_composed(line.output) for line in lines], [_composed(line.reference) for line in lines]


def _corpus_chrf(lines: Sequence[ScoredSentence]) -> float:
    outputs, references = _sides(lines)
    return round(float(_sacrebleu().corpus_chrf(outputs, [references]).score), 1)


def _by_length(lines: Sequence[ScoredSentence]) -> list[LengthBin]:
    """Bins of source length in words, each with at least SMALLEST_BIN sentences."""

    def words(line: ScoredSentence) -> int:
        return len(line.source.split())

    bins: list[list[ScoredSentence]] = [[]]
    for _, same in groupby(sorted(lines, key=words), words):
        bins[-1] += same
        if len(bins[-1]) >= SMALLEST_BIN:
            bins.append([])
    rest = bins.pop()
    if bins:
        bins[-1] += rest
    return [LengthBin(words(b[0]), words(b[-1]), len(b), _corpus_chrf(b)) for b in bins]
