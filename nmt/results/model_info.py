"""What pages and figures know of a model without loading it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nmt.text.normalise import Normaliser

HUB = "hf:"

Head = tuple[int, int]


class LengthBin(NamedTuple):
    """The chrF of a test set's sentences whose source has `shortest` to `longest` words."""

    shortest: int
    longest: int
    sentences: int
    chrf: float


@dataclass(frozen=True)
class ModelInfo:
    """`address` is what `nmt.load` takes, and `version` changes when the weights do."""

    name: str
    address: str
    family: Literal["recurrent", "transformer", "hub"]
    task: str
    weights: int
    attention_shape: tuple[int, int]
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

    @property
    def carries(self) -> bool:
        """Whether amounts, addresses, emoji and unreadable scripts are copied through it."""
        return self.normaliser.carry.startswith("items")

    @property
    def attends(self) -> bool:
        return self.attention_shape != (0, 0)

    @property
    def unit(self) -> Literal["words", "pieces"]:
        """The labels that suit it: a generated task has no words."""
        return "pieces" if self.task == "sequence" else "words"

    def unguided(self, head: Head) -> Head:
        """`head`, or if that one is guided the next that was left to learn by itself."""
        layers, heads = self.attention_shape
        first, count = head[0] * heads + head[1], layers * heads
        others = (divmod((first + n) % count, heads) for n in range(count))
        return next((other for other in others if other not in self.guided_heads), head)
