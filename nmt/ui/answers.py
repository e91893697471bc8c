"""A visitor's latest answers, which serve again when only the view changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nmt.results.memory import array_bytes
from nmt.serving.proxy import Request

MOST_ANSWERS, MOST_BYTES = 16, 200_000_000


@dataclass(eq=False)
class _Entry:
    request: Request
    answer: Any
    size: int
    is_on_screen: bool = True


@dataclass
class Answers:
    """The least recently used answers are dropped first, once there are too many or they are too
    large. Those on the screen are kept, or every click would work them out again."""

    most_bytes: int = MOST_BYTES
    _entries: list[_Entry] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self._entries)

    def begin_run(self) -> None:
        for entry in self._entries:
            entry.is_on_screen = False

    def get(self, send: Callable[[Request], Any], request: Request) -> Any:
        entry = next((each for each in self._entries if each.request == request), None)
        if entry is None:
            answer = send(request)
            entry = _Entry(request, answer, array_bytes((request, answer)))
            self._entries = [*self._entries[1 - MOST_ANSWERS :], entry]
            while self.size > self.most_bytes and not self._entries[0].is_on_screen:
                self._entries.pop(0)
        else:
            entry.is_on_screen = True
            self._entries = [*(each for each in self._entries if each is not entry), entry]
        return entry.answer


def answers() -> Answers:
    kept: Answers = st.session_state.setdefault("answers", Answers())
    return kept
