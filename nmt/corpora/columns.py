"""Which two of a table's columns, a record's keys or a memory's languages are the pair."""

from collections.abc import Sequence

import regex

from nmt.errors import NazarError

_SOURCES = "source src input prompt question query context original from"
_TARGETS = "target tgt trg output reply response answer completion translation translated to"
_LANGUAGES = """
    arabic ar ara english en eng hindi hi hin french fr fra german de deu spanish es spa urdu ur
    persian fa chinese zh russian ru turkish tr italian it portuguese pt japanese ja
    العربية عربي الإنجليزية إنجليزي हिंदी हिन्दी अंग्रेज़ी
"""
_FILLERS = {"text", "sentence", "sentences", "phrase", "column", "col", "lang", "language"}


def _kind(label: str) -> str | None:
    """ "source", "target" or "text" for a label such as "src_text" or "English sentence"."""
    words = set(regex.split(r"[\s_()\d-]+", label.lower())) - {""}
    named = words - _FILLERS
    for kind, names in (("source", _SOURCES), ("target", _TARGETS)):
        if named & set(names.split()) and named <= {*names.split(), *_LANGUAGES.split()}:
            return kind
    return "text" if words and len(named) < 2 and named <= set(_LANGUAGES.split()) else None


def is_header(row: Sequence[str], wanted: Sequence[str], first: bool) -> bool:
    """Whether `row` names columns. Only a `first` row may do so with other words beside them."""
    cells = [cell.lower() for cell in row]
    if wanted and all(name.lower() in cells and not name.isdigit() for name in wanted):
        return True
    return len({cell for cell in cells if _kind(cell)}) >= 2 or (first and cells[0] == "id")


def two_columns(
    labels: Sequence[str], text: Sequence[int], wanted: Sequence[str], name: str
) -> tuple[int, int]:
    """The source's and the target's index in `labels`, of which those in `text` hold text.

    `wanted` names them, or numbers them from 1.
    """
    listed = ", ".join(labels)
    if wanted:
        index = {str(i + 1): i for i in range(len(labels))}
        index |= {label.lower(): i for i, label in enumerate(labels)}
        found = [index.get(label.lower()) for label in wanted]
        if len(found) != 2 or found[0] is None or found[1] is None or found[0] == found[1]:
            raise NazarError(f"Choose two different columns of {name}. It has: {listed}.")
        return found[0], found[1]
    if len(text) < 2:
        raise NazarError(f"{name} has fewer than two columns of text. It has: {listed}.")
    kinds = {i: _kind(labels[i]) for i in text}
    for kept in (
        ("source", "target", "text", None),
        ("source", "target", "text"),
        ("source", "target"),
    ):
        chosen = [i for i in text if kinds[i] in kept]
        if len(chosen) == 2:
            a, b = chosen
            return (b, a) if kinds[a] == "target" and kinds[b] != "target" else (a, b)
    raise NazarError(
        f"Cannot tell which two columns of {name} are the source and the target. It has: {listed}. "
        "Name them, as in --columns 1,2."
    )
