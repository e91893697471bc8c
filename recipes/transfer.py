"""A starting point for a run, made from a trained parent model (after Zoph et al., 2016).

A parent of the same task gives all its weights. A parent of another task shares its English side,
and the child's other language takes the place of the parent's: Hindi to English starts from Arabic
to English, and English to Arabic from English to Hindi.
"""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

import nmt
from nmt.corpora.readers import Pair
from nmt.corpora.vocabulary import SUBWORD_SAMPLE
from nmt.store.catalogue import find
from nmt.store.folder import ModelFolder
from nmt.store.presets import Preset
from nmt.store.settings import FORMAT
from nmt.text.carried import MARKS
from nmt.text.tokenizers import TOKENIZERS, Tokenizer
from nmt.text.tokens import END
from recipes import corpora

Table = NDArray[np.float32]

PIVOT_SENTENCES, RIDGE = 20_000, 0.01


def child_of(parent: str, preset: Preset, pairs: Sequence[Pair], folder: Path, path: Path) -> Path:
    """Writes a model folder at `path`, with the settings of `preset`."""
    trained = find(parent)
    weights, sides = dict(trained.weights()), {"source": trained.source, "target": trained.target}
    if folder.name in corpora.REVERSED:
        column = int(folder.name.startswith("en-"))
        name, settings = (("source", preset.source), ("target", preset.target))[column]
        sample = Random(0).sample(pairs, min(len(pairs), SUBWORD_SAMPLE))
        texts = (pair[column] for pair in sample)
        new = TOKENIZERS[settings.tokens].learn(texts, settings.normaliser, settings.vocabulary)
        weights[f"{name}.table"] = _table(new, sides[name], weights[f"{name}.table"], folder)
        sides[name] = new
    path.mkdir()
    described = replace(
        trained.settings,
        format=FORMAT,
        network=preset.network,
        source=preset.source,
        target=preset.target,
    )
    ModelFolder(path).write_description(described, sides["source"], sides["target"], "")
    ModelFolder(path).write_weights(weights)
    return path


def _table(new: Tokenizer, old: Tokenizer, table: Table, folder: Path) -> Table:
    """Embeddings for the `new` vocabulary, in the space of the parent's `table` for the `old` one.

    The shipped model of the opposite direction has embeddings for the new language, in a space of
    its own. A linear map between the spaces is fitted so that a sentence and its translation get
    the same sum of embeddings.
    """
    opposite = find(f"{corpora.REVERSED[folder.name]}/transformer")
    arabic, hindi = _arabic_and_hindi(folder.with_name("ar-en"))
    if folder.name == "en-ar":
        known, own, texts, others = opposite.source, "source.table", arabic, hindi
    else:
        known, own, texts, others = opposite.target, "target.table", hindi, arabic
    features = _pooled(new, known, opposite.weights()[own])
    sums = np.array([features[new.plain_ids(text)[:-1]].sum(0) for text in texts])
    wanted = np.array([table[old.plain_ids(text)[:-1]].sum(0) for text in others])
    gram = sums.T @ sums
    ridge = RIDGE * np.trace(gram) / len(gram) * np.eye(len(gram))
    mapped = features @ np.linalg.solve(gram + ridge, sums.T @ wanted)
    mapped *= np.linalg.norm(table, axis=1).mean() / np.linalg.norm(mapped, axis=1).mean()
    # Markers, bytes, stand-ins and punctuation mean the same in both vocabularies.
    same = {spelling: id_ for id_, spelling in enumerate(old.spellings) if id_ > END}
    for id_, spelling in enumerate(new.spellings):
        if id_ <= END or spelling in same:
            mapped[id_] = table[same.get(spelling, id_)]
    return np.asarray(mapped, np.float32)


def _pooled(new: Tokenizer, known: Tokenizer, table: Table) -> Table:
    """For each new piece, the embedding of the known piece with its spelling, or else the mean of
    the pieces that spell it."""

    def plain(spelling: bytes) -> str:
        text = spelling.decode(errors="ignore").strip(MARKS)
        return " " * text.startswith(" ") + known.normaliser(text)

    ids = {spelling.decode(errors="ignore"): id_ for id_, spelling in enumerate(known.spellings)}
    pieces = ([ids[t]] if t in ids else known.plain_ids(t)[:-1] for t in map(plain, new.spellings))
    return np.array([table[each or [END]].mean(0) for each in pieces])


def _arabic_and_hindi(arabic_english: Path) -> tuple[list[str], list[str]]:
    """No corpus here pairs the two, so the English of Arabic pairs is translated into Hindi."""
    pairs = [
        p for name in ("tatoeba", "aralects") for p in corpora.read(arabic_english, f"train-{name}")
    ]
    arabic, english = zip(*Random(0).sample(pairs, min(len(pairs), PIVOT_SENTENCES)), strict=True)
    results = nmt.load("en-hi/transformer").translate(english, beam=1)
    return list(arabic), [result.text for result in results]
