"""The page's address: read into the controls on arrival, and written from them after each run.

It is read only on arrival, because while a person types, the browser's copy lags behind. Back and
Forward are arrivals too.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nmt.limits import MAX_CHARACTERS

Parse = Callable[[list[str]], object]


@dataclass
class _View:
    """What a run puts in the address, and the text of each of its typing boxes."""

    kept: dict[str, object] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)

    def is_choice_after(self, before: "_View") -> bool:
        """Typing does not count as a choice, even if it clears what was picked in the old text."""
        if all(before.typed.get(name, text) == text for name, text in self.typed.items()):
            return self.kept != before.kept
        others = self.kept.keys() - self.typed.keys()
        return any(self.kept[name] != before.kept.get(name) for name in others)


@dataclass
class _Address:
    """`returning` holds from Back or Forward until a run has reached its end."""

    page: str
    unread: dict[str, list[str]]
    returning: bool
    taken: set[str] = field(default_factory=set)
    refused: list[str] = field(default_factory=list)
    view: _View = field(default_factory=_View)
    before: _View | None = None
    first: str | None = None


class Written(NamedTuple):
    """`choices` counts those of the session, and `note` names any fault in the visitor's link."""

    query: str
    choices: int
    note: str


def begin(page: str) -> None:
    context = get_script_run_ctx()
    returning = context is not None and context.is_history_navigation
    if returning or "address" not in st.session_state or _now().page != page:
        given = {name: st.query_params.get_all(name) for name in st.query_params}
        st.session_state["address"] = _Address(page, given, returning)
    _now().view = _View()


def decides(name: str) -> bool:
    """Whether the address has yet to set `name`.

    A link sets only what it names. After Back or Forward, what is not named is at its default.
    """
    now = _now()
    return name in now.unread or (now.returning and name not in now.taken)


def take(name: str, parse: Parse) -> Any:
    """The value that the visitor arrived with, once. None if there is none, or it is bad."""
    _now().taken.add(name)
    if (values := _now().unread.pop(name, None)) is None:
        return None
    try:
        return parse(values)
    except ValueError:
        _now().refused.append(f"{name}={','.join(values)}")
        return None


def seed(name: str, key: str, parse: Parse, default: object, lasts: bool = True) -> dict[str, Any]:
    """Start the widget `key` from the address or else from `default`. Returns its arguments.

    A value that `lasts` is still there when the visitor comes back from another page.
    """
    if decides(name):
        value = take(name, parse)
        st.session_state[key] = default if value is None else value
    elif default is not None:
        st.session_state.setdefault(key, default)
    return {"key": key, "persist_state": "session" if lasts else None}


def keep(**values: object) -> None:
    """Put these in the address. None and False are left out."""
    _now().view.kept |= {
        name: 1 if value is True else value
        for name, value in values.items()
        if value is not False and value is not None and len(str(value)) <= MAX_CHARACTERS
    }


def keep_typed(name: str, text: str, default: str) -> None:
    """As `keep`, but a change of this text adds nothing to the browser's history."""
    _now().view.typed[name] = text
    keep(**{name: bool(text or default) and text})


def count_choice() -> None:
    """Makes the next address a new entry of the history, which Back undoes."""
    st.session_state["choices made"] = st.session_state.get("choices made", 0) + 1


def finish() -> Written:
    now = _now()
    now.refused += [f"{name}={','.join(values)}" for name, values in now.unread.items()]
    if now.before and now.view.is_choice_after(now.before):
        count_choice()
    now.unread, now.returning, now.before = {}, False, now.view
    kept, note = now.view.kept, ""
    query = "?" + urlencode(kept, doseq=True, safe="/", errors="replace") if kept else ""
    if now.first is None:
        now.first = query
    if now.refused and query == now.first:
        shortened = ", ".join(f"{each[:40]}…" if each[40:] else each for each in now.refused[:8])
        note = f"The link asked for something that is not here, so a default is shown: {shortened}"
    return Written(query, st.session_state.get("choices made", 0), note)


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
    return values[-1].replace("\r\n", "\n").replace("\r", "\n")  # as a browser's box holds them


def texts(most: int) -> Parse:
    def parse(values: list[str]) -> tuple[str, ...]:
        if len(values) > most or any(len(value) > MAX_CHARACTERS for value in values):
            raise ValueError
        return tuple(values)

    return parse


def line(values: list[str]) -> str:
    return " ".join(text(values).splitlines())


def _now() -> _Address:
    now: _Address = st.session_state["address"]
    return now
