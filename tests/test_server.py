import asyncio
import tomllib

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from nmt.paths import app_path
from nmt.ui import server


def test_the_settings_beside_the_app_are_the_safe_ones():
    config = tomllib.loads(app_path(".streamlit", "config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "localhost"
    assert config["server"]["fileWatcherType"] == "none"  # a large folder exhausts inotify
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"


def test_a_foreign_origin_is_refused_without_looking_up_this_machine(monkeypatch):
    looked_up = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: looked_up.append(True))
    for name in ("start", "stop"):
        monkeypatch.setattr(server.WORKER, name, lambda: None)

    async def allowed():
        async with server.lifespan(None):
            return is_url_from_allowed_origins("http://elsewhere.invalid")

    assert not asyncio.run(allowed()) and not looked_up
