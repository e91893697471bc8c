"""Starts Nazar's child processes."""

import os
import subprocess
import sys
from typing import Any

from nmt.paths import PACKAGE, data_path


def start(
    module: str, *arguments: str, niceness: int = 0, detached: bool = False, **options: Any
) -> subprocess.Popen[Any]:
    """Run `python -m module`, with the same package and data directory as this process.

    A `niceness` of up to 19 lowers its priority, so that the pages stay responsive. A `detached`
    process keeps running when the app's terminal closes. The `options` go to `subprocess.Popen`.
    """
    flags = 0
    if sys.platform == "win32":
        if detached:
            flags |= subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        if niceness:
            flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        cwd=PACKAGE.parent,
        env=os.environ | {"NAZAR_HOME": str(data_path())},
        start_new_session=detached,
        creationflags=flags,
        **options,
    )
    if niceness and sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, max(niceness, os.nice(0)))
    return process
