"""What a search may not write: a stray marker, a blocked word, a loop, or nothing at all."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import fmean

import regex

from nmt.decoding.constraints import Constraints
from nmt.store.settings import ModelSettings
from nmt.text.carried import MARKS
from nmt.text.tokenizers import Tokenizer
from nmt.text.tokens import END

# A phrase of this many characters is a loop if it recurs more than one of half that in the source.
PHRASE = 14
# Over ids as characters: the same tokens three times running, perhaps with one more between.
_THRICE = regex.compile(r"(.+?)(.?)\1\2\1", regex.DOTALL)

Ids = Sequence[int]


class Rules:
    """What a model may not write. `blocks` says whether a token completes a blocked word."""

    def __init__(self, blocks: Callable[[Ids, int], bool] | None = None) -> None:
        self._blocks = blocks

    def forbids(self, written: Ids, token: int) -> bool:
        """Whether not even a person may put `token` there."""
        return bool(self._blocks and self._blocks(written, token))

    def guard(self, source: Ids) -> "Guard":
        return Guard(self)


class Guard:
    """A model's rules, applied to the output of one source."""

    def __init__(self, rules: Rules) -> None:
        self._forbids = rules.forbids

    def allows(self, written: Ids, token: int) -> bool:
        return not self._forbids(written, token)

    def unmet(self, written: Ids) -> Constraints | None:
        """What the output must contain, if `written` lacks any of it."""
        return None


class SmallModelRules(Rules):
    """Nazar's own models are small enough to loop, or to write nothing, unless they are stopped."""

    def __init__(
        self,
        settings: ModelSettings,
        source: Tokenizer,
        target: Tokenizer,
        blocks: Callable[[Ids, int], bool] | None = None,
    ) -> None:
        super().__init__(blocks)
        marks = MARKS if settings.source.normaliser.carry != "nothing" else ""
        self.stand_ins = dict(zip(target.stand_ins(marks), source.stand_ins(marks), strict=True))
        self.written_as = {read: written for written, read in self.stand_ins.items()}
        self.chat, self.loops_barred = settings.task == "chat", settings.task != "sequence"
        texts = [each.decode(errors="replace") for each in target.spellings]
        controls = {i for i, text in enumerate(texts) if text < " " or text == "\x7f"}
        self.unwritten = controls - {END, *self.stand_ins}
        # The first space in a vocabulary of subwords is a byte, which a model never writes.
        self.space = max((i for i, text in enumerate(texts) if text == " "), default=None)
        self.sizes = list(map(len, texts))
        # With characters, the start of the next word would pass for a repeat.
        self.begins_word = [text[:1] == " " and not target.shows_spaces for text in texts]
        # An output opens with something to see, and a reply with a word: "..." fits any message.
        opening = regex.compile(r"[\w\ufffd]" if self.chat else r"\S")
        self.openers = {i for i, text in enumerate(texts) if opening.search(text)}
        self.must_wait = {i for i, text in enumerate(texts) if not text.isspace()} - self.openers
        size = fmean(len(each.decode(errors="replace")) for each in source.spellings[END + 1 :])
        self.source_phrase = max(2, round(PHRASE / 2 / size))

    def forbids(self, written: Ids, token: int) -> bool:
        return token in self.unwritten or bool(self._blocks and self._blocks(written, token))

    def guard(self, source: Ids) -> Guard:
        return SmallModelGuard(self, source)


class SmallModelGuard(Guard):
    def __init__(self, rules: SmallModelRules, source: Ids) -> None:
        super().__init__(rules)
        self._rules, self._source = rules, source

    def allows(self, written: Ids, token: int) -> bool:
        rules = self._rules
        return not (
            rules.forbids(written, token)
            or (token in rules.must_wait and rules.openers.isdisjoint(written))
            or (token in rules.stand_ins and self._spent(written, token))
            or (token in written and rules.loops_barred and self._loops(written, token))
        )

    def unmet(self, written: Ids) -> Constraints | None:
        rules = self._rules
        wanted = [rules.written_as[id_] for id_ in self._source if id_ in rules.written_as]
        constraints = Constraints(wanted, rules.space) if wanted else None
        return constraints if constraints and constraints.owed(written) else None

    def _spent(self, written: Ids, stand_in: int) -> bool:
        return written.count(stand_in) >= self._source.count(self._rules.stand_ins[stand_in])

    def _loops(self, written: Ids, token: int) -> bool:
        rules, ids, recurs, place = self._rules, (*written, token), 0, -1
        # A translation may need a word twice, as in "धीरे धीरे"; a reply does not.
        if rules.chat and token == written[-1] and rules.begins_word[token]:
            return True
        for _ in range(written.count(token)):
            place = written.index(token, place + 1)
            # For how many characters the end repeats what led up to that place.
            echo, back = 0, 0
            while back <= place and ids[place - back] == ids[-1 - back]:
                echo, back = echo + rules.sizes[ids[-1 - back]], back + 1
            recurs += echo >= PHRASE
            if back >= len(written) - place and self._stutters(written[place:], echo):
                return True
        return recurs > 0 and recurs >= self._source_repeats

    def _stutters(self, period: Ids, echo: int) -> bool:
        """Words three times running. The last time may lack a comma, and so a character."""
        return (
            echo >= 2 * sum(self._rules.sizes[id_] for id_ in period) - 1
            and any(self._rules.begins_word[id_] for id_ in period)
            and not self._source_stutters
        )

    @cached_property
    def _source_repeats(self) -> int:
        phrases = zip(*(self._source[i:] for i in range(self._rules.source_phrase)), strict=False)
        return max(Counter(phrases).values(), default=1)

    @cached_property
    def _source_stutters(self) -> bool:
        return not self._rules.chat and bool(_THRICE.search("".join(map(chr, self._source))))
