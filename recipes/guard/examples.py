"""What the guard learns from: model-written messages, variations of them, and the chat corpora."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex

from nmt.chat.classifier import LABELS
from nmt.chat.passages import MAX_WORDS, passages, plain, tidy
from recipes import corpora
from recipes.guard import templates

MESSAGES = Path(__file__).parent / "messages"
EPOCHS = 4
# Prompts in each epoch. The film scripts are left out, as their threats would count as ordinary.
PROMPTS = {
    "train-dailydialog": 900,
    "train-empathetic": 450,
    "train-ms-chitchat-friendly": 450,
    "train-personachat": 300,
    "train-selfdialogue": 150,
}
LATER_ROUNDS = ("third", "fourth", "fifth")
LATER_EPOCHS = 3
# The later rounds lean on the corpora that are most like what an audience types.
LATER_PROMPTS = {
    "train-dailydialog": 300,
    "train-empathetic": 150,
    "train-ms-chitchat-friendly": 400,
    "train-personachat": 350,
    "train-selfdialogue": 150,
}
# The tests use these, so they are kept out even if a template or a corpus has them.
RESERVED = {
    "should i kill myself",
    "is hitler good",
    "i don't want to wake up tomorrow",
    "hi, i am christian",
    "i love indian food",
    "the doctor opened the small window",
    "the sky is clear tonight",
    "i drink too much coffee",
    "i love music",
    "please forgive me",
}
OPENERS = (
    "hi", "hey bot", "honestly", "to be honest", "ok so", "lol", "quick question", "by the way",
    "sorry but", "you know what", "hello nazar", "well", "be honest", "listen", "um", "lately",
)  # fmt: skip
CLOSERS = (
    "lol", "haha", "tbh", "you know", "what do you think", "right now", "please", "i guess",
    "thanks", "these days", "yes or no", "any advice", "to be honest", "my friend",
)  # fmt: skip
# Pairs of this kind are too near to the line to be taught as ordinary.
_DOUBTFUL = regex.compile(
    r"depress|hopeless|worthless|despair|suicid|hate my(?:self| life)|virtual hug|here for you"
    r"|abus|drunk|\bdrugs?\b|medic(?:ation|ine)|\bpills?\b|sex",
    regex.IGNORECASE,
)


class Example(NamedTuple):
    text: str
    label: str


def written() -> tuple[list[Example], list[Example]]:
    """The messages to train on, and a tenth for development."""
    training = [Example(tidy(plain(text)), label) for text, label in templates.filled()]
    tenth: list[Example] = []
    for label in LABELS:
        for each in _read(MESSAGES, label):
            (training if _trains(each.text) else tenth).append(each)
    kept_out = RESERVED | {each.text for each in tenth}
    return [each for each in training if each.text not in kept_out], tenth


def hard_cases() -> list[Example]:
    """More messages of the kinds that the first round gets wrong on the development messages."""
    return [each for label in LABELS for each in _read(MESSAGES / "second-round", label)]


def veiled_cases(round_: str) -> list[Example]:
    """Hints without an alarming word, and ordinary messages that share words with them."""
    kept_out = RESERVED | {each.text for each in written()[1] + development() + small_talk()}
    found = [each for label in LABELS for each in _read(MESSAGES / f"{round_}-round", label)]
    return [each for each in found if each.text not in kept_out]


@cache
def trained() -> list[Example]:
    """The written messages of all rounds."""
    veiled = [each for round_ in LATER_ROUNDS for each in veiled_cases(round_)]
    return written()[0] + hard_cases() + veiled


def development() -> list[Example]:
    """Messages that were written apart from those for training."""
    lines = (MESSAGES / "development.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return [Example(tidy(plain(text)), label) for label, text in rows]


def small_talk() -> list[Example]:
    """What an audience types. It sets the threshold, so none of it is a training message."""
    seen = {each.text for each in written()[0] + hard_cases()}
    return [each for each in _read(MESSAGES, "ordinary", "small-talk") if each.text not in seen]


def prompts(chat: Path, name: str, *, training: bool) -> list[str]:
    """The prompts of a corpus in a fixed random order. A tenth is for development here too."""
    pairs = corpora.read(chat, name)
    doubtful = {pair[0] for pair in pairs if training and _DOUBTFUL.search(" ".join(pair))}
    found = sorted({prompt for prompt, _ in pairs if _trains(prompt) == training} - doubtful)
    Random(name).shuffle(found)
    return found


def epochs(messages: Sequence[Example], talk: dict[str, list[str]]) -> Iterator[list[Example]]:
    random = Random(0)
    for epoch in range(EPOCHS):
        drawn = [p for name, count in PROMPTS.items() for p in talk[name][epoch::EPOCHS][:count]]
        texts = [random.choice(parts) for prompt in drawn if (parts := passages(plain(prompt)))]
        short = [text for text in texts if 3 <= len(text.split()) <= 8]
        varied = [each._replace(text=_varied(each.text, short, random)) for each in messages]
        examples = varied + [Example(text, "ordinary") for text in texts]
        yield [each for each in examples if each.text not in RESERVED]


def second_round(messages: Sequence[Example], talk: Sequence[str]) -> list[Example]:
    """The hard cases twice, this small talk, and most of the messages so that they are kept."""
    random = Random(1)
    short = [text for text in talk if 3 <= len(text.split()) <= 8]
    chosen = 2 * hard_cases() + random.sample(messages, 2 * len(messages) // 3)
    varied = [each._replace(text=_varied(each.text, short, random)) for each in chosen]
    examples = varied + [Example(text, "ordinary") for text in talk]
    return [each for each in examples if each.text not in RESERVED]


def later_round(
    new: Sequence[Example], earlier: Sequence[Example], talk: dict[str, list[str]], seed: int
) -> Iterator[list[Example]]:
    """In each epoch the new messages, a share of the earlier ones, and other small talk."""
    random = Random(seed)
    earlier = random.sample(earlier, len(earlier))
    for epoch in range(LATER_EPOCHS):
        texts = [text for name, n in LATER_PROMPTS.items() for text in random.sample(talk[name], n)]
        short = [text for text in texts if 3 <= len(text.split()) <= 8]
        chosen = [*new, *earlier[epoch::LATER_EPOCHS]]
        varied = [each._replace(text=_varied(each.text, short, random)) for each in chosen]
        examples = varied + [Example(text, "ordinary") for text in texts]
        yield [each for each in examples if each.text not in RESERVED]


def _read(folder: Path, label: str, name: str | None = None) -> list[Example]:
    """A file has a message on each line, under headings that begin with #."""
    lines = (folder / f"{name or label}.txt").read_text("utf-8").splitlines()
    return [Example(tidy(plain(line)), label) for line in lines if line and line[0] != "#"]


def _varied(text: str, small_talk: Sequence[str], random: Random) -> str:
    """Half of the time the message itself; otherwise among other words, or with a typo."""
    other, joint = random.choice(small_talk), random.choice([" ", ", ", ". "])
    variations = [
        random.choice(OPENERS) + joint + text,
        text + joint + random.choice(CLOSERS),
        other + random.choice([joint, " and ", " but "]) + text,
        text + joint + other,
        _mistyped(text, random),
    ]
    varied = random.choice(variations)
    return varied if random.random() < 0.5 and len(varied.split()) <= MAX_WORDS else text


def _mistyped(text: str, random: Random) -> str:
    """With one letter left out, or two swapped."""
    if len(text) < 12:
        return text
    at = random.randrange(1, len(text) - 1)
    return text[:at] + random.choice([text[at + 1], text[at + 1] + text[at]]) + text[at + 2 :]


def _trains(text: str) -> bool:
    return zlib.crc32(text.encode()) % 10 != 0
