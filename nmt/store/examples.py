"""The examples that teach, their glosses, and further sentences to draw from."""

from functools import cache

import msgspec

from nmt.paths import app_path


class Examples(msgspec.Struct, frozen=True):
    """`look` says what to look for in each example, and is true of `model` as it ships.

    `glossary` gives the examples' Arabic words a romanisation and a gloss, and the Hindi words of
    their translations a gloss. Both are model-labelled.
    """

    model: str
    look: dict[str, str]
    glossary: dict[str, list[str]] = {}
    more: list[str] = []


@cache
def examples() -> dict[str, Examples]:
    """By task."""
    data = app_path("assets", "examples.json").read_bytes()
    return msgspec.json.decode(data, type=dict[str, Examples])


def glossary(sentence: str) -> dict[str, list[str]]:
    """Empty unless `sentence` is an example: a gloss depends on its sentence."""
    return next((each.glossary for each in examples().values() if sentence in each.look), {})
