"""The soft alignments that Marian, fairseq and OpenNMT-py print. docs/arrays.md shows each."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import regex

from nmt.errors import NazarError
from nmt.limits import MAX_ALIGNMENTS, MAX_LINE
from nmt.results.arrays import from_arrays
from nmt.results.result import Imported

END = "</s>"
# OpenNMT-py's tables cut their labels to these numbers of characters.
SOURCE_LABEL, TARGET_LABEL = 7, 10

NO_SOURCE = (
    "Marian does not print the source, so its tokens are numbered. Give the source file to see "
    "its words."
)
CUT_LABELS = (
    "OpenNMT-py cuts long tokens short in its table, so some words may be incomplete. Run it with "
    "-verbose as well to see them whole."
)
OPTIONS = (
    "Nazar reads the output of Marian with --alignment soft, of fairseq-generate with "
    "--print-alignment soft, and the log of OpenNMT-py with -attn_debug."
)

_FAIRSEQ_LINE = regex.compile(r"([SHA])-(\d{1,12})(?:[\t ](.*))?")
_HARD_LINK = regex.compile(r"\d+-\d+")
_TABLE_ROW = regex.compile(r" *+([^ ]++)((?: ++\*?(?:-?\d++\.\d{7}|nan))++)")
_LOG_PREFIX = regex.compile(r"^\[\d{4}-[^\]]* INFO\]")
_VERBOSE_LINE = regex.compile(r"(SENT|PRED) \d+: (.*)")


class Printed(NamedTuple):
    """One sentence as a toolkit printed it. `rows` has the weights of each target token."""

    line: int
    source: list[str]
    target: list[str]
    rows: list[list[float]]
    notes: tuple[str, ...] = ()


def read_alignments(
    path: str | PathLike[str], source: str | PathLike[str] | None = None
) -> list[Imported]:
    """A result for each sentence in a file that Marian, fairseq or OpenNMT-py wrote.

    Marian does not print the source, so give its input file as `source`, with one sentence on each
    line, cut into the model's own tokens.

    >>> results = nmt.read_alignments("marian.out", source="input.bpe")
    >>> nmt.export(results[0], "first.png")
    """
    return list(parse_alignments(_read(path), Path(path).name, _read(source) if source else None))


def parse_alignments(data: bytes, name: str, source: bytes | None = None) -> Iterator[Imported]:
    """As `read_alignments`, from the contents of the files, one sentence at a time."""
    lines = _lines(data, name)
    if any(line.startswith("H-") and _FAIRSEQ_LINE.fullmatch(line) for line in lines):
        sentences = _fairseq(lines)
    elif any(_TABLE_ROW.fullmatch(line) and "|||" not in line for line in lines):
        sentences = _opennmt(lines)
    elif any("|||" in line for line in lines):
        sentences = _marian(lines, None if source is None else _lines(source, "The source file"))
    else:
        raise NazarError(f"{name} has no attention weights. {OPTIONS}")
    try:
        for printed in sentences:
            yield _result(printed, name)
    except NazarError as error:
        raise NazarError(f"Cannot read {name}. {error}") from error


def _result(printed: Printed, name: str) -> Imported:
    try:
        result = from_arrays(printed.rows, printed.source, printed.target, name=name)
    except NazarError as error:
        raise NazarError(f"Line {printed.line}: {error}") from error
    return replace(result, notes=result.notes + printed.notes)


def _marian(lines: list[str], sources: list[str] | None) -> Iterator[Printed]:
    """A line is "TARGET ||| WEIGHTS". With --n-best it begins with the sentence's number, from 0,
    and the best translation comes first."""
    best: dict[int, tuple[int, str, str]] = {}
    for number, line in enumerate(lines, 1):
        fields = [field.strip() for field in line.split("|||")]
        if len(fields) > 3 and regex.fullmatch(r"[0-9]{1,12}", fields[0]):
            best.setdefault(int(fields[0]), (number, fields[1], fields[2]))
        elif fields[1:]:
            best[len(best)] = number, fields[0], fields[1]
        elif line and not line.startswith("["):  # Marian's log begins each line with [the time]
            raise NazarError(f"Line {number} has no ||| before its weights. {OPTIONS}")
    if sources is not None and (max(best) >= len(sources) or any(sources[max(best) + 1 :])):
        raise NazarError(
            f"It has {max(best) + 1} sentences, but the source file has {len(sources)} lines."
        )
    advice = "Run Marian with --no-spm-decode, and give the source in the model's own pieces."
    for index, (number, target, weights) in best.items():
        rows = _rows(weights, number)
        if sources is None:
            source, notes = [str(place) for place in range(1, len(rows[0]))], [NO_SOURCE]
        else:
            source, notes = _tokens(sources[index]), []
        yield _with_ends(Printed(number, source, _tokens(target), rows, tuple(notes)), advice)


def _fairseq(lines: list[str]) -> Iterator[Printed]:
    """S-7 is the source of sentence 7, H-7 a score and a translation, and A-7 its weights. The
    sentences come in any order, and the best translation of each comes first."""
    sentences: dict[int, dict[str, tuple[int, str]]] = {}
    for number, line in enumerate(lines, 1):
        if match := _FAIRSEQ_LINE.fullmatch(line):
            sentences.setdefault(int(match[2]), {}).setdefault(match[1], (number, match[3] or ""))
    advice = "Run fairseq-generate without --post-process, --remove-bpe, --bpe and --tokenizer."
    for index, found in sorted(sentences.items()):
        if missing := [kind for kind in "SHA" if kind not in found]:
            raise NazarError(f"There is no line {missing[0]}-{index}. {OPTIONS}")
        number, weights = found["A"]
        source, target = _tokens(found["S"][1]), _tokens(found["H"][1])[1:]
        yield _with_ends(Printed(number, source, target, _rows(weights, number)), advice)


def _opennmt(lines: list[str]) -> Iterator[Printed]:
    """A table has a line of source tokens, and then a line for each target token with its weights.
    Older releases put a star before the greatest. With -verbose, the lines SENT and PRED above the
    table have the whole tokens.
    """
    before: list[str] = []
    number = 1
    for is_table, group in groupby(lines, lambda line: bool(_TABLE_ROW.fullmatch(line))):
        block = list(group)
        if not is_table:
            before = block
        elif not before:
            raise NazarError("The first table has no line of source tokens above it.")
        else:
            cells = [_tokens(line) for line in block]
            rows = [[float(cell.lstrip("*")) for cell in row[1:]] for row in cells]
            _check_even(rows, number)
            source, target = _tokens(_LOG_PREFIX.sub("", before[-1])), [row[0] for row in cells]
            yield _with_whole_tokens(Printed(number, source, target, rows), before)
        number += len(block)


def _with_whole_tokens(table: Printed, log: list[str]) -> Printed:
    said = {match[1]: match[2] for line in log if (match := _VERBOSE_LINE.fullmatch(line))}
    try:
        source = [str(token) for token in ast.literal_eval(said.get("SENT", "[]")[:MAX_LINE])]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        source = []
    target = [*_tokens(said.get("PRED", "")), END][: len(table.target)]
    if [token[:SOURCE_LABEL] for token in source] == table.source:
        table = table._replace(source=source)
    elif any(len(token) == SOURCE_LABEL for token in table.source):
        table = table._replace(notes=(CUT_LABELS,))
    if [token[:TARGET_LABEL] for token in target] == table.target:
        table = table._replace(target=target)
    elif any(len(token) == TARGET_LABEL for token in table.target):
        table = table._replace(notes=(CUT_LABELS,))
    return table


def _with_ends(printed: Printed, advice: str) -> Printed:
    """Marian and fairseq give the end markers a row and a column, but do not print the markers.
    A translation that was stopped at the length limit has none, and early releases of Marian leave
    its row out."""
    rows, columns = len(printed.rows), len(printed.rows[0])
    source, target = printed.source, printed.target
    if columns != len(source) + 1 or rows not in (len(target), len(target) + 1):
        raise NazarError(
            f"Line {printed.line} has {rows} rows of {columns} weights, but with their end markers "
            f"the target has {len(target) + 1} tokens and the source {len(source) + 1}. {advice}"
        )
    return printed._replace(source=[*source, END], target=[*target, END][:rows])


def _rows(weights: str, line: int) -> list[list[float]]:
    """Spaces separate the target tokens, and commas the weights of one."""
    groups = weights.split()
    if not groups:
        raise NazarError(f"Line {line} has no weights. {OPTIONS}")
    if _HARD_LINK.fullmatch(groups[0]):
        raise NazarError(
            f"Line {line} has hard links, such as {groups[0]:.20}, not weights. {OPTIONS}"
        )
    try:
        rows = [[float(weight) for weight in group.split(",")] for group in groups]
    except ValueError as error:
        raise NazarError(f"Line {line} has something other than weights. {OPTIONS}") from error
    _check_even(rows, line)
    return rows


def _check_even(rows: list[list[float]], line: int) -> None:
    if len(lengths := {len(row) for row in rows}) > 1:
        raise NazarError(
            f"Line {line}: one row has {max(lengths)} weights and another {min(lengths)}. "
            "The file may be cut short."
        )


def _tokens(text: str) -> list[str]:
    """A token may hold any other white space, such as a no-break space."""
    return regex.findall(r"[^ \t]+", text)


def _lines(data: bytes, name: str) -> list[str]:
    if len(data) > MAX_ALIGNMENTS:
        raise NazarError(f"{name} is over the limit of {MAX_ALIGNMENTS >> 20} MB. Split it.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise NazarError(f"{name} is not UTF-8 text. Save it as UTF-8.") from error
    # `splitlines` would also split at characters that a token may hold, such as U+2028.
    lines = [line.rstrip(" \t") for line in regex.split(r"\r{0,2}\n|\r", text)]
    return lines if lines[-1] else lines[:-1]


def _read(path: str | PathLike[str]) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(MAX_ALIGNMENTS + 1)
    except OSError as error:
        raise NazarError(f"Cannot read {path}: {error.strerror}.") from error
