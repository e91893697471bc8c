"""A file of sentences, translated and listed by chrF or confidence."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import streamlit as st

from nmt.corpora.files import text_files
from nmt.corpora.readers import Pair
from nmt.corpora.survey import describe_dropped
from nmt.errors import NazarError
from nmt.figures.drawings import test_rows
from nmt.figures.exports import csv_bytes
from nmt.figures.slides import compose
from nmt.limits import MAX_TEST_LINES
from nmt.results.model_info import ModelInfo
from nmt.results.result import Result
from nmt.results.scores import ScoredSentence
from nmt.serving.worker import WorkerError
from nmt.store.runs import VALIDATION_FILE, saved_runs
from nmt.talks.scene import Scene
from nmt.text.scripts import check_sides
from nmt.ui import browser, visitor
from nmt.ui.asking import remote
from nmt.ui.chrome import say
from nmt.ui.explore.cost import is_large
from nmt.ui.explore.picks import remembered
from nmt.ui.guard import check_for
from nmt.ui.reading import read_as
from nmt.ui.uploads import uploaded

UPLOAD = "An uploaded file"
SLICE, LARGE_MODEL_SLICE, ROWS = 24, 2, 10


def draw(scene: Scene, result: Result) -> None:
    if not (home := visitor.home()):
        say("Uploads are offered only to a visitor at the machine that runs Nazar.", "hint")
        return
    model, dropped = result.model, Counter[str]()
    pairs = tuple(islice(_chosen_pairs(model, home, dropped), MAX_TEST_LINES + 1))
    if len(pairs) > MAX_TEST_LINES:
        raise NazarError(f"The limit here is {MAX_TEST_LINES:,} lines. For more, use nmt evaluate.")
    if dropped:
        say(describe_dropped(dropped), "note")
    if not pairs:
        return
    check_sides(pairs, model.languages)
    outcomes = dict(enumerate(_translated(model, pairs, scene.beam)))
    lines = {index: line for index, line in outcomes.items() if isinstance(line, ScoredSentence)}
    if failed := [(i + 1, cause) for i, cause in outcomes.items() if isinstance(cause, str)]:
        say(
            f"Left out: {len(failed)} of {len(pairs):,}. Line {failed[0][0]}: {failed[0][1]}",
            "hint",
        )
    orders = ["chrF", "Confidence"] if pairs[0][1] else ["Confidence"]
    with st.container(horizontal=True, vertical_alignment="center"):
        order = st.segmented_control(
            "List by", orders, default=orders[0], required=True, label_visibility="collapsed"
        )
        best_first = st.toggle("The best first")
        page = st.pagination(math.ceil(len(lines) / ROWS)) if len(lines) > ROWS else 1
        ranked = sorted(
            lines.items(), key=lambda item: getattr(item[1], order.lower()), reverse=best_first
        )
        st.download_button(
            "Download as CSV",
            lambda: csv_bytes(
                [("line", *ScoredSentence._fields), *((i + 1, *line) for i, line in ranked)]
            ),
            "test-set.csv",
            "text/csv",
            on_click="ignore",
        )
    picked, pick = remembered("line", None, hash(pairs))
    shown = ranked[(page - 1) * ROWS : page * ROWS]
    browser.drawing(test_rows(shown, model.languages, picked), "lines", pick)
    if picked is not None and int(picked) in lines:
        sentences = remote(model).sentences(text=lines[int(picked)].source, beam=scene.beam)
        for index, sentence in enumerate(sentences):
            browser.figure(compose(scene, [sentence])[0], f"line{index}", reserved=22)
        browser.mount("scroll", "scroll-line", panel=picked, to="line0", block="nearest")


def _chosen_pairs(model: ModelInfo, home: Path, dropped: Counter[str]) -> Iterator[Pair]:
    runs = {
        f"The validation part of {run.name}": run
        for run in saved_runs(home).values()
        if (run.path / VALIDATION_FILE).is_file()
    }
    own = f"The validation part of {model.name}"
    options = sorted([UPLOAD, *runs], key=lambda option: option != own)
    source = st.selectbox("Sentences", options, width=420) if runs else UPLOAD
    if source != UPLOAD:
        return runs[source].pairs(VALIDATION_FILE)
    paths = uploaded()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        alone = st.toggle("It has one sentence a line, and no references")
        corpus = read_as(paths, disabled=alone)
    if alone or not paths:
        return ((line.strip(), "") for f in text_files(paths) for line in f.lines() if line.strip())
    return corpus.pairs(dropped)


def _translated(
    model: ModelInfo, pairs: tuple[Pair, ...], beam: int | None
) -> list[ScoredSentence | str]:
    """Each pair's line, or why it has none.

    It goes in slices, so that progress shows and a rerun loses no work.
    """

    def tested(part: tuple[Pair, ...]) -> list[ScoredSentence | str]:
        try:
            check_for(model, *(source for source, _ in part))
            return list(remote(model, keep=False).test(part, beam))
        except WorkerError:
            raise
        except NazarError as error:
            return [each for pair in part for each in tested((pair,))] if part[1:] else [str(error)]

    subject = model.address, model.version, beam, pairs
    if st.session_state.get("tested", (None,))[0] != subject:
        st.session_state["tested"] = subject, []
    lines: list[ScoredSentence | str] = st.session_state["tested"][1]
    bar = st.empty()
    while (done := len(lines)) < len(pairs):
        bar.progress(done / len(pairs), f"Translated {done:,} of {len(pairs):,}.")
        end = done + (LARGE_MODEL_SLICE if is_large(model) else SLICE)
        lines[done:end] = tested(pairs[done:end])
    bar.empty()
    return lines
