"""Every setting of a model, as data that is checked whenever it is read."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from nmt.limits import MAX_BEAM, MAX_TOKENS
from nmt.results.model_info import LengthBin
from nmt.text.normalise import Normaliser

# Format 2 only adds settings, whose defaults are what format 1 meant.
FORMAT = 2

Size = Annotated[int, Meta(ge=2, le=8192)]
Count = Annotated[int, Meta(ge=1, le=32)]
Index = Annotated[int, Meta(ge=0, le=32)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Language = Annotated[str, Meta(pattern=r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$")]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of all settings. They are immutable, and a misspelt name is an error."""


class RecurrentSettings(Settings, frozen=True, tag="recurrent", tag_field="family"):
    """The recurrent network. docs/networks.md explains each setting."""

    cell: Literal["gru", "lstm"] = "gru"
    width: Size = 256
    units: Size = 384
    encoder_layers: Count = 2
    bidirectional: bool = True
    chain_states: bool = False
    bridge: Literal["last", "summed", "joined"] = "joined"
    decoder_cells: Count = 2
    cells_before_attention: Index = 1
    score: Literal["additive", "dot", "scaled-dot", "general", "final-state", "none"] = "additive"
    attention_units: Size = 256
    residual: bool = True
    readout: Literal["linear", "tanh", "tied"] = "tied"
    dropout: Share = 0.1

    def __post_init__(self) -> None:
        if self.cells_before_attention > self.decoder_cells:
            raise ValueError("cells_before_attention cannot be more than decoder_cells")
        if self.bidirectional and self.bridge == "joined" and self.units % 2:
            raise ValueError("units must be even when the two directions are joined")

    @property
    def attention_shape(self) -> tuple[int, int]:
        """Layers and heads of cross-attention."""
        return (0, 0) if self.score in ("none", "final-state") else (1, 1)

    @property
    def directions(self) -> int:
        return 2 if self.bidirectional else 1

    @property
    def encoder_units(self) -> int:
        return self.units // self.directions if self.bridge == "joined" else self.units

    @property
    def memory_width(self) -> int:
        return self.encoder_units * self.directions

    @property
    def encoder_inputs(self) -> list[int]:
        """The input width of each encoder layer."""
        return [self.width] + [self.memory_width] * (self.encoder_layers - 1)

    @property
    def decoder_inputs(self) -> list[int]:
        """The input width of each decoder cell. The one after attention also takes the context."""
        widths = [self.width] + [self.units] * (self.decoder_cells - 1)
        if self.score != "none" and self.cells_before_attention < self.decoder_cells:
            widths[self.cells_before_attention] += self.memory_width
        return widths

    @property
    def readout_inputs(self) -> int:
        """The read-out's input width. A linear one takes the context only if no cell took it."""
        a_cell_took_it = self.cells_before_attention < self.decoder_cells
        if self.score == "none" or (self.readout == "linear" and a_cell_took_it):
            return self.units
        return self.units + self.memory_width


class TransformerSettings(Settings, frozen=True, tag="transformer", tag_field="family"):
    """A pre-norm Transformer with sinusoidal positions and a tied output layer."""

    width: Size = 256
    heads: Count = 4
    feed: Size = 768
    encoder_layers: Count = 3
    decoder_layers: Count = 2
    dropout: Share = 0.1

    def __post_init__(self) -> None:
        if self.width % self.heads or self.width % 2:
            raise ValueError("width must be even and a multiple of heads")

    @property
    def attention_shape(self) -> tuple[int, int]:
        """Layers and heads of cross-attention."""
        return self.decoder_layers, self.heads


NetworkSettings = RecurrentSettings | TransformerSettings


class SideSettings(Settings, frozen=True):
    """How the source or the target is tokenized. `longest` is the most tokens trained on."""

    language: Language = "und"
    tokens: Literal["subwords", "words", "characters"] = "subwords"
    normaliser: Normaliser = Normaliser()
    vocabulary: Annotated[int, Meta(ge=5, le=250_000)] = 6000
    least_count: Annotated[int, Meta(ge=1)] = 1
    longest: Annotated[int, Meta(ge=1, lt=MAX_TOKENS)] = 64


class ModelSettings(Settings, frozen=True):
    """The contents of a folder's `model.json`.

    A "translation" model takes one sentence at a time, and the others take the whole text. A "chat"
    model never writes a blocked word.

    `guided_heads` were trained to follow word alignments. The first attends to the source of the
    word being written, and a second to the source of the word just read. `scores` and `lengths` are
    keyed by test set. `doubt` holds the coefficients that decide when to warn of low confidence.
    """

    format: int
    network: NetworkSettings
    source: SideSettings
    target: SideSettings
    task: Literal["translation", "chat", "sequence"] = "translation"
    beam: Annotated[int, Meta(ge=1, le=MAX_BEAM)] = 1
    default_head: tuple[Index, Index] = (0, 0)
    guided_heads: tuple[tuple[Index, Index], ...] = ()
    scores: dict[str, dict[str, float]] = {}
    lengths: dict[str, list[LengthBin]] = {}
    doubt: dict[str, float] = {}

    def __post_init__(self) -> None:
        layers, heads = self.network.attention_shape
        named = (self.default_head, *self.guided_heads) if layers else self.guided_heads
        if any(layer >= layers or head >= heads for layer, head in named):
            raise ValueError(
                "default_head or guided_heads names a head that the network does not have"
            )
        check_carrying(self.source, self.target)


def check_carrying(source: SideSettings, target: SideSettings) -> None:
    if target.normaliser.carry != "nothing":
        raise ValueError("carry is a setting of the source")
    if source.normaliser.carry != "nothing" and {source.tokens, target.tokens} != {"subwords"}:
        raise ValueError("carry needs subwords on both sides")
