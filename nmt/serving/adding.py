"""Adding a Hugging Face model in the background: download it, load it once, and remember it."""

import threading
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen

import msgspec

from nmt import children
from nmt.errors import NazarError
from nmt.loading import NEEDS_PYTORCH, has_pytorch
from nmt.results.model_info import HUB, ModelInfo
from nmt.serving.download import Report
from nmt.serving.pool import HUB_WORKER
from nmt.serving.proxy import Request
from nmt.store.added import AddedModel, remember


class Addition:
    """One model on its way. `page` names the page that asked for it.

    When it `has_ended`, it has a `model` or an `error`, or neither if it was cancelled.
    """

    def __init__(self, address: str, home: Path, page: str) -> None:
        self.address, self.page, self._home = address, page, home
        self.name = address.removeprefix(HUB).partition(",")[0]
        self.report = Report()
        self.is_loading = self.has_ended = self._is_cancelled = False
        self.model: ModelInfo | None = None
        self.error = ""
        self._downloader: Popen[bytes] | None = None

    def cancel(self) -> None:
        self._is_cancelled = self.has_ended = True
        if self._downloader:
            self._downloader.kill()

    def run(self) -> None:
        try:
            model = self._fetched()
            if model and not self._is_cancelled:
                remember(self._home, AddedModel(model))
                self.model = model
        except (NazarError, OSError) as error:
            self.error = "" if self._is_cancelled else str(error)
        finally:
            self.has_ended = True

    def _fetched(self) -> ModelInfo | None:
        if not has_pytorch():
            raise NazarError(NEEDS_PYTORCH)
        failure = "" if Path(self.name).is_absolute() else self._download()
        if self._is_cancelled:
            return None
        if failure and not _is_in_cache(self.name):
            raise NazarError(failure)
        self.is_loading = True
        try:
            if HUB_WORKER.has_loaded(self.address):
                # The files may have changed. Asking for another version drops the loaded one.
                HUB_WORKER.ask(Request(self.address, -1), self.address)
            model: ModelInfo = HUB_WORKER.ask(Request(self.address, 0), self.address)
        except NazarError as error:
            raise NazarError(failure or str(error)) from error
        return model

    def _download(self) -> str:
        """Returns why it failed, or nothing."""
        with children.start("nmt.serving.download", self.name, stdout=PIPE) as process:
            self._downloader = process
            assert process.stdout
            for line in process.stdout:
                if self._is_cancelled:
                    process.kill()
                with suppress(msgspec.DecodeError):  # A library may print something too.
                    self.report = msgspec.json.decode(line, type=Report)
        if process.returncode == 0:
            return ""
        return self.report.error or f"The download of '{self.name}' was interrupted. Try again."


def _is_in_cache(name: str) -> bool:
    """A model that was downloaded before can be added without a network."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):
        return isinstance(try_to_load_from_cache(name, "config.json"), str)
    return False


_additions: dict[str, Addition] = {}
_starting = threading.Lock()


def start(address: str, home: Path, page: str) -> Addition:
    """Asking twice for one model, as a double click does, starts one download."""
    with _starting:
        if address not in _additions or _additions[address].has_ended:
            _additions[address] = Addition(address, home, page)
            threading.Thread(target=_additions[address].run, daemon=True).start()
        return _additions[address]


def under_way() -> list[Addition]:
    """They belong to the server, so a page finds them again after a reload."""
    with _starting:
        return [addition for addition in _additions.values() if not addition.has_ended]
