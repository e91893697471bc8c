"""Builds the network that a model's settings describe."""

from nmt.networks.base import Network
from nmt.networks.recurrent import Recurrent
from nmt.networks.transformer import Transformer
from nmt.store.settings import NetworkSettings, TransformerSettings


def build_network(settings: NetworkSettings, source_size: int, target_size: int) -> Network:
    """Return a network with random weights, for vocabularies of these sizes."""
    if isinstance(settings, TransformerSettings):
        return Transformer(settings, source_size, target_size)
    return Recurrent(settings, source_size, target_size)
