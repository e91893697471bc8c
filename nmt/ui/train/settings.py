"""A widget for every setting of a preset, made from the settings' own types and limits."""

from typing import Any

import streamlit as st
from msgspec import inspect

from nmt.store.presets import Preset, is_free_in_fine_tuning

GROUPS = ("network", "source", "target", "training")


def setting_key(choice: str, name: str) -> str:
    return f"setting {choice} {name}"


def edit(preset: Preset, choice: str, fine_tuning: bool) -> Preset:
    """`choice` keeps each preset's edits apart."""
    changes = {}
    with st.expander("All settings"):
        tabs = st.tabs([*(group.title() for group in GROUPS), "Other"])
        grids = dict(
            zip((*GROUPS, ""), (tab.container(horizontal=True) for tab in tabs), strict=True)
        )
        for name, value in preset.flattened().items():
            if name == "network.family" or (fine_tuning and not is_free_in_fine_tuning(name)):
                continue
            with grids[name.partition(".")[0] if "." in name else ""]:
                changes[name] = _widget(
                    name, _type_of(preset, name), value, setting_key(choice, name)
                )
    return preset.changed(changes)


def _type_of(preset: Preset, name: str) -> inspect.Type:
    *groups, field = name.split(".")
    owner: Any = preset
    for group in groups:
        owner = getattr(owner, group)
    info = inspect.type_info(type(owner))
    assert isinstance(info, inspect.StructType)
    return next(each.type for each in info.fields if each.name == field)


def _widget(name: str, kind: inspect.Type, value: Any, key: str) -> object:
    label = name.rpartition(".")[2].replace("_", " ").capitalize()
    st.session_state.setdefault(key, value)
    common: dict[str, Any] = {"key": key, "width": 165, "persist_state": "session"}
    if isinstance(kind, inspect.BoolType):
        return st.toggle(label, **common)
    if isinstance(kind, inspect.LiteralType):
        return st.selectbox(label, kind.values, **common)
    if isinstance(kind, inspect.IntType):
        return st.number_input(label, step=1, **common)
    if isinstance(kind, inspect.FloatType):
        return st.number_input(
            label, step=0.0001 if label == "Rate" else 0.1, format="%g", **common
        )
    return st.text_input(label, **common)
