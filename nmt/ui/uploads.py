"""Uploaded files as paths that the corpus readers can open. They last as long as the visit."""

import tempfile
from itertools import accumulate
from pathlib import Path

import streamlit as st

from nmt.corpora.files import text_files
from nmt.corpora.readers import Corpus
from nmt.errors import NazarError
from nmt.ui.visitor import CLASS_UPLOAD_MB, is_local

FORMATS = (
    "Tatoeba text, TSV, CSV, JSON Lines, TMX, two parallel files (the source first) or Cornell's "
    "two files; each also in a zip, gz or xz."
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
    if limit:
        sizes = (len(line) for file in text_files(paths) for line in file.lines("replace"))
        if any(total > limit << 20 for total in accumulate(sizes)):
            raise NazarError(f"The limit here is {limit} MB of text, unpacked.")
    return paths


def read_as(paths: list[str], has_columns: bool = True, disabled: bool = False) -> Corpus:
    """The corpus at `paths`, with the controls that say which side is which."""
    swap, columns = st.toggle("Swap the two sides", disabled=disabled), ""
    if has_columns:
        hint = "Columns, if there are more than two: 1,2"
        columns = st.text_input(
            "Columns", placeholder=hint, label_visibility="collapsed", disabled=disabled
        )
    return Corpus.of(paths, swap, columns)
