"""The page's address: read into the controls on arrival, and written from them after each run.

It is read only on arrival, because while a person types, the browser's copy lags behind.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from nmt.limits import MAX_CHARACTERS

Parse = Callable[[list[str]], object]


@dataclass
class _Address:
    page: str
    unread: dict[str, list[str]]
    refused: list[str] = field(default_factory=list)
    kept: dict[str, object] = field(default_factory=dict)
    first: str | None = None


def begin(page: str) -> None:
    if "address" not in st.session_state or _now().page != page:
        given = {name: st.query_params.get_all(name) for name in st.query_params}
        st.session_state["address"] = _Address(page, given)
    _now().kept = {}


def take(name: str, parse: Parse) -> Any:
    """The value that the visitor arrived with, once. None if there is none, or it is bad."""
    if (values := _now().unread.pop(name, None)) is None:
        return None
    try:
        return parse(values)
    except ValueError:
        _now().refused.append(f"{name}={','.join(values)}")
        return None


def seed(
    name: str, key: str, parse: Parse, default: object = None, lasts: bool = True
) -> dict[str, Any]:
    """Start the widget `key` from the address or else from `default`. Returns its arguments.

    A value that `lasts` is still there when the visitor comes back from another page.
    """
    if (value := take(name, parse)) is not None:
        st.session_state[key] = value
    elif default is not None:
        st.session_state.setdefault(key, default)
    return {"key": key, "persist_state": "session" if lasts else None}


def keep(**values: object) -> None:
    """Put these in the address. None and False are left out."""
    _now().kept |= {
        name: 1 if value is True else value
        for name, value in values.items()
        if value is not False and value is not None and len(str(value)) <= MAX_CHARACTERS
    }


def finish() -> tuple[str, str]:
    """The query for this run, and a note on any fault in the one that the visitor came with."""
    now = _now()
    now.refused += [f"{name}={','.join(values)}" for name, values in now.unread.items()]
    now.unread = {}
    query = "?" * bool(now.kept) + urlencode(now.kept, doseq=True, safe="/", errors="replace")
    if now.first is None:
        now.first = query
    if not now.refused or query != now.first:
        return query, ""
    shortened = ", ".join(each[:40] + "…" * (len(each) > 40) for each in now.refused[:8])
    return (
        query,
        f"The link asked for something that is not here, so a default is shown: {shortened}",
    )


def one_of(options: Collection[str]) -> Parse:
    return lambda values: some_of(options, 1)(values[-1:])[0]


def some_of(options: Collection[str], most: int) -> Callable[[list[str]], list[str]]:
    def parse(values: list[str]) -> list[str]:
        if len(values) > most or any(value not in options for value in values):
            raise ValueError
        return list(dict.fromkeys(values))

    return parse


def number(low: float, high: float, kind: Callable[[str], float] = int, first: int = 0) -> Parse:
    """With `first` at 1, the address counts from 1 and the value from 0."""

    def parse(values: list[str]) -> float:
        if not low <= (value := kind(values[-1]) - first) <= high:
            raise ValueError
        return value

    return parse


def flag(values: list[str]) -> bool:
    return one_of(("0", "1", "false", "true"))(values) in ("1", "true")


def text(values: list[str]) -> str:
    if len(values[-1]) > MAX_CHARACTERS:
        raise ValueError
    return " ".join(values[-1].splitlines())


def _now() -> _Address:
    now: _Address = st.session_state["address"]
    return now
