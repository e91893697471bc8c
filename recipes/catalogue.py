"""For each shipped model: a preset, changes to it, its data, and the model that it starts from."""

from dataclasses import dataclass, field

from recipes import mixtures


@dataclass(frozen=True)
class Recipe:
    preset: str
    mixture: mixtures.Mixture
    start: str
    epochs: int
    changes: dict[str, object] = field(default_factory=dict)


ANNEALED = {"training.decay": "linear", "training.patience": 0, "training.warmup": 100}
_ARABIC = {
    "source.normaliser.carry": "numbers-and-latin",
    "source.longest": 41,
    "target.longest": 41,
}
_HINDI = _ARABIC | {"source.normaliser.carry": "numbers"}
_CHAT: dict[str, object] = {"source.longest": 27, "target.longest": 17}
_RECURRENT = {"training.rate": 0.001, "network.dropout": 0.2}
_GUIDED = {"training.rate": 0.001, "training.guidance": 0.3}
_NEW = {"training.rate": 0.003, "training.warmup": 200}

RECIPES = {
    "ar-en/bahdanau": Recipe(
        "bahdanau", mixtures.arabic, "ar-en/bahdanau", 1, _ARABIC | _RECURRENT
    ),
    "ar-en/luong": Recipe("luong", mixtures.arabic, "ar-en/bahdanau", 1, _ARABIC | _RECURRENT),
    "ar-en/no-attention": Recipe(
        "no-attention", mixtures.arabic, "ar-en/no-attention", 1, _ARABIC | _RECURRENT
    ),
    "ar-en/transformer": Recipe(
        "guided-transformer", mixtures.arabic, "ar-en/transformer", 2, _ARABIC | _GUIDED
    ),
    "en-hi/bahdanau": Recipe(
        "bahdanau",
        mixtures.hindi,
        "en-hi/bahdanau",
        2,
        _HINDI
        | {
            "training.rate": 0.0015,
            "training.warmup": 200,
            "training.seed": 1,
            "network.dropout": 0.25,
        },
    ),
    "en-hi/transformer": Recipe(
        "guided-transformer", mixtures.hindi, "en-hi/transformer", 2, _HINDI | _GUIDED
    ),
    "en-hi/char-lstm": Recipe(
        "classic-char-lstm",
        mixtures.everyday_hindi,
        "",
        5,
        {
            "training.optimizer": "adam",
            "training.rate": 0.006,
            "network.dropout": 0.05,
            "source.longest": 63,
            "target.longest": 63,
        },
    ),
    "chat/transformer": Recipe(
        "chat-transformer", mixtures.chat, "chat/transformer", 1, _CHAT | {"training.rate": 0.001}
    ),
    "chat/bahdanau": Recipe("chat-bahdanau", mixtures.chat, "chat/transformer", 2, _CHAT | _NEW),
    "chat/no-attention": Recipe(
        "chat-no-attention", mixtures.chat, "chat/transformer", 2, _CHAT | _NEW
    ),
}
