"""The files of a task: `dev`, `test-*` and `train-*`, as TASK/NAME.tsv.xz or TASK/more/NAME.tsv.xz.

The tasks "en-ar" and "hi-en" have no folder: they read "ar-en" and "en-hi" the other way round.
"""

import lzma
from pathlib import Path

from nmt.corpora.readers import Pair
from nmt.corpora.split import fingerprint
from nmt.results.alignment import Link, parse_pharaoh
from nmt.store.examples import examples

REVERSED = {"en-ar": "ar-en", "hi-en": "en-hi"}


def stored(folder: Path) -> Path:
    """The folder that holds a task's files."""
    return folder.with_name(REVERSED.get(folder.name, folder.name))


def rows(path: Path) -> list[list[str]]:
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n").split("\t") for line in file]


def oriented(folder: Path, found: list[list[str]]) -> list[Pair]:
    """Rows of a stored file as the task's (source, target) pairs."""
    return [(row[1], row[0]) if folder.name in REVERSED else (row[0], row[1]) for row in found]


def read(folder: Path, name: str) -> list[Pair]:
    for path in stored(folder).rglob(f"{name}.tsv.xz"):
        return oriented(folder, rows(path))
    raise FileNotFoundError(f"{stored(folder)} has no {name}.tsv.xz")


def names(folder: Path, part: str) -> list[str]:
    files = stored(folder).rglob(f"{part}*.tsv.xz")
    return sorted(path.name.removesuffix(".tsv.xz") for path in files)


def held_out(folder: Path) -> set[int]:
    """The fingerprints of what no pair of our making may share a side with: the dev and test sets,
    the gold alignments and the pages' examples."""
    files = names(folder, "dev") + names(folder, "test")
    pairs = [pair for name in files for pair in read(folder, name)]
    pairs += gold_alignments(folder)[0]
    shown = (text for page in examples().values() for text in (*page.look, *page.more))
    return {*(fingerprint(side) for pair in pairs for side in pair), *map(fingerprint, shown)}


def gold_alignments(folder: Path) -> tuple[list[Pair], list[list[Link]]]:
    found = rows(stored(folder) / "gold-alignments.tsv")
    links = [parse_pharaoh(row[2]) for row in found]
    if folder.name in REVERSED:
        links = [[(j, i) for i, j in line] for line in links]
    return oriented(folder, found), links
