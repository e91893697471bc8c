"""A view as plain data, and a talk: a list of prepared views, kept as a JSON file."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from nmt.errors import NazarError
from nmt.limits import MAX_CHARACTERS, MAX_MODELS, MAX_VIEWS
from nmt.results.model_info import HeadChoice

# Format 2 adds `history`, and "mean" as a head.
FORMAT = 2
MAX_TURNS = 200
MAX_BYTES = 8 << 20

Text = Annotated[str, Meta(max_length=MAX_CHARACTERS)]


class Scene(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """All that decides a figure. docs/talks.md explains each field."""

    models: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=MAX_MODELS)]
    text: Text
    second: Text = ""
    follow: Text = ""
    forced: Text = ""
    difference: tuple[Text, Text] | None = None
    reference: Text = ""
    layer: int | None = None
    head: HeadChoice | None = None
    unguided: bool = False
    unit: Literal["words", "pieces"] | None = None
    end: bool = False
    glosses: bool = False
    beam: int | None = None
    temperature: float = 0.0
    seed: int | None = None
    caption: Text = ""
    history: Annotated[tuple[Text, ...], Meta(max_length=MAX_TURNS)] = ()


class _Version(msgspec.Struct):
    format: int


class _Talk(_Version):
    views: Annotated[list[Scene], Meta(max_length=MAX_VIEWS)]


def write_talk(views: list[Scene]) -> bytes:
    if len(views) > MAX_VIEWS:
        raise NazarError(f"A talk has up to {MAX_VIEWS} views.")
    return msgspec.json.format(msgspec.json.encode(_Talk(FORMAT, views)), indent=1) + b"\n"


def read_talk(data: bytes) -> list[Scene]:
    if len(data) > MAX_BYTES:
        raise NazarError(f"This file is over the limit for a talk, {MAX_BYTES >> 20} MB.")
    if not data.strip():
        raise NazarError("This talk's file is empty.")
    try:
        text = data.decode("utf-8-sig")
        if msgspec.json.decode(text, type=_Version).format > FORMAT:
            raise NazarError("This talk was saved by a newer Nazar. Upgrade Nazar.")
        return msgspec.json.decode(text, type=_Talk).views
    except UnicodeDecodeError as error:
        raise NazarError("This talk is not UTF-8 text. Save it as UTF-8.") from error
    except (msgspec.DecodeError, RecursionError) as error:
        raise NazarError(f"Cannot read this file as a talk: {error}") from error
