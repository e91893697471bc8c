"""A search that cannot end before every stand-in of the source is written.

It follows dynamic beam allocation (Post and Vilar, 2018). A hypothesis that writes a stand-in
against the model's wish would at once lose to one that puts it off, so hypotheses compete only
with those that owe as many. Each such group is a bank.
"""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from nmt.text.tokens import END

T = TypeVar("T")

# How many banks beyond the leader's are kept, and how many hypotheses in each.
BANKS_AHEAD, BANK_SIZE = 6, 2


class Constraints:
    """The `stand_ins` that one output must have. A stand-in usually follows the token `space`."""

    def __init__(self, stand_ins: Sequence[int], space: int | None) -> None:
        self._wanted, self._space = Counter(stand_ins), space

    def owed(self, written: Sequence[int]) -> list[int]:
        return [
            id_ for id_, count in self._wanted.items() for _ in range(count - written.count(id_))
        ]

    def bank(self, written: Sequence[int]) -> int:
        """The steps still needed: a space and a stand-in for each that is owed."""
        owed = len(self.owed(written))
        return 2 * owed - bool(owed and written[-1] == self._space)

    def tokens(
        self, written: Sequence[int], offered: list[int], room: int, was_ending: bool
    ) -> list[int]:
        """What may come next, given the likeliest tokens and the `room` that the output has left.

        A model that wants to end, or `was_ending` a step ago, would only ramble if it were let, so
        it must write what it owes.
        """
        if not (owed := self.owed(written)):
            return offered
        spaced = self._space is None or (bool(written) and written[-1] == self._space)
        due = owed if spaced or self._space is None else [self._space]
        if offered[0] == END or (was_ending and spaced) or room <= 2 * len(owed) + 1:
            offered = []
        return list(dict.fromkeys([*(id_ for id_ in offered if id_ != END), *due]))


def allocate(ranked: Sequence[T], banks: Sequence[int], width: int) -> list[T]:
    """The best `width` of `ranked`, and the best few of each bank that owes less than the best."""
    taken: Counter[int] = Counter()
    kept = []
    for place, (each, bank) in enumerate(zip(ranked, banks, strict=True)):
        ahead = bank == 0 or 0 <= banks[0] - bank <= BANKS_AHEAD
        if place < width or (ahead and taken[bank] < BANK_SIZE):
            kept.append(each)
            taken[bank] += 1
    return kept
