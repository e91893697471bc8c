"""Saving a result to a file, and opening any file that holds one."""

import io
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import IO

import numpy as np

from nmt.atomic import replacing
from nmt.errors import NazarError
from nmt.limits import MAX_ALIGNMENTS, MAX_FILE_SENTENCES, MAX_RESULT
from nmt.results.arrays import from_arrays
from nmt.results.npz import read_npz
from nmt.results.paragraph import join
from nmt.results.records import DESCRIPTION, from_record, to_record
from nmt.results.result import Result
from nmt.results.toolkits import parse_alignments

SUFFIX = ".npz"


def save(result: Result, path: str | PathLike[str]) -> None:
    """What `Result.save` does."""
    file = Path(path).expanduser()
    if file.suffix.lower() != SUFFIX:
        raise NazarError(f"The file's name must end in {SUFFIX}. For a figure, use nmt.export.")
    arrays = to_record(result)
    if (size := sum(array.nbytes for array in arrays.values())) > MAX_RESULT:
        raise NazarError(
            f"This result has {size >> 20:,} MB; the limit is {MAX_RESULT >> 20:,} MB."
        )
    try:
        with replacing(file) as stream:
            np.savez(stream, **arrays)  # type: ignore[arg-type]
    except OSError as error:
        raise NazarError(f"Cannot write {path}: {error.strerror}.") from error


def open(path: str | PathLike[str]) -> Result:
    """The result that `result.save` wrote, or any other file that `read_result` takes.

    >>> nmt.export(nmt.open("result.npz"), "figure.png")
    """
    if not isinstance(path, str | PathLike):
        raise NazarError(f"Give the path of a file, not {type(path).__name__}.")
    try:
        with Path(path).expanduser().open("rb") as file:
            return _read(file, Path(path).name)
    except OSError as error:
        raise NazarError(f"Cannot read {path}: {error.strerror}.") from error


def read_result(data: bytes, file_name: str, source: bytes | None = None) -> Result:
    """The result in an uploaded file.

    That is a saved result, an .npz file with the arrays `attention`, `source` and perhaps `target`,
    or a toolkit's soft alignments, whose first `MAX_FILE_SENTENCES` become `result.sentences`.
    `source` is the contents of Marian's input file.

    >>> read_result(upload.getvalue(), upload.name).sentences
    """
    return _read(io.BytesIO(data), PureWindowsPath(file_name).name, source)


def _read(file: IO[bytes], name: str, source: bytes | None = None) -> Result:
    if name.lower().endswith(SUFFIX) or file.read(4) == b"PK\x03\x04":  # as every zip file begins
        return _from_npz(file, name)
    file.seek(0)
    sentences = parse_alignments(file.read(MAX_ALIGNMENTS + 1), name, source)
    parts = list(islice(sentences, MAX_FILE_SENTENCES + 1))
    if len(parts) > MAX_FILE_SENTENCES:
        note = f"Only the first {MAX_FILE_SENTENCES} sentences of {name} are shown."
        parts = [replace(parts[0], notes=(*parts[0].notes, note)), *parts[1:-1]]
    return join("\n".join(part.source.text for part in parts), parts)


def _from_npz(file: IO[bytes], name: str) -> Result:
    arrays = read_npz(file, name)
    if DESCRIPTION in arrays:
        return from_record(arrays, name)
    if not {"attention", "source"} <= arrays.keys():
        raise NazarError(
            f"{name} is not a saved result, and it lacks the arrays 'attention' and 'source'. "
            f"It has {', '.join(arrays) or 'no arrays':.200}."
        )
    return from_arrays(arrays["attention"], arrays["source"], arrays.get("target"), name=name)
