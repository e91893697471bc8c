"""One epoch of each task: its files weighted, model-written pairs added, and all varied as people
type.

A `Stage` says what the mixture is for:

- "general": one pass on a CPU, which has time for only a share of most files;
- "everyday": a short pass after that one, with little prose, and more names and everyday sentences;
- "whole": training from the start. It takes each file at least once, except those kept light.
"""

import string
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from random import Random
from typing import Literal

import regex

from nmt.corpora.readers import Pair
from nmt.corpora.split import fingerprint
from recipes import writing
from recipes.corpora import names, read
from recipes.synthetic import swapped

Stage = Literal["general", "everyday", "whole"]
Mixture = Callable[[Path, Random, Stage], list[Pair]]

DULL = regex.compile(
    r"\bi (really |just )?(do not|don't|dont) (really )?(know|think so|understand|remember)\b"
    r"|\bno idea\b|\bnot (really |quite |too )?sure\b|\bdunno\b|^what do you mean\b",
    regex.IGNORECASE,
)
FINAL_PUNCTUATION = regex.compile(r"\s*[.!?؟।]+$")
BARE_ARABIC = str.maketrans("ؤئة", "ويه")
HARAKAT = regex.compile(r"[\u064b-\u0652\u0640]")
MOST_OF_ONE_REPLY = 12

# Dictionaries teach rare senses, lists of names teach a model to spell out every single word, and
# a model that has read much scripture answers noise with it.
_LIGHT = regex.compile(r"words-(?!gatitos)|names-|bible|tyndale|moroccan|ms-chitchat")

_ARABIC = {
    "tatoeba": 0.8,
    "aralects": 0.4,
    "sentence-bank-25k": 0.12,
    "un-parallel-sample": 0.5,
    "tico19-test": 1,
    "xc-translate": 0.6,
    "massive": 0.5,
    "mmlu": 0.65,
    "essays-snakecult": 0.7,
    "umbrella-safety": 0.8,
    "blog-seunghoonchoi": 0.6,
    "gutenberg-novels": 0.4,
    "cs-papers": 0.15,
    "3blue1brown": 0.15,
    "flickr8k-captions": 0.15,
    "software-strings": 0.1,
    "tyndale-study-notes": 0.15,
    "bible-questions": 0.05,
    "dialect-moroccan-doda": 0.05,
    "words-muse": 0.3,
    "words-freedict": 0,
    "words-wiktionary": 0,
    "names-anetac": 0.03,
    "names-wikidata": 0.03,
}
_HINDI = {
    "tatoeba": 1.5,
    "wmt-postedits": 1.3,
    "wmt-qe": 1.3,
    "wmt14-news": 1.3,
    "wmt24": 1,
    "essays-snakecult": 0.7,
    "blog-seunghoonchoi": 0.7,
    "gutenberg-novels": 0.5,
    "course-iot": 0.4,
    "massive": 0.4,
    "wikipedia-titles": 0.35,
    "3blue1brown": 0.2,
    "hindi-visual-genome": 0.05,
    "software-strings": 0.1,
    "machine-translated": 0.1,
    "bible-questions": 0.08,
    "tyndale-study-notes": 0.15,
    "words-gatitos": 1,
    "words-muse": 0.2,
    "words-freedict": 0,
    "names-xlit-crowd": 0.5,
}
# A reversed model must first learn to write everyday sentences at all.
_INTO_ARABIC = _ARABIC | {
    "tatoeba": 4,
    "aralects": 3,
    "sentence-bank-25k": 1.2,
    "xnli": 0.8,
    "sadid-msa": 1,
    "mmlu": 0.15,
    "essays-snakecult": 0.15,
    "gutenberg-novels": 0.2,
    "un-parallel-sample": 0.1,
    "tico19-test": 0.2,
    "cs-papers": 0.03,
    "3blue1brown": 0.05,
    "tyndale-study-notes": 0.03,
}
_FROM_HINDI = _HINDI | {
    "tatoeba": 4,
    "machine-translated": 1,
    "storybooks": 1.5,
    "xnli-devtest": 1,
    "essays-snakecult": 0.2,
    "gutenberg-novels": 0.2,
    "wmt-postedits": 0.6,
    "wmt-qe": 0.5,
    "wmt14-news": 0.8,
    "wikipedia-titles": 0.15,
    "3blue1brown": 0.05,
}
_IN_DIALECT = ("massive", "dialect-moroccan-doda", "opus100-sample")
_WRITTEN = {"words": 6, "terms": 5, "phrases": 6, "headlines": 3}
_EVERYDAY = {"tatoeba": 2, "aralects": 1.5, "sentence-bank-25k": 1, "words-muse": 1}
PROSE_AT_THE_END = 0.13
FRAMED = 14_000


def arabic(folder: Path, rng: Random, stage: Stage) -> list[Pair]:
    pairs = _weighted(folder, _ARABIC, 0.25, rng, stage)
    everyday = read(folder, "train-tatoeba") + read(folder, "train-aralects")
    made = _with_stand_ins(everyday, 1, True, (" و", " and "), rng, stage)
    return _finished(pairs, made, _WRITTEN | {"dialect": 6}, folder, rng, stage)


def into_arabic(folder: Path, rng: Random, stage: Stage) -> list[Pair]:
    """It writes Standard Arabic without harakat."""
    pairs = _weighted(folder, _INTO_ARABIC | dict.fromkeys(_IN_DIALECT, 0), 0.25, rng, stage)
    everyday = read(folder, "train-tatoeba") + read(folder, "train-aralects")
    made = _with_stand_ins(everyday, 0, False, (" and ", " و"), rng, stage)
    return [
        (a, HARAKAT.sub("", b)) for a, b in _finished(pairs, made, _WRITTEN, folder, rng, stage)
    ]


def hindi(folder: Path, rng: Random, stage: Stage) -> list[Pair]:
    pairs = _weighted(folder, _HINDI, 0.25, rng, stage)
    everyday = read(folder, "train-tatoeba") + read(folder, "train-storybooks")
    made = _with_stand_ins(everyday, 0, False, (" and ", " और "), rng, stage)
    return _finished(pairs, made, _WRITTEN, folder, rng, stage)


def from_hindi(folder: Path, rng: Random, stage: Stage) -> list[Pair]:
    """Read this way round, the machine-translated file is back-translation."""
    pairs = _weighted(folder, _FROM_HINDI, 0.25, rng, stage)
    everyday = read(folder, "train-tatoeba") + read(folder, "train-storybooks")
    made = _with_stand_ins(everyday, 1, True, (" और ", " and "), rng, stage)
    return _finished(pairs, made, _WRITTEN, folder, rng, stage)


def everyday_hindi(folder: Path, rng: Random, stage: Stage) -> list[Pair]:
    """Only what a small network of characters can learn from."""
    weights = {"tatoeba": 3, "storybooks": 1, "xnli-devtest": 1, "xrisawoz-fewshot": 1}
    weights |= {"machine-translated": 1}
    return [(_as_typed(a, rng), b) for a, b in _weighted(folder, weights, 0, rng)]


def chat(folder: Path, rng: Random, stage: Stage) -> list[Pair]:
    """A reply that fits anything teaches a model to ignore its prompt, so few of those are kept.

    The chatbot has one name and one story, so no other speaker's account of themselves is.
    """
    weights = {"dailydialog": 0.2, "empathetic": 0.5, "commonsense-dialogues": 0.6}
    weights |= {"synthetic-persona-chat": 0.2, "ms-chitchat-friendly": 0, "chatterbot": 0}
    own = writing.small_talk(folder)
    said: Counter[str] = Counter()
    pairs = []
    for prompt, reply in _weighted(folder, weights, 0.03, rng, stage):
        said[key := regex.sub(r"\W", "", reply.lower())] += 1
        if said[key] <= MOST_OF_ONE_REPLY and not (DULL.search(reply) or _OF_ONESELF.search(reply)):
            pairs.append((prompt, reply))
    answered = {fingerprint(prompt) for prompt, _ in own}
    pairs = [pair for pair in pairs if fingerprint(pair[0]) not in answered]
    pairs += own * (8 if stage == "whole" else 14)
    return [(_as_typed(a, rng), _capitalised(b)) for a, b in pairs]


_OF_ONESELF = regex.compile(
    r"\b(?:my|mine|we|our|i(?!(?:'m| am) (?:so )?(?:sorry|glad|sure|happy)| (?:hope|bet|see)))\b",
    regex.IGNORECASE,
)


def _weighted(
    folder: Path,
    weights: Mapping[str, float],
    otherwise: float,
    rng: Random,
    stage: Stage = "general",
) -> list[Pair]:
    """Each pair as often as its file's weight, on average, in a random order."""

    def copies() -> Iterator[Pair]:
        for name in names(folder, "train"):
            weight = weights.get(name.removeprefix("train-"), otherwise)
            if stage == "whole" and weight and not _LIGHT.search(name):
                weight = max(weight, 3 if name == "train-tatoeba" else 1)
            if stage == "everyday":
                weight *= _EVERYDAY.get(name.removeprefix("train-"), PROSE_AT_THE_END)
            for pair in read(folder, name) if weight else ():
                yield from [pair] * int(weight + rng.random())

    pairs = list(copies())
    rng.shuffle(pairs)
    return pairs


def _with_stand_ins(
    everyday: list[Pair], english: int, latin: bool, conjunctions: Pair, rng: Random, stage: Stage
) -> list[Pair]:
    made = [*swapped(everyday, english, latin, rng)]
    made += _joined(made, conjunctions, rng)
    return made if stage == "whole" else rng.sample(made, min(len(made), 4000))


def _finished(
    pairs: list[Pair],
    made: list[Pair],
    weights: Mapping[str, int],
    folder: Path,
    rng: Random,
    stage: Stage,
) -> list[Pair]:
    """With the pairs that we `made` and wrote. A word's written sense replaces any other."""
    written = {name: writing.written(folder, f"{name}.tsv") for name in weights}
    defined = {fingerprint(source) for source, _ in written["words"]}
    pairs = [pair for pair in pairs if " " in pair[0] or fingerprint(pair[0]) not in defined]
    made = made + [pair for name, weight in weights.items() for pair in written[name] * weight]
    framed = writing.framed(folder, 2 * FRAMED if stage == "everyday" else FRAMED, rng)
    pairs += writing.unseen([*made, *framed], folder)
    return [(_as_typed(source, rng), target) for source, target in pairs]


def _joined(pairs: list[Pair], conjunctions: Pair, rng: Random) -> list[Pair]:
    """Two or three statements as one, so that a sentence has several stand-ins."""
    short = [p for p in pairs if len(p[0].split()) <= 7 and {p[0][-1], p[1][-1]} <= {*".।"}]
    common = {word for pair in pairs for word in regex.findall(r"\b\p{Ll}{2,}", " ".join(pair))}
    common.add("a")

    def continued(text: str) -> str:
        return regex.sub(r"^\w+", lambda m: m[0].lower() if m[0].lower() in common else m[0], text)

    def join(parts: list[str], conjunction: str) -> str:
        first, *rest = [*(part[:-1] for part in parts[:-1]), parts[-1]]
        return conjunction.join([first, *map(continued, rest)])

    joined = []
    for _ in range(len(short) // 2):
        sources, targets = map(list, zip(*rng.sample(short, rng.choice((2, 2, 3))), strict=True))
        joined.append((join(sources, conjunctions[0]), join(targets, conjunctions[1])))
    return joined


def _as_typed(source: str, rng: Random) -> str:
    """Perhaps without its last punctuation, in another case, or with Arabic's marks left off."""
    habit = rng.random()
    if habit < 0.12:
        source = source.lower().translate(BARE_ARABIC)
    elif habit < 0.14:
        source = string.capwords(source)
    return (FINAL_PUNCTUATION.sub("", source) or source) if rng.random() < 0.3 else source


def _capitalised(reply: str) -> str:
    """Persona-Chat is in lower case."""
    return regex.sub(r"(?<=^|[.!?] )\p{Ll}|\bi\b", lambda match: match[0].upper(), reply)
