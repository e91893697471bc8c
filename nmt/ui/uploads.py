"""Uploaded files as paths that the corpus readers can open. They last as long as the visit."""

import tempfile
from pathlib import Path

import streamlit as st

FORMATS = (
    "Tatoeba text, TSV, CSV, JSON Lines, TMX, two parallel files (the source first) or Cornell's "
    "two files; each also in a zip, gz or xz."
)


def uploaded() -> list[str]:
    files = st.file_uploader("One or two files", accept_multiple_files=True, help=FORMATS)
    if "uploads" not in st.session_state:
        st.session_state["uploads"] = tempfile.TemporaryDirectory(prefix="nazar-")
    paths = []
    for file in files:
        path = Path(st.session_state["uploads"].name, Path(file.file_id).name, Path(file.name).name)
        if not path.exists():
            path.parent.mkdir()
            path.write_bytes(file.getbuffer())
        paths.append(str(path))
    return paths
