"""Fetching a model into Hugging Face's cache: `python -m nmt.serving.download NAME`.

It is a process of its own, so that it holds up no answer and can be cancelled. It prints a JSON
line for each `Report`.
"""

import io
import os
import shutil
import sys
import time
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import msgspec
from tqdm import tqdm

from nmt.errors import NazarError

_SMALL_FILES = "*.json", "*.txt", "*.model", "*.spm", "*.jinja", "*.codes"
_WEIGHTS_BY_PREFERENCE = "model*.safetensors", "pytorch_model*.bin"
_SECONDS_BETWEEN_REPORTS = 0.2


class Report(msgspec.Struct):
    """The bytes that have arrived and that are needed in all, or why the download failed."""

    done: int = 0
    total: int = 0
    error: str = ""


def needed_files(name: str, files: Sequence[str]) -> list[str]:
    """The configuration, the tokenizer and one copy of the weights. Many models have several."""
    files = [file for file in files if "/" not in file]
    small = [file for file in files if any(fnmatch(file, pattern) for pattern in _SMALL_FILES)]
    for pattern in _WEIGHTS_BY_PREFERENCE:
        if "config.json" in files and (weights := [f for f in files if fnmatch(f, pattern)]):
            return small + weights
    raise NazarError(f"'{name}' has no weights that transformers can load.")


def _download(name: str) -> None:
    import huggingface_hub as hub

    files = needed_files(name, [each.rfilename for each in hub.model_info(name).siblings or ()])
    plans = [hub.hf_hub_download(name, file, dry_run=True) for file in files]
    total = sum(plan.file_size or 0 for plan in plans if plan.will_download)
    cache = Path(hub.constants.HF_HUB_CACHE)
    cache.mkdir(parents=True, exist_ok=True)
    if total > shutil.disk_usage(cache).free:
        raise NazarError(f"'{name}' takes {total / 1e6:,.0f} MB, and the disk has less room.")
    report, reported = Report(0, total), 0.0

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(file=io.StringIO())
            report.done += options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            nonlocal reported
            report.done += int(n or 0)
            if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                _print(report)

    for file in files:
        hub.hf_hub_download(name, file, tqdm_class=Progress)


def _explained(name: str, error: Exception) -> str:
    if isinstance(error, NazarError):
        return str(error)
    if isinstance(error, ValueError) and "Repo id" in str(error):
        return f"'{name}' is neither a folder nor a model's name, such as openai-community/gpt2."
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 404):
        return f"Hugging Face has no public model named '{name}'. Check the spelling."
    if status == 403:
        return (
            f"The download of '{name}' was refused (HTTP 403). Either this network does not allow "
            "it, or its makers ask you to accept their terms and to sign in with: hf auth login"
        )
    cause = str(error).strip().partition("\n")[0]
    return f"Cannot download '{name}'. Check the network and try again. The cause: {cause}"


def _print(report: Report) -> None:
    try:
        print(msgspec.json.encode(report).decode(), flush=True)
    except OSError:  # The app has ended, so nobody is waiting for the model.
        os._exit(1)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        _download(sys.argv[1])
    except Exception as error:  # The hub's client and its dependencies raise many kinds.
        _print(Report(error=_explained(sys.argv[1], error)))
        sys.exit(1)


if __name__ == "__main__":
    main()
