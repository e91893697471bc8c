"""What BLEU and chrF leave out: text as people type it, alignment, and dull replies."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import regex
import sacrebleu

from nmt.corpora.readers import Pair
from nmt.model import Model
from nmt.results import alignment
from nmt.results.result import Result
from nmt.text.carried import in_target
from nmt.text.groups import units
from nmt.text.normalise import Normaliser
from nmt.training.guidance import word_links
from recipes import calibration, corpora, teaching, typed
from recipes.mixtures import DULL, FINAL_PUNCTUATION
from recipes.writing import HELD_OUT

Figures = Iterator[tuple[str, float]]

ALIGN = "AER of nmt align"

# A phrase three times in a row.
LOOP = regex.compile(r"(?<!\S)(\S+(?: \S+){0,7}?)(?:,? \1){2,}(?!\w)", regex.IGNORECASE)
_BARE = Normaliser(fold=True, lowercase=True, strip_punctuation=True)
_NO_HAMZA = str.maketrans("أإآؤئ", "اااوي")
HABITS: dict[str, Callable[[str], str]] = {
    "no final punctuation": lambda text: FINAL_PUNCTUATION.sub("", text),
    "lower case": str.lower,
    "capitals": str.upper,
    "no hamza": lambda text: text.translate(_NO_HAMZA),
    "ه for ة": lambda text: text.replace("ة", "ه"),
    "no harakat": lambda text: regex.sub(r"[\u064b-\u0652]", "", text),
    "harakat throughout": lambda text: regex.sub(r"[ب-ي]", "\\g<0>\u064e", text),
}


def typing(model: Model, pairs: Sequence[Pair]) -> Figures:
    """The chrF that each habit costs."""
    sources, references = zip(*pairs, strict=True)

    def chrf(texts: Sequence[str]) -> float:
        outputs = [result.text for result in model.translate(texts)]
        return float(sacrebleu.corpus_chrf(outputs, [references]).score)

    clean = chrf(sources)
    for habit, change in HABITS.items():
        if (changed := tuple(map(change, sources))) != sources:
            yield f"chrF lost with {habit}", clean - chrf(changed)


def carrying(model: Model, count: int = 200) -> Figures:
    cases = typed.with_names_and_numbers(model.info.languages[0], count, Random(0))
    results = model.translate([text for text, _ in cases])
    whole = [
        all(regex.search(rf"(?<!\w){regex.escape(item)}(?![a-z\d])", result.text) for item in items)
        for result, (_, items) in zip(results, cases, strict=True)
    ]
    yield "% of sentences whose numbers and names come through", 100 * float(np.mean(whole))


def copying(results: Sequence[Result]) -> Figures:
    def is_whole(result: Result) -> bool:
        """A single letter may also be a word of the translation, as "a" is."""
        text, items = result.text, result.source.carried
        for item in sorted(result.target.carried, key=lambda item: item.start):
            if text[item.start : item.end] != item.text:
                return False
            text = text[: item.start] + " " * len(item.text) + text[item.end :]
        placed = [item for item in items if item.mark]
        longer = [item for item in placed if not (len(item.text) == 1 and item.text.isalpha())]
        has_all = sorted(i.text for i in result.target.carried) == sorted(i.text for i in placed)
        at_edges = all(item.text in text for item in items if not item.mark)
        return has_all and at_edges and not in_target(text, longer)

    with_items = [result for result in results if result.source.carried]
    yield "sentences with an item", len(with_items)
    yield "of those, with one lost or doubled", sum(not is_whole(each) for each in with_items)


def knowing(model: Model, folder: Path) -> Figures:
    """Names in sentences and common words alone, which no written frame or list has."""
    for path in sorted((HELD_OUT / folder.name).glob("*.tsv")):
        rows = corpora.rows(path)
        outputs = (_BARE(result.text) for result in model.translate([row[0] for row in rows]))
        right = [
            any(_says(output, _BARE(each), path.stem == "words") for each in row[1].split("|"))
            for output, row in zip(outputs, rows, strict=True)
        ]
        yield f"% right of {len(rows)} held-out {path.stem}", 100 * float(np.mean(right))


def _says(output: str, accepted: str, alone: bool) -> bool:
    if alone:
        return regex.sub(r"^(?:to|the|an?) ", "", output) == accepted
    return bool(regex.search(rf"(?<!\w){regex.escape(accepted)}(?!\w)", output))


def failures(results: Sequence[Result]) -> Figures:
    yield "outputs", len(results)
    yield "empty", sum(not result.text for result in results)
    yield "cut off at the length limit", sum(not result.finished for result in results)
    yield (
        "loops",
        sum(bool(LOOP.search(r.text)) and not LOOP.search(r.source.text) for r in results),
    )


def aligning(model: Model, folder: Path) -> Figures:
    pairs, gold = corpora.gold_alignments(folder)
    results = model.score_pairs(pairs)
    yield ALIGN, alignment.error_rate(map(alignment.links, results), gold)
    layers, heads = model.info.attention_shape
    for head in np.ndindex(layers, heads):
        found = (alignment.heaviest(result, *head) for result in results)
        kind = "guided" if head in model.info.guided_heads else "unguided"
        yield f"AER of the heatmap {head}, {kind}", alignment.error_rate(found, gold)


def eflomal(folder: Path) -> Figures:
    pairs, gold = corpora.gold_alignments(folder)
    yield "AER of eflomal, forward", alignment.error_rate(eflomal_links(pairs, folder), gold)


def eflomal_links(pairs: list[Pair], folder: Path) -> list[list[alignment.Link]]:
    """It learns without links, from `pairs` and the training files with punctuation set apart."""
    files = (name for name in corpora.names(folder, "train") if name != teaching.FILE)
    training = (pair for name in files for pair in corpora.read(folder, name))
    corpus = pairs + [(apart(source), apart(target)) for source, target in training]
    return list(map(alignment.parse_pharaoh, word_links(lambda: corpus).splitlines()[: len(pairs)]))


def apart(text: str) -> str:
    return " ".join(text[start:end] for start, end in units(text, "words"))


def chatting(model: Model, results: Sequence[Result]) -> Figures:
    prompts = [result.source.text for result in results]
    replies = [result.text for result in results]
    yield '% like "I don\'t know"', 100 * float(np.mean([bool(DULL.search(r)) for r in replies]))
    reply, count = Counter(replies).most_common(1)[0]
    yield f'% that are the commonest, "{reply}"', 100 * count / len(replies)
    others = Random(0).sample(prompts, len(prompts))
    own, shuffled = (
        np.log([r.confidence for r in model.score_pairs(list(zip(asked, replies, strict=True)))])
        for asked in (prompts, others)
    )
    yield "perplexity of the replies after their own prompts", float(np.exp(-own.mean()))
    yield "perplexity after shuffled prompts", float(np.exp(-shuffled.mean()))
    yield "% likelier after their own", 100 * float(np.mean(own > shuffled))


def check(model: Model, folder: Path) -> Figures:
    tests = [pair for name in corpora.names(folder, "test") for pair in corpora.read(folder, name)]
    results = model.translate([source for source, _ in tests])
    yield from failures(results)
    if model.info.task == "chat":
        yield from chatting(model, results)
        return
    yield from copying(results)
    yield from calibration.rates(calibration.judged(results, tests), model.info.doubt)
    yield from knowing(model, folder)
    yield from typing(model, corpora.read(folder, "test-tatoeba"))
    if model.info.languages[0] in typed.FRAMES:
        yield from carrying(model)
    if model.info.attends:
        yield from aligning(model, folder)
