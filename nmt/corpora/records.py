"""Reads the formats whose records name their own fields: JSON, JSON Lines and Parquet."""

import io
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

from nmt.corpora.files import TextFile, too_large
from nmt.corpora.tables import SAMPLE, Cells, Table, as_text
from nmt.errors import NazarError
from nmt.isolation import quietly
from nmt.limits import MAX_UNPACKED

if TYPE_CHECKING:
    from arro3.core import RecordBatch

JSON_LINES = (".jsonl", ".ndjson")
_BLANK = object()


def read_json(file: TextFile) -> Table:
    """Read JSON or JSON Lines. The first line decides which, since the suffix is often wrong."""
    first, _, rest = file.start.strip().replace("\r", "\n").partition("\n")
    named_lines = file.suffix in JSON_LINES and not first.startswith("[")
    if named_lines or (rest and parsed(first) is not None):
        return _table(file, lambda: (parsed(s) if s.strip() else _BLANK for s in file.lines()))
    try:
        records = _records_in(json.loads(file.text()))
    except (ValueError, RecursionError) as error:
        raise NazarError(f"Cannot read {file.name} as JSON: {error}.") from error
    return _table(file, lambda: iter(records))


def parsed(line: str) -> object:
    """Return the JSON value of one line, or None if it is not JSON."""
    try:
        return json.loads(line.rstrip(", \n"))
    except (ValueError, RecursionError):
        return None


def read_parquet(file: TextFile) -> Table:
    def records() -> Iterator[object]:
        for batch in parquet_batches(file):
            for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                yield dict(zip(batch.column_names, values, strict=True))

    return _table(file, records)


def parquet_batches(file: TextFile) -> Iterator["RecordBatch"]:
    from arro3.io import read_parquet  # PyArrow is not used, because it can hang beside TensorFlow.

    data, size = io.BytesIO(file.whole()), 0
    with _reading_parquet(file), quietly():
        batches = iter(read_parquet(data, batch_size=256))
    while size <= MAX_UNPACKED:
        with _reading_parquet(file):
            batch = next(batches, None)
        if batch is None:
            return
        size += batch.nbytes
        yield batch
    raise too_large(file.name)


@contextmanager
def _reading_parquet(file: TextFile) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        # arro3 reports a damaged file with a Rust panic, which is not an `Exception`.
        raise NazarError(
            f"Cannot read {file.name} as Parquet: it is incomplete, damaged or of another format."
        ) from error


def _records_in(document: Any) -> list[object]:
    """Return the records of an array, of an object's only array, or of an object of columns."""
    if isinstance(document, list) and not any(isinstance(each, str) for each in document):
        return document
    if not isinstance(document, dict):
        return [document]
    arrays = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = [a for a in arrays.values() if a and isinstance(a[0], dict | list)]
    if len(tables) > 1:
        raise ValueError(f"it has several lists of records ({', '.join(arrays)}); keep one")
    if tables or not arrays:
        return tables[0] if tables else [document]
    if len(set(map(len, arrays.values()))) > 1:
        raise ValueError(f"its lists ({', '.join(arrays)}) differ in length")
    return [dict(zip(arrays, row, strict=True)) for row in zip(*arrays.values(), strict=True)]


def _table(file: TextFile, records: Callable[[], Iterator[object]]) -> Table:
    sample = list(filter(None, map(_fields, islice(records(), SAMPLE))))
    if not sample:
        message = f"{file.name} holds no record."
        if file.suffix in JSON_LINES:
            message += " It is not JSON Lines: one whole JSON object on each line."
        raise NazarError(message)
    # The most common order of keys decides which side is the source, since the first record may
    # lack one.
    orders = Counter(map(tuple, sample))
    by_use = sorted(orders, key=lambda order: (len(order) > 1, orders[order]), reverse=True)
    keys = list(dict.fromkeys(key for order in by_use for key in order))
    texts = [key for key in keys if _holds_text([record.get(key) for record in sample])]
    # Numbers count as a side only if there are not two fields of text.
    keys = texts if len(texts) > 1 else keys
    named = all(isinstance(key, str) for key in keys)

    def rows() -> Iterator[Cells]:
        for record in records():
            if fields := _fields(record):
                values = (fields.get(key) for key in keys)
                yield ["" if isinstance(v, dict | list) else as_text(v) for v in values]
            else:
                yield "empty" if record is _BLANK else "not a JSON object with text"

    encodings = () if file.suffix == ".parquet" else (file.encoding,)
    return Table(file.name, rows, tuple(keys) if named else (), encodings=encodings)


def _holds_text(values: list[object]) -> bool:
    return any(isinstance(value, str) for value in values) or all(v is None for v in values)


def _fields(record: object) -> dict[Any, object]:
    """Return an object's values by key, or an array's values by position."""
    if isinstance(record, list):
        return dict(enumerate(record))
    if not isinstance(record, dict):
        return {}
    inner = record.get("translation")  # Hugging Face's datasets nest the pair like this.
    return inner if isinstance(inner, dict) else record
