"""Where the app's files are, in a clone and in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def app_path(*parts: str) -> Path:
    """A path under the folder that holds `app.py`, `pages` and `assets`."""
    installed = PACKAGE / "_app"
    return (installed if installed.is_dir() else PACKAGE.parent).joinpath(*parts)
