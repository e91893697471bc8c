"""The models that a person has added, which are Hugging Face models and uploaded arrays.

Each has a small file in the data directory, so that the app can list it without loading it.
"""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from nmt.atomic import replacing
from nmt.results.model_info import ModelInfo

FOLDER = "added"


class AddedModel(msgspec.Struct, frozen=True):
    """Uploaded arrays can show only one text, which is their `fixed_text`."""

    info: ModelInfo
    fixed_text: str | None = None


def added_models(home: Path) -> dict[str, AddedModel]:
    """By name. A damaged file is left out, and adding its model again replaces it."""
    found = {}
    for path in (home / FOLDER).glob("*.json"):
        with suppress(OSError, msgspec.DecodeError, UnicodeError):
            model = _read(path, path.stat().st_mtime_ns)
            found[model.info.name] = model
    return dict(sorted(found.items()))


def remember(home: Path, model: AddedModel) -> None:
    (home / FOLDER).mkdir(parents=True, exist_ok=True)
    with replacing(_record(home, model.info.name)) as file:
        file.write(msgspec.json.encode(model))


def forget(home: Path, name: str) -> None:
    """Deletes uploaded arrays too. A Hugging Face model's files stay in that library's cache,
    which other programs share."""
    if (model := added_models(home).get(name)) and model.fixed_text is not None:
        (home / FOLDER / Path(name).name).unlink(missing_ok=True)
    _record(home, name).unlink(missing_ok=True)


def _record(home: Path, name: str) -> Path:
    return home / FOLDER / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"


@lru_cache(maxsize=256)  # Every run of a page lists the models.
def _read(path: Path, modified: int) -> AddedModel:
    return msgspec.json.decode(path.read_bytes(), type=AddedModel)
