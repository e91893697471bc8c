"""For each shipped model: a preset, changes to it, and its data."""

from dataclasses import dataclass

from nmt.store.presets import PRESETS, Preset
from recipes import mixtures


@dataclass(frozen=True)
class ModelRecipe:
    preset: str
    mixture: mixtures.Mixture
    changes: dict[str, object]

    @property
    def settings(self) -> Preset:
        """For training from the start."""
        return PRESETS[self.preset].changed(_ON_A_GPU | self.changes)

    @property
    def going_on(self) -> Preset:
        """For one pass on a CPU, from weights that are already trained."""
        return self.settings.changed(_ONE_PASS)


_ON_A_GPU = {
    "training.batch": 8192,
    "training.batch_unit": "tokens",
    "training.rate": 0.003,
    "training.warmup": 300,
    "training.decay": "linear",
    "training.patience": 0,
    "training.evaluate_every": 2000,
}
# In one pass nothing is seen often enough to be learnt by heart, so no time goes to regularising.
_ONE_PASS = {
    "network.dropout": 0,
    "training.epochs": 1,
    "training.batch": 3072,
    "training.rate": 0.0008,
    "training.warmup": 50,
    "training.consistency": 0,
    "training.splitting": 0.03,
    "training.evaluate_every": 600,
}
_TRANSLATOR: dict[str, object] = {
    "source.longest": 63,
    "target.longest": 63,
    "target.vocabulary": 6000,
    "network.dropout": 0.2,
    "training.splitting": 0.1,
    "training.consistency": 1,
}
_ARABIC = _TRANSLATOR | {
    "source.vocabulary": 12_000,
    "source.normaliser.carry": "items-and-latin",
    "training.epochs": 12,
}
_HINDI = _TRANSLATOR | {
    "source.vocabulary": 8000,
    "source.normaliser.carry": "items",
    "training.epochs": 12,
}
_GUIDED = {
    "training.rate": 0.002,
    "training.consistency": 1.5,
    "training.guidance": 0.3,
    "training.epochs": 30,
}
_CAPITALS = {"source.normaliser.mark_capitals": True}
_CHAT: dict[str, object] = {
    "source.longest": 27,
    "target.longest": 17,
    "network.dropout": 0.15,
    "training.epochs": 14,
}
_LETTERS: dict[str, object] = {
    "network.units": 512,
    "network.dropout": 0.1,
    "source.longest": 63,
    "target.longest": 63,
    "training.optimizer": "adam",
    "training.rate": 0.004,
    "training.batch": 24_576,
    "training.epochs": 16,
}

RECIPES = {
    "ar-en/transformer": ModelRecipe("guided-transformer", mixtures.arabic, _ARABIC | _GUIDED),
    "ar-en/bahdanau": ModelRecipe("bahdanau", mixtures.arabic, _ARABIC),
    "ar-en/luong": ModelRecipe("luong", mixtures.arabic, _ARABIC),
    "ar-en/no-attention": ModelRecipe("no-attention", mixtures.arabic, _ARABIC),
    "en-hi/transformer": ModelRecipe(
        "guided-transformer", mixtures.hindi, _HINDI | _GUIDED | _CAPITALS
    ),
    "en-hi/bahdanau": ModelRecipe("bahdanau", mixtures.hindi, _HINDI),
    "en-hi/char-lstm": ModelRecipe("classic-char-lstm", mixtures.everyday_hindi, _LETTERS),
    "en-ar/transformer": ModelRecipe(
        "guided-transformer",
        mixtures.into_arabic,
        _HINDI | _GUIDED | _CAPITALS | {"target.vocabulary": 8000},
    ),
    "hi-en/transformer": ModelRecipe(
        "guided-transformer", mixtures.from_hindi, _ARABIC | _GUIDED | {"source.vocabulary": 6000}
    ),
    "chat/transformer": ModelRecipe(
        "chat-transformer", mixtures.chat, _CHAT | {"training.rate": 0.002}
    ),
    "chat/bahdanau": ModelRecipe("chat-bahdanau", mixtures.chat, _CHAT),
    "chat/no-attention": ModelRecipe("chat-no-attention", mixtures.chat, _CHAT),
}
