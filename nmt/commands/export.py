"""The command that writes a figure or its data."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from nmt.commands.lines import warn
from nmt.commands.use import load_model
from nmt.errors import NazarError
from nmt.isolation import isolate
from nmt.paths import data_path

if TYPE_CHECKING:
    from nmt.model import Model


def export(arguments: argparse.Namespace) -> None:
    """Save a figure or its data, by the file's extension; or a talk's views as one file."""
    from nmt.figures.exports import format_of
    from nmt.figures.offline import offline_page
    from nmt.limits import MAX_MODELS, check_search, check_text
    from nmt.talks.playing import slides_of
    from nmt.talks.scene import MAX_BYTES, Scene, read_talk

    out, write = Path(arguments.out).expanduser(), format_of(arguments.out).write
    if arguments.text is None:
        talk = Path(arguments.model).expanduser()
        if not talk.is_file():
            raise NazarError("Give a MODEL and a TEXT, or the file of a talk.")
        if out.exists() and out.samefile(talk):
            raise NazarError("That would overwrite the talk. Choose another name for --out.")
        with talk.open("rb") as file:
            scenes = read_talk(file.read(MAX_BYTES + 1))
        if not scenes:
            raise NazarError("This talk has no views.")
        names = {name for scene in scenes for name in (*scene.models, scene.follow) if name}
        load = _loader_for_a_talk(names)
    else:
        check_text(arguments.text)
        check_search(arguments.beam, arguments.temperature, arguments.seed)
        if len(models := (arguments.model, *arguments.beside)) > MAX_MODELS:
            raise NazarError(f"A figure holds up to {MAX_MODELS} models.")
        if arguments.difference and not arguments.beside:
            raise NazarError("A difference needs a second model: give --beside MODEL.")
        view = {
            name: value
            for name, value in vars(arguments).items()
            if name in Scene.__struct_fields__
        }
        view["difference"] = models[:2] if arguments.difference else None
        scenes = [Scene(models, **view)]
        load = cache(load_model)

    slides = [slide for scene in scenes for slide in slides_of(scene, load)]
    for warning in dict.fromkeys(w for s in slides for p in s.panels for w in p.warnings):
        warn(warning)
    deck = arguments.text is None and out.suffix.lower() == ".html"
    out.write_bytes(offline_page(slides, present=True).encode() if deck else write(slides))


def _loader_for_a_talk(names: Iterable[str]) -> Callable[[str], Model]:
    """A talk may be a stranger's, so it can use only the models that are here already. They are
    loaded as the app loads them, with blocked words and without the network."""
    from nmt.results.model_info import HUB
    from nmt.serving.worker import load_for_a_stage
    from nmt.store.added import added_models
    from nmt.store.catalogue import find

    addresses = {name: added.info.address for name, added in added_models(data_path()).items()}
    for name in set(names) - addresses.keys():
        if name.startswith(HUB):
            raise NazarError(f"The model '{name}' is not here. Add it in the app's Your models.")
        find(name)
    isolate()
    return cache(lambda name: load_for_a_stage(addresses.get(name) or name))
