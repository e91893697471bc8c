"""The attention scores of a recurrent decoder, from Bahdanau et al. (2015) and Luong et al. (2015).

A score says how well a query, which is a decoder state, matches one of the encoder's states.
"""

from nmt.networks.backend import Tensor, ops
from nmt.networks.layers import Linear, Module
from nmt.store.settings import RecurrentSettings


class AdditiveScore(Module):
    """Bahdanau's score: v · tanh(W query + U state)."""

    def __init__(self, settings: RecurrentSettings) -> None:
        super().__init__()
        self.query = Linear(settings.units, settings.attention_units)
        self.key = Linear(settings.memory_width, settings.attention_units, bias=False)
        self.energy = Linear(settings.attention_units, 1, bias=False)

    def project_keys(self, states: Tensor) -> Tensor:
        """Return the keys [B, S, attention_units] of `states` [B, S, memory_width]."""
        return self.key(states)

    def call(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Return the scores [B, T, S] of `queries` [B, T, units] against the `keys`."""
        hidden = ops.tanh(ops.expand_dims(self.query(queries), 2) + ops.expand_dims(keys, 1))
        return ops.squeeze(self.energy(hidden), -1)


class MultiplicativeScore(Module):
    """Luong's scores: "dot" is query · state, and "general" is query · W state.

    "scaled-dot" is "dot" divided by √units, as in the Transformer.
    """

    def __init__(self, settings: RecurrentSettings) -> None:
        super().__init__()
        self.units = settings.units
        self.scale = settings.units**-0.5 if settings.score == "scaled-dot" else 1.0
        general = settings.score == "general"
        self.key = Linear(settings.memory_width, settings.units, bias=False) if general else None

    def project_keys(self, states: Tensor) -> Tensor:
        """Return the keys [B, S, units] of `states` [B, S, memory_width]."""
        if self.key is not None:
            return self.key(states)
        if states.shape[-1] != self.units:
            # The encoder's two directions are each as wide as the query, so they are added.
            states = states[..., : self.units] + states[..., self.units :]
        return states * self.scale

    def call(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Return the scores [B, T, S] of `queries` [B, T, units] against the `keys`."""
        return ops.matmul(queries, ops.transpose(keys, (0, 2, 1)))


def make_score(settings: RecurrentSettings) -> AdditiveScore | MultiplicativeScore | None:
    """Return the score that `settings` name, or None for a network without attention."""
    if settings.attention_shape == (0, 0):
        return None
    if settings.score == "additive":
        return AdditiveScore(settings)
    return MultiplicativeScore(settings)
