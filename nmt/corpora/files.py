"""Reads plain, compressed and zipped files as bytes or as lines of text, within size limits."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

from nmt.errors import NazarError
from nmt.limits import MAX_LINE, MAX_UNPACKED, MAX_WHOLE

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
# Archives and folders often hold these files beside the corpus.
_NOT_DATA = (
    *("*__macosx/*", ".*", "~$*", "thumbs.db", "desktop.ini"),
    *("readme*", "licen[cs]e*", "_about*", "*.pdf", "*.ids", "*.xml"),
)
_DAMAGE = (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)
# These are Unicode and the common Windows code pages. Rarer ones would be detected by mistake in
# short files.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1256", "cp1252", "cp1250", "cp1251", "cp1254", "cp932", "gb18030"),
)
_START = 1 << 20
SAVE_AS_UNICODE = "In a spreadsheet, save it as a workbook or as 'CSV UTF-8'."


@dataclass(frozen=True)
class TextFile:
    """A file that can be read many times. `name` has no compression suffix."""

    name: str
    _open: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            with self._open() as stream:
                yield stream
        except _DAMAGE as error:
            raise NazarError(f"Cannot read {self.name}: {error}") from error

    def whole(self) -> bytes:
        """Return the whole file, for the formats that cannot be read a line at a time."""
        with self.opened() as stream:
            data = stream.read(MAX_WHOLE + 1)
        self.check_whole(len(data))
        return data

    def check_whole(self, size: int) -> None:
        if size > MAX_WHOLE:
            raise NazarError(
                f"{self.name} unpacks to more than {MAX_WHOLE >> 20} MB, the limit for its format. "
                "Save it as CSV, TSV or JSON Lines."
            )

    @cached_property
    def _start(self) -> bytes:
        with self.opened() as stream:
            return stream.read(_START)

    @cached_property
    def encoding(self) -> str:
        """The detected encoding.

        Only the start is examined, so pure ASCII there is read as UTF-8.
        """
        import chardet  # It is imported late, so that the app starts without it.

        found = chardet.detect(self._start, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
        if not found["encoding"]:
            raise NazarError(f"{self.name} is not a text file. {SAVE_AS_UNICODE}")
        return "utf-8" if found["encoding"] == "ascii" else found["encoding"]

    @cached_property
    def start(self) -> str:
        """The text of the first megabyte."""
        return self._start.decode(self.encoding, "replace")

    def text(self) -> str:
        with self._decoding():
            return self.whole().decode(self.encoding)

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Yield each line, ending in "\\n". A stray carriage return inside one becomes a space."""
        returns, feeds = self.start.count("\r"), self.start.count("\n")
        # Excel's "CSV (Macintosh)" ends its lines with a carriage return alone.
        ending = "\r" if returns > 3 * feeds else "\n"
        size = 0
        with self._decoding(), self.opened() as stream:
            text = io.TextIOWrapper(stream, self.encoding, errors, newline=ending)
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise NazarError(
                        f"Line {number} of {self.name} is over the limit of {MAX_LINE:,} "
                        "characters."
                    )
                if (size := size + len(line)) > MAX_UNPACKED:
                    raise too_large(self.name)
                yield line.strip("\r\n\ufeff").replace("\r", " ").replace("\n", " ") + "\n"

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise NazarError(
                f"{self.name} begins as {self.encoding.upper()} text, but a later part is damaged "
                f"or in another encoding. {SAVE_AS_UNICODE}"
            ) from error


def text_files(paths: Sequence[str]) -> list[TextFile]:
    """Return the data files at `paths`, in order.

    A zip or a folder gives the files inside it, sorted by name.
    """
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


def too_large(name: str) -> NazarError:
    return NazarError(f"{name} unpacks to more than the limit of {MAX_UNPACKED >> 30} GB.")


def _unpacked(name: str, opener: Callable[[], Any]) -> TextFile:
    path = PurePath(name)
    unpack = _UNPACKERS.get(path.suffix.lower())
    return TextFile(path.stem, lambda: unpack(opener())) if unpack else TextFile(path.name, opener)


def _zipped(path: Path) -> list[TextFile]:
    def member(name: str) -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:
            return archive.open(name)  # The zip stays open until this member is closed.

    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not m.is_dir() and _is_data(m.filename)]
    except _DAMAGE as error:
        raise NazarError(f"Cannot read {path.name}: {error}") from error
    if sum(m.file_size for m in members) > MAX_UNPACKED:
        raise too_large(path.name)
    return [_unpacked(name, partial(member, name)) for name in sorted(m.filename for m in members)]


def _is_data(name: str) -> bool:
    return not any(PurePath(name.lower()).match(pattern) for pattern in _NOT_DATA)
