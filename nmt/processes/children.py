"""Where a process of ours starts."""

import os
from typing import Any

from nmt.paths import PACKAGE, data_path


def surroundings() -> dict[str, Any]:
    """For `Popen`: beside this very package, and with this data directory, if it was relative."""
    return {"cwd": PACKAGE.parent, "env": os.environ | {"NAZAR_HOME": str(data_path())}}
