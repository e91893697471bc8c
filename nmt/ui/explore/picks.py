"""What a visitor picked in a panel. A pick is forgotten when its subject changes."""

from collections.abc import Callable, Sequence

import streamlit as st

from nmt.results.result import Result
from nmt.ui import address


def remembered(
    name: str, parse: address.Parse | None, *subject: object
) -> tuple[str | None, Callable[[str], None]]:
    """The last pick about `subject`, and the callback that makes a new one.

    With `parse`, the pick is part of the page's address.
    """

    def pick(new: str) -> None:
        st.session_state[f"pick {name}"] = subject, new

    if parse and address.decides("pick"):
        linked = address.take("pick", parse)
        st.session_state[f"pick {name}"] = subject, None if linked is None else str(linked)
    about, value = st.session_state.get(f"pick {name}", (None, None))
    value = value if about == subject else None
    address.keep(pick=parse and value)
    return value, pick


def numbered(label: str, name: str, options: Sequence[str], first: int = 0) -> int:
    """A choice among words or sentences, which the address counts from 1."""
    labels = [f"{number}. {option}" for number, option in enumerate(options, 1)]
    key = f"{name} {hash((*labels, first))}"
    if address.decides(name) or key not in st.session_state:
        linked = address.take(name, address.number(0, len(labels) - 1, first=1))
        st.session_state[key] = labels[first if linked is None else linked]
    index = labels.index(st.selectbox(label, labels, key=key))
    address.keep(**{name: index != first and index + 1})
    return index


def identity(result: Result) -> tuple[object, ...]:
    return result.model.name, result.model.version, result.source.text, result.target.tokens
