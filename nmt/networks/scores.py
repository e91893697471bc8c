"""How a recurrent decoder scores source states: Bahdanau et al. (2015), Luong et al. (2015)."""

from keras import ops

from nmt.networks.backend import Tensor
from nmt.networks.layers import Linear, Part
from nmt.store.settings import RecurrentSettings


class Additive(Part):
    """v · tanh(W query + U state)"""

    def __init__(self, settings: RecurrentSettings) -> None:
        super().__init__()
        self.query = Linear(settings.units, settings.attention_units)
        self.key = Linear(settings.memory_width, settings.attention_units, bias=False)
        self.energy = Linear(settings.attention_units, 1, bias=False)

    def keys(self, states: Tensor) -> Tensor:
        """What `call` needs of `states` [B, S, width], worked out once a sentence."""
        return self.key(states)

    def call(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Scores [B, T, S] for `queries` [B, T, units]."""
        hidden = ops.tanh(ops.expand_dims(self.query(queries), 2) + ops.expand_dims(keys, 1))
        return ops.squeeze(self.energy(hidden), -1)


class Multiplicative(Part):
    """query · state; divided by √units if "scaled-dot"; query · W state if "general"."""

    def __init__(self, settings: RecurrentSettings) -> None:
        super().__init__()
        self.units = settings.units
        self.scale = settings.units**-0.5 if settings.score == "scaled-dot" else 1.0
        general = settings.score == "general"
        self.key = Linear(settings.memory_width, settings.units, bias=False) if general else None

    def keys(self, states: Tensor) -> Tensor:
        if self.key is not None:
            return self.key(states)
        if states.shape[-1] != self.units:  # two directions, each as wide as the query
            states = states[..., : self.units] + states[..., self.units :]
        return states * self.scale

    def call(self, queries: Tensor, keys: Tensor) -> Tensor:
        return ops.matmul(queries, ops.transpose(keys, (0, 2, 1)))


def make_score(settings: RecurrentSettings) -> Additive | Multiplicative | None:
    if settings.attention_shape == (0, 0):
        return None
    return (Additive if settings.score == "additive" else Multiplicative)(settings)
