"""A result as named arrays, one of which is a JSON description of everything else."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Annotated, Any

import msgspec
import numpy as np
import regex
from numpy.typing import NDArray

from nmt.errors import NazarError
from nmt.limits import MAX_RESULT_DESCRIPTION
from nmt.results.model_info import HUB, ModelInfo
from nmt.results.paragraph import Paragraph
from nmt.results.result import Continuation, Imported, Reading, Result, Translation
from nmt.results.runners_up import RunnerUp
from nmt.text.tokens import Tokenized

FORMAT = 1
DESCRIPTION = "nazar"  # the name of the array that holds the JSON, as UTF-8 bytes

_KINDS: dict[str, type[Result]] = {
    "translation": Translation,
    "continuation": Continuation,
    "reading": Reading,
    "imported": Imported,
}
_ARRAYS = ("probabilities", "attention", "encoder_attention", "decoder_attention", "summary")


class _Sentence(msgspec.Struct):
    """`attention_rows` is set where `attention` is a part of a self-attention array, and so is not
    stored again. It has that array's name, the first row, and the row after the last."""

    kind: str
    source: Tokenized
    target: Tokenized
    runners_up: list[list[RunnerUp]]
    seconds: float
    forced: bool
    notes: tuple[str, ...]
    attention_rows: tuple[str, int, int] | None


class _Version(msgspec.Struct):
    format: int


class _Description(_Version):
    model: ModelInfo
    text: str
    sentences: Annotated[list[_Sentence], msgspec.Meta(min_length=1)]


def to_record(result: Result) -> dict[str, NDArray[Any]]:
    """The arrays of the first sentence are "0.attention", "0.probabilities" and so on."""
    arrays, sentences = {}, []
    for index, part in enumerate(result.sentences):
        rows = _attention_rows(part)
        for field in _ARRAYS:
            if getattr(part, field) is not None and not (field == "attention" and rows):
                arrays[f"{index}.{field}"] = np.asarray(getattr(part, field), np.float32)
        kind = next((name for name, cls in _KINDS.items() if isinstance(part, cls)), "translation")
        notes = part.notes if isinstance(part, Imported) else ()
        others = list(part.runners_up)
        sentences.append(
            _Sentence(
                kind, part.source, part.target, others, part.seconds, part.forced, notes, rows
            )
        )
    description = _Description(FORMAT, _without_paths(result.model), result.source.text, sentences)
    plain = msgspec.to_builtins(description, enc_hook=lambda number: number.item())
    return {DESCRIPTION: np.frombuffer(json.dumps(plain).encode(), np.uint8), **arrays}


def from_record(arrays: Mapping[str, NDArray[Any]], name: str) -> Result:
    """The result again, checked so that no figure can fail on it. `name` is the file's."""
    try:
        _require(
            arrays[DESCRIPTION].nbytes <= MAX_RESULT_DESCRIPTION, "its description is too long"
        )
        plain = json.loads(arrays[DESCRIPTION].tobytes())
        if msgspec.convert(plain, _Version).format > FORMAT:
            raise NazarError(f"{name} was saved by a newer Nazar. Upgrade Nazar.")
        description = msgspec.convert(plain, _Description)
        parts = [
            _result(description.model, sentence, {f: arrays.get(f"{index}.{f}") for f in _ARRAYS})
            for index, sentence in enumerate(description.sentences)
        ]
        _require(all(p.kinds_of_attention == parts[0].kinds_of_attention for p in parts))
        return Paragraph(description.text, parts) if parts[1:] else parts[0]
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise NazarError(f"{name} is damaged: {error!s:.200}.") from error


def _attention_rows(result: Result) -> tuple[str, int, int] | None:
    if result.attention is None:
        return None
    first = len(result.source.tokens) - 1 if isinstance(result, Continuation) else 0
    last = first + result.attention.shape[2]
    for field in ("encoder_attention", "decoder_attention"):
        whole = getattr(result, field)
        if whole is not None and np.array_equal(whole[:, :, first:last], result.attention):
            return field, first, last
    return None


def _without_paths(info: ModelInfo) -> ModelInfo:
    """A file is for sharing, so a model in a folder is known only by its name."""
    name = info.name
    if regex.match(rf"(?:{HUB})?(?:[/\\~.]|\w:)", name):
        name = PureWindowsPath(name).name  # this class splits at both kinds of slash
    return replace(info, name=name, address=name if info.address else "")


def _result(model: ModelInfo, sentence: _Sentence, arrays: dict[str, Any]) -> Result:
    _require(sentence.kind in _KINDS, "its kind of result is unknown")
    _require(all(array is None or array.dtype == np.float32 for array in arrays.values()))
    if sentence.attention_rows:
        field, first, last = sentence.attention_rows
        _require(np.ndim(arrays.get(field, 0)) == 4)
        arrays["attention"] = arrays[field][:, :, first:last]
    result = _KINDS[sentence.kind](
        model,
        sentence.source,
        sentence.target,
        runners_up=sentence.runners_up,
        seconds=sentence.seconds,
        forced=sentence.forced,
        **arrays,
    )
    _check(result)
    return replace(result, notes=sentence.notes) if isinstance(result, Imported) else result


def _check(result: Result) -> None:
    for side in (result.source, result.target):
        spans = [(t.start, t.end) for t in side.tokens] + [(c.start, c.end) for c in side.carried]
        fits = all(0 <= start <= end <= len(side.text) for start, end in spans)
        _require(fits and len(side.roles) == len(side.tokens), "its tokens do not fit its text")
    source, target, context = (
        len(side.tokens) for side in (result.source, result.target, result.context)
    )
    _require(source > 0 and target > 0, "it has no tokens")
    _require(np.shape(result.probabilities) == (target,) and len(result.runners_up) <= target)
    _require(result.summary is None or result.summary.ndim == 1)
    decoded = context if isinstance(result, Continuation) else target
    for array, shape in (
        (result.attention, (target, context)),
        (result.encoder_attention, (source, source)),
        (result.decoder_attention, (decoded, decoded)),
    ):
        if array is not None:
            _require(array.shape[2:] == shape and array.size > 0)
            _require(0 <= array.min() <= array.max() < 2, "its attention is not made of weights")
    model = result.model
    _require(model.attention_shape == result.kinds_of_attention.get("cross", (0, 0)))
    layers, heads = model.attention_shape
    for layer, head in (model.default_head, *model.guided_heads) if model.attends else ():
        _require(0 <= layer < layers and 0 <= head < heads)


def _require(holds: bool, otherwise: str = "its arrays do not fit its description") -> None:
    if not holds:
        raise ValueError(otherwise)
