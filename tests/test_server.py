import asyncio
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from nmt.paths import app_path
from nmt.ui import server
from nmt.ui.visitor import is_direct


def test_the_settings_beside_the_app_are_the_safe_ones():
    config = tomllib.loads(app_path(".streamlit", "config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "localhost"
    assert config["server"]["fileWatcherType"] == "none"  # a large folder exhausts inotify
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"


def test_a_foreign_origin_is_refused_without_looking_up_this_machine(monkeypatch):
    looked_up = []
    monkeypatch.setattr(server, "import_module", str)  # this process keeps pandas out
    monkeypatch.setattr(server.WORKER, "warm", str)
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: looked_up.append(True))
    for worker in server.WORKERS:
        monkeypatch.setattr(worker, "stop", lambda: None)

    async def allowed():
        async with server.lifespan(None):
            return is_url_from_allowed_origins("http://elsewhere.invalid")

    with ThreadPoolExecutor() as thread:  # Playwright may have left a loop running in this one
        assert not thread.submit(asyncio.run, allowed()).result() and not looked_up


@pytest.mark.parametrize(
    ("headers", "peer", "direct"),
    [
        ({"Host": "localhost:8501"}, "127.0.0.1", True),
        ({"Host": "[::1]:8501"}, None, True),
        ({"Host": "localhost:8501"}, "192.0.2.7", False),
        ({"Host": "class.example"}, "127.0.0.1", False),
        ({"Host": "localhost", "X-Forwarded-For": "192.0.2.7"}, "127.0.0.1", False),
        ({}, "127.0.0.1", False),
    ],
)
def test_only_a_direct_visitor_is_local(headers, peer, direct):
    assert is_direct(headers, peer) == direct
