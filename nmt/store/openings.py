"""Each translation page's first example as its model translates it, shown while TensorFlow starts.

`python -m recipes.openings` records them again, and a test holds them to the models.
"""

from functools import cache

import msgspec
import numpy as np

from nmt.paths import app_path
from nmt.results.listing import Listing
from nmt.results.runners_up import RunnerUp
from nmt.results.translation import Translation
from nmt.text.tokens import Tokenized

FILE = app_path("assets", "openings.json")
ARRAYS = ("probabilities", "attention", "encoder_attention", "decoder_attention")


class Recorded(msgspec.Struct):
    source: Tokenized
    target: Tokenized
    runners_up: list[list[RunnerUp]]
    arrays: dict[str, object]


@cache
def _recorded() -> dict[str, Recorded]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, Recorded])


def opening(model: Listing, text: str) -> Translation | None:
    """What `model` gives for `text` with its default search, if that was recorded."""
    found = _recorded().get(model.name)
    if found is None or found.source.text != text:
        return None
    arrays = {name: np.array(values, np.float32) for name, values in found.arrays.items()}
    chances, (cross, encoder, decoder) = arrays[ARRAYS[0]], map(arrays.get, ARRAYS[1:])
    return Translation(
        model, found.source, found.target, chances, found.runners_up, cross, encoder, decoder
    )
