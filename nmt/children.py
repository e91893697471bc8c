"""Starting a process of ours."""

import os
import subprocess
import sys
from typing import Any

from nmt.paths import PACKAGE, data_path


def start(
    module: str, *arguments: str, niceness: int = 0, detached: bool = False, **options: Any
) -> subprocess.Popen[Any]:
    """`python -m module`, beside this very package and with this data directory, if that was
    relative. With `niceness`, up to 19, the pages come first. A `detached` one is not stopped
    with the app's terminal. `options` are `Popen`'s."""
    flags = 0
    if sys.platform == "win32":
        flags |= detached * (subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP)
        flags |= bool(niceness) * subprocess.BELOW_NORMAL_PRIORITY_CLASS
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
