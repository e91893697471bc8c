"""Uploaded files as paths that the corpus readers can open. They last as long as the visit."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from nmt.corpora.formats import unpacks_to_more
from nmt.errors import NazarError
from nmt.ui.visitor import CLASS_UPLOAD_MB, is_local

FORMATS = (
    "A spreadsheet, CSV, TSV, Tatoeba text, JSON, JSON Lines, Parquet, TMX, two parallel files "
    "(the source first) or Cornell's two files; each also in a zip, gz, bz2 or xz."
)


def uploaded() -> list[str]:
    limit = None if is_local() else CLASS_UPLOAD_MB
    files = st.file_uploader(
        "One or two files", accept_multiple_files=True, help=FORMATS, max_upload_size=limit
    )
    if "uploads" not in st.session_state:
        st.session_state["uploads"] = tempfile.TemporaryDirectory(prefix="nazar-")
    paths = []
    for file in files:
        path = Path(st.session_state["uploads"].name, Path(file.file_id).name, Path(file.name).name)
        if not path.exists():
            path.parent.mkdir()
            path.write_bytes(file.getbuffer())
        paths.append(str(path))
    if limit and unpacks_to_more(paths, limit << 20):
        raise NazarError(f"The limit here is {limit} MB of text, unpacked.")
    return paths


def stamp(paths: Sequence[str]) -> list[tuple[int, int]]:
    """It changes when the files do."""
    given = [Path(path).expanduser() for path in paths]
    files = [file for path in given for file in (path, *path.glob("*")) if file.exists()]
    return [(stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, files)]
