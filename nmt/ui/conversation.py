"""A conversation with the chatbot, and the copy of it that lets a tab be reloaded."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.results.result import Result
from nmt.text.spelling import Correction, correct_spelling

KEPT_TURNS = 100


class Asking(msgspec.Struct, frozen=True):
    """How a reply is asked for. The same again gives the same reply; no `seed` gives the best."""

    model: str
    temperature: float = 0.0
    seed: int | None = None


@dataclass(eq=False)
class Turn:
    """A message and its answer. `read` is what the model is given, after any correction.

    `asking` is None until the page has asked the model that is selected. `refusal` is what stands
    in place of a reply: an error, or a fixed reply.
    """

    typed: str
    read: str
    corrections: list[Correction] = field(default_factory=list)
    asking: Asking | None = None
    reply: Result | None = None
    refusal: NazarError | None = None
    wants_another: bool = False
    repeated: bool = False

    @classmethod
    def of(cls, typed: str, correct: bool, asking: Asking | None = None) -> "Turn":
        try:
            check_text(typed)
        except NazarError as error:
            return cls(typed, typed, refusal=error)
        read, corrections = correct_spelling(typed) if correct else (typed, [])
        return cls(typed, read, corrections, asking)


class _SavedTurn(msgspec.Struct):
    """It holds no reply: that is worked out again, so the browser's copy need not be trusted."""

    typed: str
    corrected: bool
    asking: Asking | None


_Saved = Annotated[list[_SavedTurn], msgspec.Meta(max_length=KEPT_TURNS)]


@dataclass
class Conversation:
    """`linked` is the turn that only the address has told of, until the tab's copy is read."""

    turns: list[Turn] = field(default_factory=list)
    shown: Turn | None = None
    linked: Turn | None = None
    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    restored: bool = False

    def add(self, turn: Turn) -> None:
        self.turns = [*self.turns, turn][-KEPT_TURNS:]
        self.shown = turn

    def show(self, turn: Turn, another: bool = False) -> None:
        self.shown = turn
        turn.wants_another |= another

    def open(self, text: str, asking: Asking) -> None:
        """Show the turn that an address names. It is added only if it is not here."""
        alike = [turn for turn in reversed(self.turns) if turn.read == text]
        if not alike:
            self.linked = Turn.of(text, False, asking)
            self.add(self.linked)
            return
        self.shown = turn = next((turn for turn in alike if turn.asking == asking), alike[0])
        if turn.asking != asking:  # Back has undone Another reply, or Forward has redone it
            turn.asking, turn.reply, turn.refusal, turn.repeated = asking, None, None, False

    def saved(self) -> str:
        turns = [_SavedTurn(t.typed, bool(t.corrections), t.asking) for t in self.turns]
        return msgspec.json.encode(turns).decode()

    def restore(self, saved: str) -> None:
        """Put the turns from before a reload in front of those since. A damaged copy is ignored."""
        self.restored = True
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            earlier = msgspec.json.decode(saved, type=_Saved)
            since, shown, linked = self.turns, self.shown, self.linked
            self.turns = [Turn.of(turn.typed, turn.corrected, turn.asking) for turn in earlier]
            for turn in since:
                if turn is linked and turn.asking:
                    self.open(turn.read, turn.asking)
                    shown = self.shown if shown is turn else shown
                else:
                    self.add(turn)
            self.shown = shown
