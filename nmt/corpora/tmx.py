"""Reads TMX translation memories, as a table with a column for each language."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from nmt.corpora.files import TextFile, too_large
from nmt.corpora.tables import Cells, Table
from nmt.errors import NazarError
from nmt.limits import MAX_UNPACKED

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = {"bpt", "ept", "it", "ph", "ut"}  # These elements hold markup, and not words.


def read_tmx(file: TextFile, wanted: Sequence[str]) -> Table:
    """Read a translation memory, with its declared source language as the first column.

    Variants such as en-US and en-GB share a column. They are kept apart if one is `wanted` by name,
    if the memory has no other language, or if a unit has both and neither is the source.
    """
    source, found = "", dict[tuple[str, ...], None]()
    for declared, unit in _units(file):
        source = source or declared
        found[tuple(unit)] = None
    tags = list(dict.fromkeys(tag for unit in found for tag in unit))
    if len(tags) < 2:
        raise NazarError(f"{file.name} has no translation unit in two languages.")
    tags.sort(key=lambda tag: (tag != source, _language(tag) != _language(source)))

    columns: dict[str, list[str]] = {}
    for tag in tags:
        alike = {other for other in tags if _language(other) == _language(tag)}
        rivals = source not in alike and any(len(alike.intersection(unit)) > 1 for unit in found)
        named = any(name.lower() in alike - {_language(tag)} for name in wanted)
        apart = rivals or named or len(alike) in (1, len(tags))
        columns.setdefault(tag if apart else _language(tag), []).append(tag)

    def rows() -> Iterator[Cells]:
        for _, unit in _units(file):
            yield [next(filter(None, map(unit.get, each)), "") for each in columns.values()]

    return Table(file.name, rows, tuple(columns))


def _language(tag: str) -> str:
    return tag.replace("_", "-").partition("-")[0]


def _name(element: ElementTree.Element) -> str:
    """Return an element's tag, without the namespace that TMX 1.4 allows."""
    return element.tag.rpartition("}")[2]


def _text(element: ElementTree.Element) -> str:
    inner = (("" if _name(e) in _CODES else _text(e)) + (e.tail or "") for e in element)
    return (element.text or "") + "".join(inner)


def _units(file: TextFile) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the declared source language with each translation unit's texts by language."""
    source, body = "", None
    try:
        with file.opened() as stream:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                name = _name(element)
                if name == "header":
                    source = element.get("srclang", "").lower()
                elif name == "body":
                    body = element
                elif name == "tu" and event == "end" and body is not None:
                    if stream.tell() > MAX_UNPACKED:
                        raise too_large(file.name)
                    unit = {
                        (side.get(_XML_LANG) or side.get("lang", "")).lower(): _text(seg).strip()
                        for side in element.iterfind("{*}tuv")
                        for seg in side.iterfind("{*}seg")
                    }
                    yield source, unit
                    body.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise NazarError(f"Cannot read {file.name} as TMX: {error}") from error
