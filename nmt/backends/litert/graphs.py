"""Finds or makes a network's two LiteRT graphs, which hold no weights.

The graphs of the shipped models come with Nazar. Any others are made on first use, which needs
TensorFlow and takes seconds, and are then cached in the data directory.
"""

import lzma
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from subprocess import DEVNULL, PIPE

import msgspec
from msgspec.structs import replace

from nmt import children
from nmt.atomic import replacing
from nmt.backends.litert.graph_key import fingerprint
from nmt.errors import NazarError
from nmt.isolation import isolate, require_tensorflow
from nmt.paths import app_path, data_path
from nmt.store.settings import NetworkSettings

SHIPPED = app_path("assets", "graphs")

_code_fingerprint = cache(fingerprint)


class Shape(msgspec.Struct, frozen=True):
    """Everything that a graph depends on, apart from the code."""

    network: NetworkSettings
    source_size: int
    target_size: int

    @property
    def file(self) -> str:
        """The name of the graphs' file. Dropout does not count, since only training uses it."""
        settings = msgspec.json.encode(replace(self, network=replace(self.network, dropout=0.0)))
        return f"{sha256(_code_fingerprint() + settings).hexdigest()[:24]}.graphs"


@cache
def graphs(shape: Shape) -> tuple[bytes, bytes]:
    """Return the flatbuffers of the encoder and of one decoding step."""
    cached = data_path("graphs", shape.file)
    for path in (SHIPPED / shape.file, cached):
        with suppress(OSError, lzma.LZMAError):
            return _unpack(path.read_bytes())
    require_tensorflow("The first use of a network that is not shipped", or_jax=False)
    # TensorFlow cannot be unloaded, and Keras cannot change its back end. So a child process does
    # the work, unless this process already runs Keras on TensorFlow.
    if "tensorflow" in sys.modules and os.environ.get("KERAS_BACKEND") != "jax":
        data = make_graphs(shape)
    else:
        data = _make_in_child(shape)
    with suppress(OSError):  # If the data directory cannot be written, they are made each time.
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as file:
            file.write(data)
    return _unpack(data)


def make_graphs(shape: Shape) -> bytes:
    """Return the contents of `shape.file`. The compressed format includes a checksum."""
    from nmt.networks.build import build_network
    from nmt.networks.export import export

    network = build_network(shape.network, shape.source_size, shape.target_size)
    return lzma.compress(msgspec.msgpack.encode(export(network)))


def _unpack(data: bytes) -> tuple[bytes, bytes]:
    return msgspec.msgpack.decode(lzma.decompress(data), type=tuple[bytes, bytes])


def _make_in_child(shape: Shape) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, shape.file)
        child = children.start(__name__, str(path), stdin=PIPE, stdout=DEVNULL, stderr=PIPE)
        _, errors = child.communicate(msgspec.json.encode(shape))
        if child.returncode:
            cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise NazarError(f"TensorFlow could not prepare this network for use: {cause}")
        return path.read_bytes()


def _main() -> None:
    """Read a `Shape` from standard input, and write its graphs to the path in the arguments."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    isolate()
    shape = msgspec.json.decode(sys.stdin.buffer.read(), type=Shape)
    Path(sys.argv[1]).write_bytes(make_graphs(shape))


if __name__ == "__main__":
    _main()
