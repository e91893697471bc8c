"""A conversation with a chatbot, and the copy of it that lets a tab be reloaded.

A turn holds only the text of its reply. The attention is asked for when the turn is shown.
"""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.talks.scene import MAX_TURNS, Scene, Text
from nmt.text.spelling import Correction, correct_spelling

KEPT_TURNS = 100


class Asking(msgspec.Struct, frozen=True):
    """How a reply is asked for. The same again gives the same reply; no `seed` gives the best.

    `history` holds the earlier messages and replies that the model is given.
    """

    model: str
    temperature: float = 0.0
    seed: int | None = None
    history: Annotated[tuple[Text, ...], msgspec.Meta(max_length=MAX_TURNS)] = ()

    def scene(self, text: str) -> Scene:
        return Scene(
            (self.model,), text, temperature=self.temperature, seed=self.seed, history=self.history
        )


@dataclass(eq=False)
class Turn:
    """A message and its answer. `read` is what the model is given, after any correction.

    `asking` is None until the page has asked the model that is selected. `refusal` is what stands
    in place of a reply: an error, or a fixed reply. `dropped` counts the earlier turns that the
    model had no room for.
    """

    typed: str
    read: str
    corrections: list[Correction] = field(default_factory=list)
    asking: Asking | None = None
    reply: str | None = None
    dropped: int = 0
    refusal: NazarError | None = None
    is_checked: bool = False
    is_from_link: bool = False
    wants_another: bool = False
    repeated: bool = False

    @classmethod
    def of(
        cls,
        typed: str,
        correct: bool,
        asking: Asking | None = None,
        reply: str | None = None,
        dropped: int = 0,
    ) -> "Turn":
        try:
            check_text(typed)
        except NazarError as error:
            return cls(typed, typed, refusal=error)
        read, corrections = correct_spelling(typed) if correct else (typed, [])
        return cls(typed, read, corrections, asking, reply if asking else None, dropped)


class _SavedTurn(msgspec.Struct):
    """It comes back from the browser, so the page checks its texts as it does typed ones."""

    typed: str
    corrected: bool
    asking: Asking | None
    reply: Text | None = None
    dropped: int = 0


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

    def clear(self) -> None:
        self.turns, self.shown, self.linked = [], None, None

    def history_before(self, turn: Turn) -> tuple[str, ...]:
        """The earlier messages and replies. A turn that no model answered is left out."""
        earlier = self.turns[: self.turns.index(turn)]
        return tuple(text for each in earlier if each.reply for text in (each.read, each.reply))

    def open(self, text: str, asking: Asking) -> None:
        """Show the turn that an address names. If it is not here, add it after those it saw."""
        alike = [
            turn
            for turn in reversed(self.turns)
            if turn.read == text and (turn.asking.history if turn.asking else ()) == asking.history
        ]
        if not alike:
            self._add_linked(text, asking)
            return
        self.shown = turn = next((turn for turn in alike if turn.asking == asking), alike[0])
        if turn.asking != asking:  # Back has undone Another reply, or Forward has redone it.
            turn.asking, turn.reply, turn.refusal = asking, None, None
            turn.repeated = turn.is_checked = False

    def _add_linked(self, text: str, asking: Asking) -> None:
        history = asking.history
        for place in range(0, len(history) - 1, 2):
            then = Asking(asking.model, history=history[:place])
            earlier = Turn.of(history[place], False, then, history[place + 1])
            earlier.is_from_link = True
            self.add(earlier)
        self.linked = Turn.of(text, False, asking)
        self.add(self.linked)

    def saved(self) -> str:
        turns = [
            _SavedTurn(turn.typed, bool(turn.corrections), turn.asking, turn.reply, turn.dropped)
            for turn in self.turns
        ]
        return msgspec.json.encode(turns).decode()

    def restore(self, saved: str) -> None:
        """Put the turns from before a reload in front of those since. A damaged copy is ignored."""
        self.restored = True
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            earlier = msgspec.json.decode(saved, type=_Saved)
            since, shown, linked = self.turns, self.shown, self.linked
            self.turns = [Turn.of(*msgspec.structs.astuple(turn)) for turn in earlier]
            for turn in since:
                if turn is linked and turn.asking:
                    self.open(turn.read, turn.asking)
                    shown = self.shown if shown is turn else shown
                elif not turn.is_from_link:
                    self.add(turn)
            self.shown = shown
