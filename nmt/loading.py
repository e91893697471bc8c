"""From a name to a model. PyTorch is imported only for a model that needs it."""

import os
from importlib.util import find_spec
from os import PathLike

from nmt.errors import NazarError
from nmt.model import Model
from nmt.results.model_info import HUB
from nmt.store.catalogue import find


def load(name: str | PathLike[str]) -> Model:
    """A model by its catalogue name, such as "ar-en/transformer", its folder, or "hf:NAME"."""
    if not isinstance(name, str | PathLike):
        raise NazarError(f"Give a model's name or folder, not {type(name).__name__}.")
    if isinstance(name, str) and name.startswith(HUB):
        if not (find_spec("torch") and find_spec("transformers")):
            raise NazarError(
                "A Hugging Face model needs PyTorch and transformers. In Nazar's folder run: "
                "pip install '.[large]'"
            )
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from nmt.inference.hub import HubModel

        return HubModel(name)
    folder = find(name)
    return Model(
        folder.settings, folder.source, folder.target, folder.stored_weights(), folder.info
    )
