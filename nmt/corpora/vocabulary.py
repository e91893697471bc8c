"""Learns tokenizers from a corpus, and decides which pairs are fit to train on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from nmt.corpora.readers import Corpus, Pair
from nmt.errors import NazarError
from nmt.store.folder import ModelFolder
from nmt.store.presets import Preset
from nmt.store.settings import SideSettings
from nmt.text.carried import in_target
from nmt.text.spelling import correct_spelling
from nmt.text.tokenizers import TOKENIZERS, Tokenizer

# SentencePiece holds its sentences in memory, so it learns from an even sample.
SUBWORD_SAMPLE = 100_000

Tokenizers = tuple[Tokenizer, Tokenizer]


def corrected_pairs(
    corpus: Corpus, preset: Preset, dropped: Counter[str] | None = None
) -> Iterator[Pair]:
    pairs = corpus.pairs(dropped)
    if not preset.correct_spelling:
        return pairs
    return ((correct_spelling(source)[0], correct_spelling(target)[0]) for source, target in pairs)


def learn_tokenizers(
    pairs: Callable[[], Iterable[Pair]], count: int, preset: Preset, sample: int = SUBWORD_SAMPLE
) -> Tokenizers:
    """Learn both tokenizers. `pairs` must give the same `count` pairs each time it is called."""

    def learn(side: SideSettings, columns: tuple[int, ...]) -> Tokenizer:
        stride = count // sample + 1 if side.tokens == "subwords" else 1
        texts = (pair[column] for pair in islice(pairs(), 0, None, stride) for column in columns)
        # The texts are read first, because SentencePiece would replace an error in reading, or a
        # request to stop, with an error of its own.
        read = list(texts) if side.tokens == "subwords" else texts
        try:
            kind = TOKENIZERS[side.tokens]
            return kind.learn(read, side.normaliser, side.vocabulary, side.least_count)
        except RuntimeError as error:
            raise NazarError(
                f"A vocabulary of {side.vocabulary:,} subwords cannot be learnt from this corpus. "
                "It needs room for 260 markers and bytes and for every character."
            ) from error

    if not preset.shared_vocabulary:
        return learn(preset.source, (0,)), learn(preset.target, (1,))
    both = learn(preset.source, (0, 1))
    return both, type(both)(both.data, preset.target.normaliser)


def base_tokenizers(base: ModelFolder, preset: Preset) -> Tokenizers:
    """Return a base model's tokenizers, with the preset's normaliser on the source."""
    return type(base.source)(base.source.data, preset.source.normaliser), base.target


def misfit(pair: Pair, lengths: Sequence[int], source: Tokenizer, preset: Preset) -> str | None:
    """Return why a pair is not trained on, or None if it is.

    `lengths` are in tokens, without the end markers.
    """
    source_length, target_length = lengths
    carried = [item for item in source.carried(pair[0]) if item.mark]
    if len(in_target(pair[1], carried)) < len(carried):
        return "the target lacks a number or a name of the source"
    if not (source_length and target_length):
        return "one side is empty once cleaned"
    if source_length > preset.source.longest:
        return f"source over {preset.source.longest} {preset.source.tokens}"
    if target_length > preset.target.longest:
        return f"target over {preset.target.longest} {preset.target.tokens}"
    return None
