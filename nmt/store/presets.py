"""Named architectures. Each is data for one of the two networks."""

from typing import Literal

from msgspec.structs import replace

from nmt.store.settings import (
    NetworkSettings,
    RecurrentSettings,
    Settings,
    SideSettings,
    TransformerSettings,
)
from nmt.text.normalise import Normaliser


class Preset(Settings, frozen=True):
    """A network and how its two sides are read."""

    network: NetworkSettings
    source: SideSettings
    target: SideSettings
    task: Literal["translation", "chat"] = "translation"


_FOLDED = Normaliser(fold=True, lowercase=True)
_BARE = replace(_FOLDED, expand_contractions=True, strip_punctuation=True)
_PIECES = SideSettings(normaliser=_FOLDED), SideSettings(vocabulary=5000)
_WORDS = (
    SideSettings(tokens="words", normaliser=_FOLDED, vocabulary=30_000),
    SideSettings(tokens="words", vocabulary=30_000),
)
_CHAT_WORDS = SideSettings(tokens="words", normaliser=_BARE, vocabulary=18_000)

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

PRESETS = {
    "transformer": Preset(TransformerSettings(), *_PIECES),
    "bahdanau": Preset(RecurrentSettings(), *_PIECES),
    "luong": Preset(RecurrentSettings(score="scaled-dot"), *_PIECES),
    "no-attention": Preset(RecurrentSettings(score="final-state"), *_PIECES),
    "classic-bahdanau": Preset(replace(_CLASSIC, cells_before_attention=0), *_WORDS),
    "classic-luong": Preset(replace(_CLASSIC, cell="lstm", score="dot", readout="tanh"), *_WORDS),
    "classic-char-lstm": Preset(
        replace(_CLASSIC, cell="lstm", width=64, units=256, score="none"),
        SideSettings(tokens="characters", normaliser=_FOLDED, longest=78),
        SideSettings(tokens="characters", longest=87),
    ),
    "classic-chat": Preset(
        replace(_CLASSIC_CHAT, units=300, encoder_layers=2, score="none"),
        replace(_CHAT_WORDS, least_count=3, longest=20),
        replace(_CHAT_WORDS, least_count=3, longest=20),
        task="chat",
    ),
    "classic-chat-attention": Preset(
        replace(
            _CLASSIC_CHAT, encoder_layers=3, decoder_cells=3, cells_before_attention=2, dropout=0.3
        ),
        replace(_CHAT_WORDS, longest=18),
        replace(_CHAT_WORDS, longest=27),
        task="chat",
    ),
}
