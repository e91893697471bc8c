"""A corpus, whatever its format, as a stream of pairs."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from xml.etree import ElementTree

import msgspec
import regex

from nmt.corpora.columns import is_header, two_columns
from nmt.corpora.files import DAMAGE, TextFile, text_files
from nmt.corpora.generated import TASKS, generate
from nmt.corpora.tables import SAMPLE, Row, read_table
from nmt.errors import NazarError
from nmt.limits import MAX_CHARACTERS

Pair = tuple[str, str]

_CORNELL = " +++$+++ "
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TMX_CODES = {"bpt", "ept", "it", "ph", "ut"}


class Corpus(msgspec.Struct, frozen=True):
    """One or two paths, or the name of a generated task. `columns` picks the two sides."""

    paths: tuple[str, ...]
    swap: bool = False
    columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, paths: Sequence[str], swap: bool, columns: str) -> "Corpus":
        """`columns` is as a person types it: "1,2" or "Arabic, English"."""
        return cls(tuple(paths), swap, tuple(filter(None, map(str.strip, columns.split(",")))))

    @property
    def generated(self) -> bool:
        return len(self.paths) == 1 and self.paths[0] in TASKS

    def pairs(self, dropped: Counter[str] | None = None) -> Iterator[Pair]:
        """Every usable pair, with single spaces. `dropped` counts the other lines by reason."""
        dropped = Counter() if dropped is None else dropped
        for row in self._rows():
            if isinstance(row, str):
                dropped[row] += 1
                continue
            source, target = (" ".join(side.replace("\ufeff", "").split()) for side in row)
            if not (source and target):
                dropped["one side is missing" if source or target else "empty"] += 1
            elif regex.search(r"[\ufffd\p{Cs}]", source + target):
                dropped["damaged characters"] += 1
            elif max(len(source), len(target)) > MAX_CHARACTERS:
                dropped[f"over {MAX_CHARACTERS:,} characters"] += 1
            else:
                yield (target, source) if self.swap else (source, target)

    def _rows(self) -> Iterator[Row]:
        if self.generated:
            return generate(self.paths[0])
        files = text_files(self.paths)
        named = {file.name.lower(): file for file in files}
        if "movie_lines.txt" in named or "movie_conversations.txt" in named:
            if not ("movie_lines.txt" in named and "movie_conversations.txt" in named):
                raise NazarError("Give movie_lines.txt and movie_conversations.txt together.")
            return _cornell(named["movie_lines.txt"], named["movie_conversations.txt"])
        if len(files) == 2:
            return _parallel(*files)
        if len(files) != 1:
            names = ", ".join(file.name for file in files[:8]) or "no data file"
            raise NazarError(f"A corpus is one file, or two parallel files. Found: {names}.")
        formats = {
            ".tmx": _tmx,
            ".jsonl": _json_lines,
            ".ndjson": _json_lines,
            ".json": _json_lines,
        }
        return formats.get(files[0].suffix, read_table)(files[0], self.columns)


def _parallel(source: TextFile, target: TextFile) -> Iterator[Row]:
    def length(file: TextFile) -> int:
        return max((n for n, line in enumerate(file.lines(), 1) if line.strip()), default=0)

    for file in (source, target):
        start = [line for line in islice(file.lines(), 50) if line.strip()]
        if start and all("\t" in line.strip() for line in start):
            raise NazarError(
                f"{file.name} has columns of its own. Give one such file, or two files with one "
                "language each."
            )
    if (lengths := (length(source), length(target)))[0] != lengths[1]:
        raise NazarError(
            f"{source.name} has {lengths[0]:,} lines and {target.name} has {lengths[1]:,}. "
            "Parallel files must match line for line."
        )
    for number, pair in enumerate(zip_longest(source.lines(), target.lines(), fillvalue="")):
        named = number == 0 and is_header([side.strip() for side in pair], (), first=False)
        yield "a title or a header" if named else pair


def _cornell(lines: TextFile, conversations: TextFile) -> Iterator[Row]:
    """Each line of a conversation and the next. The original has a few stray non-UTF-8 bytes."""
    fields = (line.split(_CORNELL, 4) for line in lines.lines("replace"))
    said = {
        parts[0].strip(): regex.sub(r"</?[biuBIU]>", "", parts[4])
        for parts in fields
        if len(parts) == 5
    }
    for line in conversations.lines("replace"):
        turns = regex.findall(r"L\d+", line.split(_CORNELL)[-1])
        if len(turns) < 2:
            yield "not a conversation" if line.strip() else "empty"
        for first, second in pairwise(turns):
            yield said.get(first, ""), said.get(second, "")


def _json_lines(file: TextFile, columns: Sequence[str]) -> Iterator[Row]:
    """Objects, or arrays. The first records say which two keys are the pair."""
    records = map(_json_record, filter(str.strip, islice(file.lines(), SAMPLE)))
    sample = [record for record in records if record]
    if not sample:
        raise NazarError(f"{file.name} is not JSON Lines: one whole JSON object on each line.")
    counts = Counter(key for record in sample for key in record)
    labels = list(counts)
    text = [i for i, key in enumerate(labels) if 2 * counts[key] >= len(sample)]
    source, target = (labels[i] for i in two_columns(labels, text, columns, file.name))
    for line in file.lines():
        if record := _json_record(line):
            yield record.get(source, ""), record.get(target, "")
        else:
            yield "not a JSON object with text" if line.strip() else "empty"


def _json_record(line: str) -> dict[str, str]:
    """A line's text fields."""
    try:
        record = json.loads(line.removeprefix("\ufeff").rstrip(", \n"))
    except (ValueError, RecursionError):
        return {}
    if isinstance(record, list):
        record = {str(i): value for i, value in enumerate(record, 1)}
    if not isinstance(record, dict):
        return {}
    if isinstance(record.get("translation"), dict):  # the layout of Hugging Face's datasets
        record = record["translation"]
    return {key: value for key, value in record.items() if isinstance(value, str)}


def _tmx(file: TextFile, columns: Sequence[str]) -> Iterator[Row]:
    """The header's source language, and the other one."""
    languages = list(dict.fromkeys(language for unit in _tmx_units(file) for language in unit))
    if len(languages) < 2:
        raise NazarError(f"{file.name} has no translation unit in two languages.")
    source, target = (
        languages[i] for i in two_columns(languages, range(len(languages)), columns, file.name)
    )
    return ((unit.get(source, ""), unit.get(target, "")) for unit in _tmx_units(file))


def _tmx_units(file: TextFile) -> Iterator[dict[str, str]]:
    def text(element: ElementTree.Element) -> str:
        inner = (("" if e.tag in _TMX_CODES else text(e)) + (e.tail or "") for e in element)
        return (element.text or "") + "".join(inner)

    source, body = "", None
    try:
        with file.open() as stream:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                if element.tag == "header":
                    source = element.get("srclang", "").lower()
                elif element.tag == "body":
                    body = element
                elif element.tag == "tu" and event == "end" and body is not None:
                    unit = {
                        (side.get(_XML_LANG) or side.get("lang", "")).lower(): text(segment)
                        for side in element.iter("tuv")
                        for segment in side.iter("seg")
                    }
                    yield dict(sorted(unit.items(), key=lambda item: item[0] != source))
                    body.clear()
    except (ElementTree.ParseError, LookupError, ValueError, *DAMAGE) as error:
        raise NazarError(f"Cannot read {file.name} as TMX: {error}") from error
