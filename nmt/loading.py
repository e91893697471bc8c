"""From a name, a folder or an object to a model. Each back end is imported only when needed."""

import os
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

from nmt.chat.anti_lm import anti_language_model
from nmt.chat.blocklist import Blocklist, blocked_words
from nmt.decoding.guards import Rules, SmallModelRules
from nmt.errors import NazarError
from nmt.model import Model
from nmt.results.model_info import HUB, Ability, ModelInfo
from nmt.store.catalogue import find
from nmt.store.settings import ModelSettings
from nmt.store.weights import Stored
from nmt.text.tokenizers import Tokenizer

NEEDS_PYTORCH = (
    "A Hugging Face model needs PyTorch and transformers. In Nazar's folder run: "
    "pip install '.[large]'"
)


def load(
    name: str | PathLike[str] | Any, tokenizer: Any = None, *, block_words: bool = False
) -> Model:
    """A model by its catalogue name, its folder or "hf:NAME", or a transformers model in memory.

    Nazar's own chatbots never write a blocked word. With `block_words`, nor does a Hugging Face
    model that writes freely; without it, that model's output is just what transformers gives.
    An .npz file gives a model that answers any text with the result in that file.

    >>> nmt.load("ar-en/transformer")
    >>> nmt.load("hf:openai-community/gpt2")
    >>> nmt.load(my_model, tokenizer=my_tokenizer)
    """
    if isinstance(name, str) and name.startswith(HUB):
        return _from_hugging_face(name, None, block_words)
    if isinstance(name, str | PathLike) and Path(name).suffix.lower() == ".npz":
        from nmt.backends.saved import SavedBackend

        return Model(SavedBackend(Path(name).expanduser()))
    if isinstance(name, str | PathLike):
        folder = find(name)
        weights = folder.stored_weights()
        return own_model(folder.settings, folder.source, folder.target, weights, folder.info)
    if not hasattr(name, "config"):
        raise NazarError(
            f"Give a model's name, its folder or a transformers model, not {type(name).__name__}."
        )
    if tokenizer is None:
        raise NazarError("Give the model's tokenizer too: nmt.load(model, tokenizer=tokenizer).")
    return _from_hugging_face(name, tokenizer, block_words)


def has_pytorch() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


def own_model(
    settings: ModelSettings,
    source: Tokenizer,
    target: Tokenizer,
    weights: Stored,
    info: ModelInfo | None = None,
) -> Model:
    """One of Nazar's own networks, from its parts."""
    from nmt.backends.litert.backend import LiteRTBackend

    backend = LiteRTBackend(settings, source, target, weights, info)
    if not backend.info.chats:
        return Model(backend, SmallModelRules(settings, source, target))
    blocklist = Blocklist(target.spellings, blocked_words())
    rules = SmallModelRules(settings, source, target, blocklist.blocks)
    return Model(backend, rules, anti_language_model)


def _from_hugging_face(model: Any, tokenizer: Any, block_words: bool) -> Model:
    if not has_pytorch():
        raise NazarError(NEEDS_PYTORCH)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from nmt.backends.huggingface.loading import backend_of
    from nmt.default_head import with_default_head

    backend = backend_of(model, tokenizer)
    backend.info = with_default_head(Model(backend))
    if not (block_words and (backend.info.writes_freely or backend.info.can(Ability.READ))):
        return Model(backend)
    backend.blocks = Blocklist(backend.spellings, blocked_words()).blocks
    return Model(backend, Rules(backend.blocks))
