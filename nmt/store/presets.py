"""Named sets of settings for the two networks. Any setting in a preset can be changed."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.store.settings import (
    ModelSettings,
    NetworkSettings,
    RecurrentSettings,
    Settings,
    Share,
    SideSettings,
    TransformerSettings,
    check_carrying,
)
from nmt.text.normalise import Normaliser

Amount = Annotated[float, Meta(ge=0, le=100)]
StepCount = Annotated[int, Meta(ge=0, le=1_000_000)]


class TrainingSettings(Settings, frozen=True):
    """How a network is trained. A `clip`, `patience` or `guidance` of 0 turns that feature off.

    docs/training.md explains each setting.
    """

    epochs: Annotated[int, Meta(ge=1, le=100_000)] = 20
    batch: Annotated[int, Meta(ge=1, le=1_000_000)] = 1536
    batch_unit: Literal["tokens", "sentences"] = "tokens"
    optimizer: Literal["adam", "rmsprop"] = "adam"
    rate: Annotated[float, Meta(gt=0, le=1)] = 0.002
    warmup: StepCount = 500
    decay: Literal["inverse-sqrt", "linear", "none"] = "inverse-sqrt"
    smoothing: Share = 0.1
    clip: Amount = 1.0
    weight_decay: Amount = 0.1
    guidance: Amount = 0.0
    consistency: Amount = 0.0
    splitting: Share = 0.0
    patience: StepCount = 3
    evaluate_every: StepCount = 0
    unigram_start: bool = False
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class Preset(Settings, frozen=True):
    """A network, how its source and target are tokenized, and how it is trained."""

    network: NetworkSettings
    source: SideSettings
    target: SideSettings
    training: TrainingSettings = TrainingSettings()
    task: Literal["translation", "chat", "sequence"] = "translation"
    shared_vocabulary: bool = False
    correct_spelling: bool = False

    def __post_init__(self) -> None:
        check_carrying(self.source, self.target)
        if self.training.guidance and self.network.attention_shape == (0, 0):
            raise ValueError("guidance needs a network with attention")
        if self.shared_vocabulary and self.source.tokens != self.target.tokens:
            raise ValueError("a shared vocabulary needs the same kind of tokens on both sides")

    def changed(self, changes: Mapping[str, object]) -> "Preset":
        """Return a validated copy with `changes`, whose names are paths such as "network.units".

        Values may be given as text.
        """
        data = msgspec.to_builtins(self)
        for name, value in changes.items():
            *groups, field = name.split(".")
            group: Any = data
            for part in groups:
                group = group.get(part) if isinstance(group, dict) else None
            if not isinstance(group, dict) or field not in group:
                raise NazarError(f"This preset has no setting '{name}'. See: nmt presets NAME")
            group[field] = value
        try:
            return msgspec.convert(data, Preset, strict=False)
        except msgspec.ValidationError as error:
            raise NazarError(f"Bad setting: {str(error).replace('`$.', '`')}") from error

    def flattened(self) -> dict[str, Any]:
        """Return every setting under the name that `changed` takes."""

        def walk(value: Any, name: str) -> dict[str, Any]:
            if not isinstance(value, dict):
                return {name[1:]: value}
            return {k: v for key in value for k, v in walk(value[key], f"{name}.{key}").items()}

        return walk(msgspec.to_builtins(self), "")


FINE_TUNING = "fine-tuning"  # This takes the place of a preset's name.


def fine_tuning(base: ModelSettings) -> Preset:
    """Return a preset with a model's own settings, a lower rate and room for longer sentences."""
    source, target = (replace(s, longest=max(s.longest, 64)) for s in (base.source, base.target))
    training = TrainingSettings(epochs=5, rate=0.0003, warmup=100)
    return Preset(base.network, source, target, training, base.task)


def check_fits(preset: Preset, base: ModelSettings, same_network: bool) -> None:
    """Check that `preset` keeps the base model's tokens and, with `same_network`, all its sizes."""
    own = fine_tuning(base).flattened()
    for name, value in preset.flattened().items():
        kept = same_network or name == "network.width" or not name.startswith("network.")
        if kept and value != own.get(name) and not is_free_in_fine_tuning(name):
            raise NazarError(f"Fine-tuning keeps the model's {name}, which is {own.get(name)}.")


def is_free_in_fine_tuning(name: str) -> bool:
    free = ("score", "dropout", "longest", "language", "carry")
    return name.startswith("training.") or name.endswith(free)


_FOLDED = Normaliser(fold=True, lowercase=True, spell_dagger_alef=True)
_BARE = replace(_FOLDED, expand_contractions=True, strip_punctuation=True)
_TRANSFORMER = TransformerSettings(feed=1024, encoder_layers=4, decoder_layers=3)
_CHAT = RecurrentSettings(units=256, encoder_layers=1, attention_units=128, dropout=0.05)
_PIECES = SideSettings(normaliser=_FOLDED), SideSettings(vocabulary=5000)
_WORDS = (
    SideSettings(tokens="words", normaliser=_FOLDED, vocabulary=30_000),
    SideSettings(tokens="words", vocabulary=30_000),
)
_LETTERS = SideSettings(tokens="characters", normaliser=_FOLDED), SideSettings(tokens="characters")
_CHAT_WORDS = SideSettings(language="en", tokens="words", normaliser=_BARE, vocabulary=18_000)

_CLASSIC = RecurrentSettings(
    units=1024,
    encoder_layers=1,
    bidirectional=False,
    bridge="last",
    decoder_cells=1,
    attention_units=1024,
    residual=False,
    readout="linear",
    dropout=0.0,
)
_CLASSIC_CHAT = replace(
    _CLASSIC, cell="lstm", width=300, bidirectional=True, chain_states=True, bridge="summed"
)
_BY_SENTENCE = TrainingSettings(
    batch=128,
    batch_unit="sentences",
    rate=0.001,
    warmup=20,
    decay="none",
    smoothing=0.0,
    weight_decay=0.0,
)
_BY_64 = replace(_BY_SENTENCE, batch=64)

PRESETS = {
    "quick": Preset(
        replace(
            _CLASSIC,
            width=32,
            units=96,
            attention_units=48,
            bidirectional=True,
            bridge="joined",
            readout="tanh",
        ),
        *_LETTERS,
        replace(_BY_64, epochs=3, rate=0.01, warmup=50, decay="inverse-sqrt"),
    ),
    "transformer": Preset(_TRANSFORMER, *_PIECES, TrainingSettings(rate=0.0015)),
    "guided-transformer": Preset(
        _TRANSFORMER, *_PIECES, TrainingSettings(rate=0.0015, guidance=0.2)
    ),
    "bahdanau": Preset(RecurrentSettings(), *_PIECES),
    "luong": Preset(RecurrentSettings(score="scaled-dot"), *_PIECES),
    "no-attention": Preset(RecurrentSettings(score="final-state"), *_PIECES),
    "chat-transformer": Preset(
        TransformerSettings(encoder_layers=2, dropout=0.0),
        *_PIECES,
        TrainingSettings(rate=0.0015),
        task="chat",
    ),
    "chat-bahdanau": Preset(_CHAT, *_PIECES, task="chat"),
    "chat-no-attention": Preset(replace(_CHAT, score="final-state"), *_PIECES, task="chat"),
    "classic-bahdanau": Preset(replace(_CLASSIC, cells_before_attention=0), *_WORDS, _BY_SENTENCE),
    "classic-luong": Preset(
        replace(_CLASSIC, cell="lstm", score="dot", readout="tanh"), *_WORDS, _BY_SENTENCE
    ),
    "classic-char-lstm": Preset(
        replace(_CLASSIC, cell="lstm", width=64, units=256, score="none"),
        replace(_LETTERS[0], longest=78),
        replace(_LETTERS[1], longest=87),
        replace(_BY_64, optimizer="rmsprop", rate=0.002, epochs=100, patience=5),
    ),
    "classic-chat": Preset(
        replace(_CLASSIC_CHAT, units=300, encoder_layers=2, score="none"),
        replace(_CHAT_WORDS, least_count=3, longest=20),
        replace(_CHAT_WORDS, least_count=3, longest=20),
        _BY_64,
        task="chat",
        shared_vocabulary=True,
    ),
    "classic-chat-attention": Preset(
        replace(
            _CLASSIC_CHAT, encoder_layers=3, decoder_cells=3, cells_before_attention=2, dropout=0.3
        ),
        replace(_CHAT_WORDS, longest=18),
        replace(_CHAT_WORDS, longest=27),
        replace(_BY_64, unigram_start=True),
        task="chat",
        shared_vocabulary=True,
    ),
}
