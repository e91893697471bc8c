"""The controls that say how a corpus is read: its sheet, header, two columns and direction."""

from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from nmt.corpora.columns import Columns
from nmt.corpora.formats import read_table, sheet_names
from nmt.corpora.header import find_header
from nmt.corpora.readers import Corpus
from nmt.corpora.tables import Table
from nmt.errors import NazarError
from nmt.ui.uploads import stamp

SWAP = "swap sides"
_WIDTH, _HEADERS_OFFERED = 178, 10


class _Start(NamedTuple):
    """The first rows of a table, with the header that they seem to have, if that is clear."""

    name: str
    labels: tuple[str, ...]
    separator: str
    rows: dict[int, list[str]]
    header: int | None

    def table(self) -> Table:
        rows = [self.rows.get(number, []) for number in range(1, max(self.rows, default=0) + 1)]
        return Table(self.name, lambda: iter(rows), self.labels, self.separator)


def read_as(paths: list[str], has_columns: bool = True, disabled: bool = False) -> Corpus:
    """The corpus at `paths`. Each control begins at what the file itself suggests."""
    corpus = Corpus(tuple(paths))
    if paths and has_columns and not disabled:
        with suppress(NazarError):  # reading the corpus gives the same message, below the controls
            corpus = _choose(corpus)
    swap = st.toggle("Swap the two sides", disabled=disabled, key=SWAP)
    return Corpus(corpus.paths, swap, corpus.columns, corpus.header, corpus.sheet)


def _choose(corpus: Corpus) -> Corpus:
    paths, identity = corpus.paths, repr((corpus.paths, stamp(corpus.paths)))
    sheets, sheet = _sheets(paths, identity), ""
    if len(sheets) > 1:
        sheet = st.selectbox("Sheet", sheets, key=f"sheet {identity}", width=_WIDTH)
    try:
        start = _start(paths, sheet, identity)
    except NazarError:
        return Corpus(paths, sheet=sheet)
    identity, header = f"{identity} {sheet}", start.header
    if not start.labels:
        offered = [0, *list(start.rows)[:_HEADERS_OFFERED]]
        offered += [header] if header and header not in offered else []
        header = st.selectbox(
            "Header",
            offered,
            None if header is None else offered.index(header),
            lambda n: f"Row {n}: {' | '.join(start.rows[n])[:60]}" if n else "No header",
            key=f"header {identity}",
            width=_WIDTH,
        )
    columns: tuple[str, ...] = ()
    if header is not None:
        with suppress(NazarError):
            columns = _two_columns(Columns.of(start.table(), header), f"{identity} {header}")
    return Corpus(paths, False, columns, header, sheet)


def _two_columns(columns: Columns, identity: str) -> tuple[str, ...]:
    """Their numbers from 1, or nothing until both are chosen."""
    if len(columns.labels) == 2:  # then only the direction is left to choose
        return ()
    suggested: tuple[int | None, ...] = None, None
    with suppress(NazarError):
        suggested = columns.pair()

    def described(column: int) -> str:
        example = next((row[column] for row in columns.body if row[column]), "")
        return f"{column + 1}: {(columns.labels[column] or example)[:40]}"

    chosen = [
        st.selectbox(
            f"{side} column",
            range(len(columns.labels)),
            index,
            described,
            key=f"{side} {identity}",
            width=_WIDTH,
        )
        for side, index in zip(("Source", "Target"), suggested, strict=True)
    ]
    numbers = tuple(str(column + 1) for column in chosen if column is not None)
    return numbers if len(numbers) == 2 else ()


@st.cache_data(max_entries=8, show_spinner=False)
def _sheets(paths: tuple[str, ...], identity: str) -> list[str]:
    return sheet_names(paths)


@st.cache_data(max_entries=8, show_spinner="Reading the corpus.")
def _start(paths: tuple[str, ...], sheet: str, identity: str) -> _Start:
    table, header = read_table(paths, sheet=sheet), None
    with suppress(NazarError):
        header = 0 if table.labels else find_header(table, ())
    return _Start(table.name, table.labels, table.separator, table.sample, header)
