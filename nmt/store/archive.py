"""Exports a run as a zip file, and imports one."""

import io
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from typing import IO

from nmt.errors import NazarError
from nmt.limits import MAX_UNPACKED, check_model_file
from nmt.store import runs
from nmt.store.folder import CARD_FILE, SETTINGS_FILE, WEIGHTS_FILE
from nmt.store.runs import Run, run_path

_TOKENIZERS = tuple(side + kind for side in ("source", "target") for kind in (".spm", ".json"))
_MODEL = (SETTINGS_FILE, WEIGHTS_FILE, CARD_FILE, *_TOKENIZERS, runs.RECIPE_FILE, runs.HISTORY_FILE)
_TO_RESUME = (runs.TRAIN_FILE, runs.VALIDATION_FILE, runs.LINKS_FILE, runs.CHECKPOINT_FILE)


def export_run(run: Run, *, resumable: bool = False) -> bytes:
    """Return a zip of the model and its history.

    A `resumable` one adds the corpus and checkpoint.
    """
    names = _MODEL + _TO_RESUME if resumable else _MODEL
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            if (run.path / name).is_file():
                archive.writestr(f"{run.path.name}/{name}", (run.path / name).read_bytes())
    return data.getvalue()


def import_run(file: IO[bytes] | Path, name: str) -> Run:
    """Save someone's zip as the run `name`. It appears only once all of it has been checked.

    Only files with known names are taken, and no path from the zip is ever used.
    """
    path = run_path(name)
    if path.exists():
        raise NazarError(f"A run called '{name}' already exists. Choose another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        run = Run(Path(scratch, name))
        run.path.mkdir()
        try:
            with zipfile.ZipFile(file) as archive:
                for known, member in _known_members(archive).items():
                    with archive.open(member) as data, (run.path / known).open("wb") as copy:
                        shutil.copyfileobj(data, copy)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise NazarError(f"Cannot read the zip: {error}") from error
        # Reading each part raises an error if it is missing or damaged.
        run.recipe(), run.history(), run.card(), run.weights()
        run.report(runs.Status("finished", "Imported."))
        run.path.rename(path)
    return Run(path)


def _known_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        path = PureWindowsPath(member.filename)  # This accepts both / and \ as separators.
        if path.anchor or ".." in path.parts:
            raise NazarError(f"The zip has a path that leaves its folder: {member.filename}")
        if path.name in members:
            raise NazarError(f"The zip has more than one {path.name}. Zip one run at a time.")
        if path.name in _MODEL:
            check_model_file(path.name, member.file_size)
        if path.name in _MODEL + _TO_RESUME:
            members[path.name] = member
    if sum(member.file_size for member in members.values()) > MAX_UNPACKED:
        raise NazarError(f"The zip unpacks to more than the limit of {MAX_UNPACKED >> 30} GB.")
    return members
