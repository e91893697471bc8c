"""A model is a folder: `model.json`, weights, two tokenizers and a card."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from safetensors import SafetensorError

from nmt.atomic import replacing
from nmt.errors import NazarError
from nmt.limits import check_model_file
from nmt.paths import app_path, data_path
from nmt.results.model_info import Ability, ModelInfo
from nmt.store.settings import FORMAT, ModelSettings, SideSettings, TransformerSettings
from nmt.store.sizes import size_of
from nmt.store.weights import Stored, Weights, all_in_float, pack, shapes, stored
from nmt.text.normalise import Normaliser
from nmt.text.tokenizers import TOKENIZERS, Tokenizer

SETTINGS_FILE, WEIGHTS_FILE, CARD_FILE = "model.json", "weights.safetensors", "card.md"

T = TypeVar("T")


class _Version(msgspec.Struct):
    format: int


@lru_cache(maxsize=16)
def _shared(kind: type[Tokenizer], data: bytes, normaliser: Normaliser) -> Tokenizer:
    """Return a cached tokenizer, since the models of one task share their tokenizers."""
    return kind(data, normaliser)


def info_of(settings: ModelSettings, source_size: int, target_size: int) -> ModelInfo:
    """Describe a model from its settings alone. The name and the address are left empty."""
    is_transformer = isinstance(settings.network, TransformerSettings)
    abilities = {Ability.WRITE, Ability.GRADIENTS}
    if settings.network.attention_shape != (0, 0):
        abilities.add(Ability.EDIT_ATTENTION)
        if not is_transformer:
            abilities.add(Ability.RECURRENT_STEPS)
    return ModelInfo(
        name="",
        address="",
        family="transformer" if is_transformer else "recurrent",
        task=settings.task,
        weights=size_of(settings.network, source_size, target_size).weights,
        attention_shape=settings.network.attention_shape,
        abilities=frozenset(abilities),
        default_head=settings.default_head,
        guided_heads=settings.guided_heads,
        languages=(settings.source.language, settings.target.language),
        normaliser=settings.source.normaliser,
        beam=settings.beam,
        longest=settings.source.longest,
        scores=settings.scores,
        lengths=settings.lengths,
        doubt=settings.doubt,
    )


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk. Each file is read when it is first needed, and none needs TensorFlow."""

    path: Path

    @cached_property
    def settings(self) -> ModelSettings:
        return self.read_versioned(SETTINGS_FILE, ModelSettings)

    @cached_property
    def source(self) -> Tokenizer:
        return self._tokenizer("source", self.settings.source)

    @cached_property
    def target(self) -> Tokenizer:
        return self._tokenizer("target", self.settings.target)

    @property
    def name(self) -> str:
        """The model's name: "ar-en/transformer", "runs/mine", or else just its folder's name."""
        shipped = self.path.is_relative_to(app_path("assets", "models"))
        saved = self.path.is_relative_to(data_path()) and self.path.parent.name == "runs"
        return "/".join(self.path.parts[-2:]) if shipped or saved else self.path.name

    @cached_property
    def info(self) -> ModelInfo:
        described = info_of(self.settings, len(self.source), len(self.target))
        address, version = str(self.path), self.version()
        return replace(
            described, name=self.name, address=address, version=version, card=self.card()
        )

    def version(self) -> int:
        """Return a number that changes whenever the weights are saved, or 0 if there are none."""
        path = self.path / WEIGHTS_FILE
        return path.stat().st_mtime_ns if path.is_file() else 0

    def card(self) -> str:
        return self.read(CARD_FILE, bytes.decode)

    def weights(self) -> Weights:
        return all_in_float(self.stored_weights())

    def stored_weights(self) -> Stored:
        """Return the weights as stored, after checking their count against the settings."""
        wanted = size_of(self.settings.network, len(self.source), len(self.target)).weights
        weights = self.read(WEIGHTS_FILE, stored)
        if (found := sum(map(math.prod, shapes(weights).values()))) != wanted:
            raise NazarError(
                f"The weights of '{self.path.name}' do not fit its settings: there are {found:,}, "
                f"not {wanted:,}."
            )
        return weights

    def read(self, name: str, parse: Callable[[bytes], T]) -> T:
        """Read and parse one file of the folder. Any error names the file."""
        try:
            check_model_file(name, (self.path / name).stat().st_size)
            return parse((self.path / name).read_bytes())
        except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise NazarError(f"Cannot read {name} of '{self.path.name}': {cause}") from error

    def read_versioned(self, name: str, kind: type[T]) -> T:
        version = self.read(name, msgspec.json.Decoder(_Version).decode).format
        if version > FORMAT:
            raise NazarError(
                f"'{self.path.name}' has format {version}, and this Nazar reads up to format "
                f"{FORMAT}. Upgrade Nazar."
            )
        return self.read(name, msgspec.json.Decoder(kind).decode)

    def write(self, name: str, data: bytes) -> None:
        with replacing(self.path / name) as file:
            file.write(data)

    def write_json(self, name: str, value: object) -> None:
        self.write(name, msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")

    def write_description(
        self, settings: ModelSettings, source: Tokenizer, target: Tokenizer, card: str
    ) -> None:
        """Write every file of the model except its weights."""
        self.write(f"source{source.suffix}", source.data)
        self.write(f"target{target.suffix}", target.data)
        self.write(CARD_FILE, card.encode())
        self.write_json(SETTINGS_FILE, settings)

    def write_weights(self, values: Weights, *, int8: bool = False) -> None:
        self.write(WEIGHTS_FILE, pack(values, int8=int8))

    def _tokenizer(self, name: str, side: SideSettings) -> Tokenizer:
        kind = TOKENIZERS[side.tokens]
        return self.read(name + kind.suffix, lambda data: _shared(kind, data, side.normaliser))
