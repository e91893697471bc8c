"""The names under which a network's weights are saved.

A weight is saved under its attribute path, such as "decoder.1.cross_attention.query.kernel", with
the substitutions below. Saved models depend on the result, so if you rename an attribute that holds
weights, add its stored name here.

A checkpoint also numbers the optimiser's variables in the order in which the layers were assigned
in `__init__`. That order must not change either.
"""

from collections.abc import Iterator

from nmt.networks.backend import keras
from nmt.networks.layers import Module

STORED_NAMES = {
    # The Transformer.
    "self_attention": "own",
    "self_attention_norm": "own_norm",
    "cross_attention": "cross",
    "cross_attention_norm": "cross_norm",
    "output_projection": "out",
    "feed_forward.expand": "feed_in",
    "feed_forward.contract": "feed_out",
    "feed_forward_norm": "feed_norm",
    # The recurrent network.
    "input_projection": "entry",
    "vocabulary_projection": "words",
}


def by_stored_name(module: Module) -> dict[str, keras.Variable]:
    """Return every weight of `module`, under the name that it is saved by."""
    return {_stored_name(path): variable for path, variable in _walk(module, "")}


def _stored_name(path: str) -> str:
    for attribute, stored in STORED_NAMES.items():
        path = path.replace(f".{attribute}.", f".{stored}.")
    return path.removeprefix(".")


def _walk(value: object, path: str) -> Iterator[tuple[str, keras.Variable]]:
    """Yield each variable under `value` with its attribute path, which begins with a dot."""
    if isinstance(value, keras.Variable):
        yield path, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _walk(item, f"{path}.{index}")
    elif isinstance(value, Module):
        for name, item in vars(value).items():
            if not name.startswith("_"):
                yield from _walk(item, f"{path}.{name}")
