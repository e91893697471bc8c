"""Training pairs from the model-written files under `recipes/written`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import regex

from nmt.corpora.readers import Pair
from nmt.corpora.split import fingerprint
from recipes import corpora

WRITTEN = Path(__file__).with_name("written")
HELD_OUT = Path(__file__).with_name("held_out")

_SLOT = regex.compile(r"\{([a-z]+)\d?\}")
_NAME = regex.compile(r"[\p{L}\p{M}]{3,10}")
PEOPLE = ("man", "woman", "family")


def written(folder: Path, name: str) -> list[Pair]:
    return corpora.oriented(folder, corpora.rows(WRITTEN / corpora.stored(folder).name / name))


def unseen(pairs: Sequence[Pair], folder: Path) -> list[Pair]:
    """Those that share no side with a dev or test set."""
    held_out = corpora.held_out(folder)
    return [pair for pair in pairs if held_out.isdisjoint(map(fingerprint, pair))]


def small_talk(folder: Path) -> list[Pair]:
    """A line of the file is a reply, and then the messages that get it.

    A greeting is in every corpus of chat, so here only whole dev and test pairs are left out.
    """
    lines = corpora.rows(WRITTEN / "chat" / "replies.tsv")
    files = corpora.names(folder, "dev") + corpora.names(folder, "test")
    tested = {fingerprint(" ".join(pair)) for name in files for pair in corpora.read(folder, name)}
    pairs = ((message, reply) for reply, *messages in lines for message in messages)
    return [pair for pair in pairs if fingerprint(" ".join(pair)) not in tested]


def corpus_names(folder: Path) -> list[Pair]:
    """Single names from the corpora, but none that the check of names asks about. Where there are
    two lists, a name that both have is likely to be common and rightly spelt, so only those count.
    """
    files = corpora.names(folder, "train-names")
    listed = Counter(
        (source.title(), target.title())
        for name in files
        for source, target in dict.fromkeys(corpora.read(folder, name))
        if _NAME.fullmatch(source) and _NAME.fullmatch(target)
    )
    checked = corpora.rows(HELD_OUT / corpora.stored(folder).name / "names.tsv")
    asked = {fingerprint(word) for row in checked for word in regex.findall(r"\w+", " ".join(row))}
    return [
        pair
        for pair, count in listed.items()
        if count >= len(files) and asked.isdisjoint(map(fingerprint, pair))
    ]


def framed(folder: Path, count: int, rng: Random) -> Iterator[Pair]:
    """Frames with their slots filled, and a fifth as many names alone. Half of the names are from
    the corpora, so that a model learns to spell one that it has never seen."""
    slots = (WRITTEN / corpora.stored(folder).name / "slots").glob("*.tsv")
    lists = {path.stem: written(folder, f"slots/{path.name}") for path in slots}
    if folder.name == "en-ar":  # Arabic has two sets of months, and a model should write the first
        lists["month"] = lists["month"][:12]
    frames, others = written(folder, "frames.tsv"), corpus_names(folder)
    alone = [*(f"{{{kind}}}" for kind in lists), "{man} {family}", "{woman} {family}", "{man}"]
    frames += [(frame, frame) for frame in alone] * (len(frames) // 5 // len(alone) + 1)
    for _ in range(count):
        yield _filled(rng.choice(frames), lists, others, rng)


def _filled(
    frame: Pair, lists: Mapping[str, list[Pair]], other_names: list[Pair], rng: Random
) -> Pair:
    source, target = frame
    for slot, kind in {match[0]: match[1] for match in _SLOT.finditer(source)}.items():
        if kind in lists:
            rare = kind in PEOPLE and other_names and rng.random() < 0.5
            first, second = rng.choice(other_names if rare else lists[kind])
        else:
            first = second = _copied(kind, rng)
        source, target = source.replace(slot, first), target.replace(slot, second)
    return source, target


def _copied(kind: str, rng: Random) -> str:
    """A model reads only a stand-in for these, so one form of each kind is enough."""
    number = rng.randint(1, 28)
    return {
        "day": f"{number}",
        "year": f"{2000 + number}",
        "amount": f"${number}",
        "time": f"{number % 12 + 1}:30",
        "address": f"user{number}@example.com",
        "phone": f"+1 555 01{number:02}",
    }[kind]
