"""Uploaded files as paths that the corpus readers can open. They last as long as the visit."""

import tempfile
from itertools import accumulate
from pathlib import Path

import streamlit as st

from nmt.corpora.files import text_files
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
