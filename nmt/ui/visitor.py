"""Who is visiting, and what they are offered."""

import hashlib
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st

from nmt.paths import data_path

COOKIE = "nazar_visitor"
CLASS_UPLOAD_MB = 10


def is_direct(headers: Mapping[str, str], peer: str | None) -> bool:
    """Whether a request is from this machine, and not from behind a proxy that is."""
    proxied = ("forwarded", "x-forwarded", "x-real-ip", "via")
    if any(name.lower().startswith(proxied) for name in headers):
        return False
    host, local = (
        urlsplit(f"//{headers.get('Host', '')}").hostname,
        ("localhost", "127.0.0.1", "::1"),
    )
    return host in local and peer in (None, *local)  # Streamlit gives None for a loopback peer


def is_local() -> bool:
    return is_direct(st.context.headers, st.context.ip_address)


def in_class() -> bool:
    """The class setting: other visitors may run `quick` and upload."""
    return os.environ.get("NAZAR_CLASS") == "1"


def home() -> Path | None:
    """Where this visitor's runs and talk are kept. None if they may keep and upload nothing."""
    if is_local():
        return data_path()
    if not in_class():
        return None
    secret = st.context.cookies.get(COOKIE) or st.session_state.setdefault(
        "secret", secrets.token_hex()
    )
    return data_path("class", hashlib.sha256(secret.encode()).hexdigest()[:24])
