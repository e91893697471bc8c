"""What a reader should know before trusting an output, in plain sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nmt.results.doubt import is_doubtful
from nmt.text.carried import in_source, in_target

if TYPE_CHECKING:
    from nmt.results.result import Result

MOST_NAMED, LONGEST_NAMED = 5, 40

CUT_OFF = "The output is cut off: the model had not ended its sentence when it was stopped."
LOW_CONFIDENCE = "The model has low confidence in this translation, so it may well be wrong."


def warnings_of(result: Result) -> Iterator[str]:
    """For one sentence. A text that the model was made to write is not its own to be doubted."""
    source = result.source
    copied = result.model.carries and not result.forced
    carried = {item.text for item in source.carried if copied}
    if words := [word for word in source.unreadable if word in carried]:
        yield f"The model cannot read {named(words)}. That is copied, not translated."
    if words := [word for word in source.unreadable if word not in carried]:
        yield f"The model cannot read {named(words)}. The output cannot reflect that."
    if result.forced:
        return
    if result.model.translates and (lost := _lost(result)):
        cause = "" if copied else " This model has no sure way to copy text."
        yield f"The translation has lost {named(lost)}.{cause}"
    placed = [item.text for item in source.carried if item.mark and not source.is_all_copied]
    if placed and not result.model.attends:
        yield f"Without attention, the model may put {named(placed)} in the wrong place."
    if not result.finished and result.model.task != "continuation":  # that has no end to reach
        yield CUT_OFF
    if is_doubtful(result):
        yield LOW_CONFIDENCE


def named(texts: Iterable[str]) -> str:
    """A short list for a sentence, each text in quotes."""
    distinct = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    shown = [
        f"“{t[:LONGEST_NAMED]}{'…' * (len(t) > LONGEST_NAMED)}”" for t in distinct[:MOST_NAMED]
    ]
    if distinct[MOST_NAMED:]:
        shown.append(f"{len(distinct) - MOST_NAMED} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _lost(result: Result) -> list[str]:
    """The items that the output lacks, whether or not the model has a way to copy them."""
    if result.model.carries:
        wanted = [item for item in result.source.carried if item.mark]
        found = result.target.carried
    else:
        latin = result.model.normaliser.carry.endswith("latin")
        items = in_source(result.source.text, "items-and-latin" if latin else "items")
        wanted = [item for item in items if item.text not in result.source.unreadable]
        found = in_target(result.text, wanted)
    return list(Counter(item.text for item in wanted) - Counter(item.text for item in found))
