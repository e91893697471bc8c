"""Plain, compressed and zipped files, all as streams of lines within limits."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from nmt.errors import NazarError
from nmt.limits import MAX_LINE, MAX_UNPACKED

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
# What archives hold beside the corpus.
_NOT_DATA = ("*__macosx/*", ".*", "readme*", "licen[cs]e*", "_about*", "*.pdf", "*.ids", "*.xml")
DAMAGE = (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


@dataclass(frozen=True)
class TextFile:
    """A file that can be read many times. `name` has no compression suffix."""

    name: str
    open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Each line with its ending, which is always "\\n"."""
        size = 0
        try:
            with io.TextIOWrapper(self.open(), "utf-8-sig", errors) as text:
                for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
                    if len(line) > MAX_LINE:
                        raise NazarError(
                            f"Line {number} of {self.name} is over the limit of {MAX_LINE:,} "
                            "characters."
                        )
                    if (size := size + len(line)) > MAX_UNPACKED:
                        raise _too_large(self.name)
                    yield line
        except UnicodeDecodeError as error:
            raise NazarError(
                f"{self.name} is not UTF-8 text. Save it as UTF-8; in a spreadsheet, choose "
                "'CSV UTF-8'."
            ) from error
        except DAMAGE as error:
            raise NazarError(f"Cannot read {self.name}: {error}") from error


def text_files(paths: Sequence[str]) -> list[TextFile]:
    """The data files at `paths`, in order. A zip or a folder gives those inside it, by name."""
    found: list[TextFile] = []
    for path in (Path(path).expanduser() for path in paths):
        if path.is_dir():
            inside = (p for p in sorted(path.iterdir()) if p.is_file() and _is_data(p.name))
            found += [_unpacked(p.name, partial(p.open, "rb")) for p in inside]
        elif not path.is_file():
            raise NazarError(f"There is no file '{path}'.")
        elif path.suffix.lower() == ".zip":
            found += _zipped(path)
        else:
            found.append(_unpacked(path.name, partial(path.open, "rb")))
    return found


def _unpacked(name: str, opener: Callable[[], Any]) -> TextFile:
    path = PurePath(name)
    unpack = _UNPACKERS.get(path.suffix.lower())
    return TextFile(path.stem, lambda: unpack(opener())) if unpack else TextFile(path.name, opener)


def _zipped(path: Path) -> list[TextFile]:
    def member(name: str) -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:
            return archive.open(name)  # keeps the file open until it is closed itself

    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not m.is_dir() and _is_data(m.filename)]
    except DAMAGE as error:
        raise NazarError(f"Cannot read {path.name}: {error}") from error
    if sum(m.file_size for m in members) > MAX_UNPACKED:
        raise _too_large(path.name)
    return [_unpacked(name, partial(member, name)) for name in sorted(m.filename for m in members)]


def _is_data(name: str) -> bool:
    return not any(PurePath(name.lower()).match(pattern) for pattern in _NOT_DATA)


def _too_large(name: str) -> NazarError:
    return NazarError(f"{name} unpacks to more than the limit of {MAX_UNPACKED >> 30} GB.")
