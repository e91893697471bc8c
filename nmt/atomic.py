"""Writing a file so that a crash leaves the old one whole."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` all at once."""
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")  # writers may overlap
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        for tries_left in range(40, -1, -1):
            try:
                partial.replace(path)
                break
            except PermissionError:  # on Windows, while a page is reading the old one
                if not tries_left:
                    raise
                time.sleep(0.05)
    finally:
        partial.unlink(missing_ok=True)
