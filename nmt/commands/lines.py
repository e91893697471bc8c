"""Prints one line of output for each line of input, in batches where the input allows."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BufferedIOBase
from typing import NamedTuple

from nmt import limits
from nmt.errors import NazarError


class Output(NamedTuple):
    text: str
    warnings: Sequence[str] = ()

    def show(self, place: str = "") -> None:
        print(self.text)
        for warning in self.warnings:
            warn(place + warning)


def warn(message: str) -> None:
    print(f"nmt: warning: {message}", file=sys.stderr)


def each_line(path: str, outputs: Callable[[Sequence[str]], Iterable[Output]]) -> None:
    """Print one line for each line of a file.

    A bad line raises an error once the lines before it are printed.
    """
    done = 0

    def emit(lines: Sequence[bytes]) -> None:
        nonlocal done
        try:
            for output in outputs([line.decode("utf-8-sig") for line in lines]):
                done += 1
                output.show(f"Line {done}: ")
            sys.stdout.flush()
        except (NazarError, UnicodeDecodeError) as error:
            if len(lines) == 1:
                cause = error if isinstance(error, NazarError) else "Not UTF-8. Save it as UTF-8."
                raise NazarError(f"Line {done + 1}: {cause}") from error
            emit(lines[: len(lines) // 2])
            emit(lines[len(lines) // 2 :])

    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        for lines in _arrived_lines(file):
            emit(lines)


def _arrived_lines(file: BufferedIOBase) -> Iterator[list[bytes]]:
    """Yield whole lines as they arrive: many at once from a file, or singly from a keyboard."""
    rest = b""
    while chunk := file.read1(1 << 17):
        whole, newline, rest = (rest + chunk).rpartition(b"\n")
        if newline:
            yield [line.rstrip(b"\r") for line in whole.split(b"\n")]
        if len(rest) > limits.MAX_LINE:
            raise NazarError(
                f"A line is far over the limit of {limits.MAX_CHARACTERS:,} characters."
            )
    if rest:
        yield rest.splitlines()
