"""A network's two LiteRT graphs, without weights: shipped, kept from before, or made now.

Only making them needs TensorFlow, and takes seconds.
"""

import lzma
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.isolation import isolate, require_tensorflow
from nmt.paths import PACKAGE, app_path, data_path
from nmt.store.atomic import replacing
from nmt.store.settings import NetworkSettings

SHIPPED = app_path("assets", "graphs")


class Shape(msgspec.Struct, frozen=True):
    """All that a graph depends on, but for the code."""

    network: NetworkSettings
    source_size: int
    target_size: int

    @property
    def file(self) -> str:
        described = msgspec.json.encode(replace(self, network=replace(self.network, dropout=0.0)))
        return f"{sha256(_code() + described).hexdigest()[:24]}.graphs"


@cache
def graphs(shape: Shape) -> tuple[bytes, bytes]:
    """The encoder and the step."""
    kept = data_path("graphs", shape.file)
    for path in (SHIPPED / shape.file, kept):
        with suppress(OSError, lzma.LZMAError):
            return _opened(path.read_bytes())
    require_tensorflow("The first use of a network that is not shipped", or_jax=False)
    # Unless TensorFlow is here already, it would stay for good; and Keras has one back end only.
    here = "tensorflow" in sys.modules and os.environ.get("KERAS_BACKEND") != "jax"
    data = made(shape) if here else _made_apart(shape)
    with suppress(OSError):  # without a data directory they are made each time
        kept.parent.mkdir(parents=True, exist_ok=True)
        with replacing(kept) as file:
            file.write(data)
    return _opened(data)


def made(shape: Shape) -> bytes:
    """The contents of `shape.file`. The compression also brings a checksum."""
    from nmt.networks.build import build_network
    from nmt.networks.export import export

    found = export(build_network(*msgspec.structs.astuple(shape)))
    return lzma.compress(msgspec.msgpack.encode(found))


def _opened(data: bytes) -> tuple[bytes, bytes]:
    return msgspec.msgpack.decode(lzma.decompress(data), type=tuple[bytes, bytes])


def _made_apart(shape: Shape) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-m", __name__, path := Path(folder, shape.file)],
            input=msgspec.json.encode(shape),
            capture_output=True,
            cwd=PACKAGE.parent,
            env=os.environ | {"KERAS_BACKEND": "tensorflow"},
            check=False,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise NazarError(f"TensorFlow could not prepare this network for use: {cause}")
        return path.read_bytes()


@cache
def _code() -> bytes:
    """As text, so that line endings do not count."""
    files = sorted(Path(PACKAGE, "networks").glob("*.py"))
    return "".join(path.read_text("utf-8") for path in files).encode()


if __name__ == "__main__":
    isolate()
    Path(sys.argv[1]).write_bytes(made(msgspec.json.decode(sys.stdin.buffer.read(), type=Shape)))
