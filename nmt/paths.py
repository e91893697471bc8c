"""Where the app's files are, in a clone and in an installed wheel, and where a person's are."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent


def app_path(*parts: str) -> Path:
    """A path under the folder that holds `app.py`, `pages` and `assets`."""
    installed = PACKAGE / "_app"
    return (installed if installed.is_dir() else PACKAGE.parent).joinpath(*parts)


def data_path(*parts: str) -> Path:
    """A path under NAZAR_HOME, by default the user's data directory."""
    home = os.environ.get("NAZAR_HOME") or platformdirs.user_data_dir("nazar", appauthor=False)
    return Path(home).expanduser().resolve().joinpath(*parts)
