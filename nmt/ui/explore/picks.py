"""What a visitor picked in a panel. A pick is forgotten when its subject changes."""

from collections.abc import Callable

import streamlit as st

from nmt.results.translation import Translation


def remembered(name: str, *subject: object) -> tuple[str | None, Callable[[str], None]]:
    """The last pick about `subject`, and the callback that makes a new one."""
    about, value = st.session_state.get(f"pick {name}", (None, None))

    def pick(new: str) -> None:
        st.session_state[f"pick {name}"] = subject, new

    return value if about == subject else None, pick


def identity(result: Translation) -> tuple[object, ...]:
    return result.model.name, result.model.version, result.source.text, result.target.tokens
