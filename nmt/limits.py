"""Limits on input, checked before any work starts."""

from collections.abc import Iterable, Iterator, Sized
from numbers import Integral, Real

from nmt.errors import NazarError

MAX_CHARACTERS = 5000
MAX_TOKENS = 512
MAX_ATTRIBUTED_TOKENS = 64
MAX_BEAM = 16
MAX_TEMPERATURE = 5.0
MAX_MODELS = 4
MAX_VIEWS = 100
MAX_PICTURES = 25
MAX_TEST_LINES = 5000
MAX_LINE = 100_000
MAX_UNPACKED = 8 << 30
MAX_WHOLE = 512 << 20
MAX_CELLS = 20_000_000
MAX_WEIGHTS = 400_000_000
MAX_DESCRIPTION = 128 << 20
# Attention that comes from arrays or from a file.
MAX_ARRAY_TOKENS = 2 * MAX_TOKENS
MAX_ARRAY_HEADS = 20_000
MAX_TOKEN_LENGTH = 256
MAX_FILE_SENTENCES = MAX_PICTURES
MAX_ALIGNMENTS = 128 << 20
MAX_RESULT = 2 << 30
MAX_RESULT_DESCRIPTION = 16 << 20


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise NazarError(f"A text must be a str, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise NazarError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. "
            "Send it in parts."
        )


def as_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise NazarError(f"Give a str or a list of them, not {type(texts).__name__}.")
    return list(texts)


def each_pair(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for pair in pairs if isinstance(pairs, Iterable) else [pairs]:
        if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) != 2:
            raise NazarError(f"Give a list of (source, target) pairs; {pair!r:.40} is not one.")
        for text in pair:
            check_text(text)
        yield pair


def check_model_file(name: str, size: int) -> None:
    """Such a file is read whole. A checkpoint has three float32 numbers for each weight."""
    limit = 13 * MAX_WEIGHTS if name.endswith(".safetensors") else MAX_DESCRIPTION
    if size > limit:
        raise NazarError(f"{name} is over the limit of {limit >> 20:,} MB.")


def check_sentence(text: str, tokens: int, limit: int = MAX_TOKENS) -> None:
    if tokens > limit:
        raise NazarError(
            f"The sentence that begins '{text[:30]}' has {tokens:,} tokens; the limit is "
            f"{limit}. Split it into shorter ones."
        )


def check_attribution(tokens: int) -> None:
    if tokens > MAX_ATTRIBUTED_TOKENS:
        raise NazarError(
            f"Attribution takes up to {MAX_ATTRIBUTED_TOKENS} tokens a side, not {tokens}."
        )


def check_new_tokens(count: int | None) -> None:
    if count is not None and not (isinstance(count, Integral) and 1 <= count <= MAX_TOKENS):
        raise NazarError(f"max_new_tokens must be from 1 to {MAX_TOKENS}, not {count!r}.")


def check_search(beam: int | None, temperature: float, seed: int | None) -> None:
    kinds = {"beam": (beam, Integral), "temperature": (temperature, Real), "seed": (seed, Integral)}
    for name, (value, kind) in kinds.items():
        if not (isinstance(value, kind) or (value is None and kind is Integral)):
            number = "a whole number" if kind is Integral else "a number"
            raise NazarError(f"The {name} must be {number}, not {value!r}.")
    if beam is not None and not 1 <= beam <= MAX_BEAM:
        raise NazarError(f"The beam must be from 1 to {MAX_BEAM}, not {beam}.")
    if not 0 <= temperature <= MAX_TEMPERATURE:
        raise NazarError(
            f"The temperature must be from 0 to {MAX_TEMPERATURE:g}, not {temperature}."
        )
    if temperature and beam not in (None, 1):
        raise NazarError("Sampling follows one path: give a temperature or a beam, not both.")
    if seed is not None and seed < 0:
        raise NazarError(f"The seed must be 0 or more, not {seed}.")
