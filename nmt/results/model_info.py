"""What pages and figures know of a model without loading it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, Literal, NamedTuple

from nmt.text.normalise import Normaliser

HUB = "hf:"
MEAN: Final = "mean"

Head = tuple[int, int]  # a layer, and a head of it
HeadChoice = int | Literal["mean"]  # one head of a layer, or the mean over its heads
ShownHead = tuple[int, HeadChoice]


class Ability(StrEnum):
    """What a back end declares that it can do. The value ends the sentence "This model cannot"."""

    WRITE = "write text"
    READ = "read a text without writing one"
    CONVERSE = "see earlier turns of a conversation"
    EDIT_ATTENTION = "have its attention edited"
    GRADIENTS = "give gradients"
    WHOLE_PASS = "run on a whole sequence at once"
    RECURRENT_STEPS = "show the steps of a recurrent decoder with attention"


class LengthBin(NamedTuple):
    """The chrF of a test set's sentences whose source has `shortest` to `longest` words."""

    shortest: int
    longest: int
    sentences: int
    chrf: float


@dataclass(frozen=True)
class ModelInfo:
    """`address` is what `nmt.load` takes, and `version` changes when the weights do.

    `family` describes the network to a reader; code asks what the model `can` do instead. `task`
    says what its input and output are:

    - "translation": one sentence at a time, into another language;
    - "chat": a message, and a reply to it;
    - "sequence": a string of symbols, such as a date, taken whole;
    - "text": any text taken whole, such as an instruction, and any output;
    - "continuation": the beginning of a text, and how it goes on;
    - "reading": a text, and no output;
    - "arrays": unknown, because only its attention and tokens were given.
    """

    name: str
    address: str
    family: str
    task: str
    weights: int
    attention_shape: tuple[int, int]
    abilities: frozenset[Ability] = frozenset()
    default_head: Head = (0, 0)
    guided_heads: tuple[Head, ...] = ()
    languages: tuple[str, str] = ("und", "und")
    normaliser: Normaliser = field(default_factory=Normaliser)
    beam: int = 1
    longest: int | None = None
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    lengths: dict[str, list[LengthBin]] = field(default_factory=dict)
    card: str = ""
    version: int = 0
    doubt: dict[str, float] = field(default_factory=dict)

    def can(self, ability: Ability) -> bool:
        return ability in self.abilities

    @property
    def attends(self) -> bool:
        return self.attention_shape != (0, 0)

    @property
    def translates(self) -> bool:
        """Whether it takes a text a sentence at a time, and should say the same in its output."""
        return self.task == "translation"

    @property
    def chats(self) -> bool:
        return self.task == "chat"

    @property
    def writes_freely(self) -> bool:
        """Whether it may say anything in answer to a text, and so needs guarding on a stage."""
        return self.task in ("chat", "text", "continuation")

    @property
    def carries(self) -> bool:
        """Whether amounts, addresses, emoji and unreadable scripts are copied through it."""
        return self.normaliser.carry.startswith("items")

    @property
    def unit(self) -> Literal["words", "pieces"]:
        """The labels that suit it. A string of symbols has no words."""
        return "pieces" if self.task == "sequence" else "words"

    def unguided(self, head: ShownHead) -> ShownHead:
        """`head`, or if that one is guided, the next one that was left to learn by itself."""
        layer, number = head
        if number == MEAN or head not in self.guided_heads:
            return head
        layers, heads = self.attention_shape
        first, count = layer * heads + number, layers * heads
        others = (divmod((first + n) % count, heads) for n in range(count))
        return next((other for other in others if other not in self.guided_heads), head)
