"""Choosing a corpus, and seeing what training would make of it."""

from itertools import islice

import msgspec
import streamlit as st

from nmt.corpora.downloads import DOWNLOADS, cached_path, download
from nmt.corpora.generated import TASKS
from nmt.corpora.readers import Corpus, Pair
from nmt.corpora.survey import Survey, describe_dropped, survey
from nmt.corpora.tables import SAMPLE
from nmt.errors import NazarError
from nmt.figures.charts import length_histogram
from nmt.store.folder import ModelFolder
from nmt.store.presets import Preset
from nmt.text.scripts import check_sides
from nmt.ui.chrome import chart, say, table
from nmt.ui.reading import SWAP, read_as
from nmt.ui.uploads import FORMATS, stamp, uploaded
from nmt.ui.visitor import is_local

BUILT_IN, UPLOAD, PATH, DOWNLOAD = SOURCES = "Built in", "Upload", "Path", "Download"


def choose_corpus() -> tuple[Corpus | None, bool]:
    """The corpus, if one is chosen yet, and whether its files are uploads that will not last."""
    sources = SOURCES if is_local() else (BUILT_IN, UPLOAD)
    kind = st.segmented_control("Corpus", sources, default=BUILT_IN, required=True)
    paths: list[str] = []
    if kind == BUILT_IN:
        paths = [task] if (task := st.selectbox("Generated task", TASKS)) in TASKS else []
    elif kind == UPLOAD:
        paths = uploaded()
    elif kind == PATH and is_local():
        typed = st.text_input("File or folder", help=FORMATS), st.text_input("Second file, if any")
        paths = [path.strip().strip("\"'") for path in typed if path.strip()]
    elif is_local():
        paths = _downloaded()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = read_as(paths, has_columns=kind in (UPLOAD, PATH))
    return corpus if paths else None, kind == UPLOAD


def show_survey(corpus: Corpus, preset: Preset, base: ModelFolder | None) -> Survey:
    stamps = stamp(corpus.paths)
    reading = [preset.source, preset.target, preset.shared_vocabulary, preset.correct_spelling]
    found = _survey(
        corpus, preset, base, msgspec.json.encode([corpus, reading, stamps, repr(base)])
    )
    table(("Source", "Target"), found.first)
    if found.notes:
        say(" ".join(found.notes), "note")
    sides = ("Source", preset.source), ("Target", preset.target)
    for column, lengths, (name, side) in zip(st.columns(2), found.lengths, sides, strict=True):
        with column:
            chart(length_histogram(lengths, side.longest, f"{name} length in {side.tokens}"), name)
    about = "About " if found.estimated else ""
    say(f"{about}{found.kept:,} pairs are kept. {describe_dropped(found.dropped)}", "note")
    return found


def sides_fit(corpus: Corpus, base: ModelFolder) -> bool:
    """Whether the corpus runs in the direction of the model to fine-tune. If not, offers a swap."""
    start = _start(corpus, msgspec.json.encode([corpus, stamp(corpus.paths)]))
    try:
        check_sides(start, base.info.languages)
    except NazarError as error:
        say(str(error), "hint")
        st.button("Swap them", on_click=lambda: st.session_state.update({SWAP: not corpus.swap}))
        return False
    return True


@st.cache_data(max_entries=8, show_spinner=False)
def _start(_corpus: Corpus, identity: bytes) -> list[Pair]:
    return list(islice(_corpus.pairs(), SAMPLE))


@st.cache_data(max_entries=8, show_spinner="Reading the corpus.")
def _survey(_corpus: Corpus, _preset: Preset, _base: ModelFolder | None, identity: bytes) -> Survey:
    return survey(_corpus, _preset, _base)


def _downloaded() -> list[str]:
    name = st.selectbox("Public corpus", DOWNLOADS)
    if not cached_path(name).is_file():
        say(f"From {DOWNLOADS[name]}. It is fetched once and kept.", "note")
        if not st.button("Download it"):
            return []
        bar = st.progress(0.0, "Connecting.")
        download(
            name,
            lambda done, total: bar.progress(
                min(done / (total or 1 << 40), 1), f"{done / 1e6:.1f} MB"
            ),
        )
        bar.empty()
    return [str(cached_path(name))]
