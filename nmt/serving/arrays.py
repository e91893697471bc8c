"""Uploaded attention arrays. Each is kept as a saved result, which loads as a model does."""

from pathlib import Path

import regex

from nmt.backends.saved import SavedBackend
from nmt.results.result import Result
from nmt.results.saving import SUFFIX
from nmt.store.added import FOLDER, AddedModel, added_models, remember

LONGEST_NAME, LONGEST_TEXT = 50, 200


def keep_arrays(home: Path, result: Result, file_name: str) -> AddedModel:
    """It is named after its file, with a number if that name is taken."""
    stem = regex.sub(r"[^\w-]+", "-", Path(file_name).stem)[:LONGEST_NAME].strip("-") or "arrays"
    taken = {name.casefold() for name in added_models(home)}
    name, number = stem + SUFFIX, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}{SUFFIX}"
    (home / FOLDER).mkdir(parents=True, exist_ok=True)
    result.save(path := home / FOLDER / name)
    # The text only stands for the arrays in a talk's list, so its beginning is enough.
    added = AddedModel(SavedBackend(path).info, result.source.text[:LONGEST_TEXT] or name)
    remember(home, added)
    return added
