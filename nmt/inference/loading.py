"""From a name to a model. Each kind imports its own framework, and only when it is asked for."""

import os
from importlib.util import find_spec
from os import PathLike

from nmt.errors import NazarError
from nmt.inference.translator import Translator
from nmt.results.listing import HUB
from nmt.store.catalogue import find


def load(name: str | PathLike[str]) -> Translator:
    """A model by its catalogue name, such as "ar-en/transformer", its folder, or "hf:NAME"."""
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
    weights = folder.weights()  # a bad folder is refused before TensorFlow takes seconds to load
    from nmt.inference.model import Model

    return Model.load(folder, weights)
