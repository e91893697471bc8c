"""The values of the widgets under Settings, which are also set while it is closed.

A widget in a closed popover does not hear of a new value, and the browser sends its old one back
with the next run. So a widget that is given a new value gets a new key as well.
"""

from typing import Any

import streamlit as st

from nmt.ui import address


def seed(name: str, key: str, parse: address.Parse, default: object) -> dict[str, Any]:
    """As `address.seed`."""
    if address.decides(name):
        value = address.take(name, parse)
        put(key, default if value is None else value)
    return address.seed(name, _current(key), parse, default)


def put(key: str, value: object) -> None:
    if st.session_state.get(_current(key)) != value:
        st.session_state.pop(_current(key), None)
        st.session_state[f"renewals of {key}"] = _renewals(key) + 1
        st.session_state[_current(key)] = value


def _renewals(key: str) -> int:
    return int(st.session_state.get(f"renewals of {key}", 0))


def _current(key: str) -> str:
    return f"{key} #{_renewals(key)}"
