"""Works out a network's size and cost from its settings, without building it."""

from typing import NamedTuple

from nmt.errors import NazarError
from nmt.limits import MAX_WEIGHTS
from nmt.store.settings import NetworkSettings, RecurrentSettings, TransformerSettings


class NetworkSize(NamedTuple):
    """The number of weights, and how many are multiplied for each source and each target token."""

    weights: int
    per_source_token: int
    per_target_token: int


def size_of(settings: NetworkSettings, source_size: int, target_size: int) -> NetworkSize:
    """Return the size of a network, or raise an error if it is over the limit."""
    tables = (source_size + target_size) * settings.width
    if isinstance(settings, TransformerSettings):
        encoder, decoder, tied = *_transformer(settings), True
    else:
        encoder, decoder, tied = *_recurrent(settings, target_size), settings.readout == "tied"
    tied_output = target_size * settings.width if tied else 0
    size = NetworkSize(tables + encoder + decoder, encoder, decoder + tied_output)
    if size.weights > MAX_WEIGHTS:
        raise NazarError(
            f"This network would have {size.weights / 1e6:,.0f} million weights; the limit is "
            f"{MAX_WEIGHTS / 1e6:,.0f} million."
        )
    return size


def _linear(inputs: int, outputs: int) -> int:
    return (inputs + 1) * outputs


def _transformer(s: TransformerSettings) -> tuple[int, int]:
    norm = 2 * s.width
    attention = norm + 4 * _linear(s.width, s.width)
    block = attention + norm + _linear(s.width, s.feed) + _linear(s.feed, s.width)
    return s.encoder_layers * block + norm, s.decoder_layers * (block + attention) + norm


def _recurrent(s: RecurrentSettings, target_size: int) -> tuple[int, int]:
    def cell(inputs: int, units: int) -> int:
        if s.cell == "gru":
            return _linear(inputs, 3 * units) + _linear(units, 3 * units)
        return _linear(inputs + units, 4 * units)

    encoder = s.directions * sum(cell(inputs, s.encoder_units) for inputs in s.encoder_inputs)
    if s.bridge == "joined":
        encoder += (1 if s.cell == "gru" else 2) * _linear(s.memory_width, s.units)
    decoder = sum(cell(inputs, s.units) for inputs in s.decoder_inputs)
    if s.score == "additive":
        encoder += s.memory_width * s.attention_units
        decoder += _linear(s.units, s.attention_units) + s.attention_units
    elif s.score == "general":
        encoder += s.memory_width * s.units
    readout = {
        "linear": _linear(s.readout_inputs, target_size),
        "tanh": _linear(s.readout_inputs, s.units) + _linear(s.units, target_size),
        "tied": _linear(s.readout_inputs, s.width) + 2 * s.width,
    }
    return encoder, decoder + readout[s.readout]
