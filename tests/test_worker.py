"""A worker process, with a fake back end that waits or dies when it is told to."""

import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import fake_backend
import pytest

from nmt.errors import NazarError
from nmt.serving.proxy import ModelProxy
from nmt.serving.worker import Worker


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    worker = Worker("a fake", threads=2, models=1, load=fake_backend.load)
    yield worker
    worker.stop()


@pytest.fixture
def signal(tmp_path):
    return tmp_path / "signal"


@pytest.fixture
def model(worker, signal):
    """The fake model, as one visitor or another calls it."""
    return lambda visitor: ModelProxy(str(signal), 0, partial(worker.ask, visitor=visitor))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_proxy_gives_what_the_model_does_and_raises_its_errors(worker, model, signal):
    assert "Starting a fake" in worker.waiting_for(str(signal))
    (result,) = model("one").sentences("a b", beam=2)
    assert result.text == fake_backend.load("fake").translate("a b", beam=2).text
    assert model("one").go_on(result, 0, "c").text.startswith("c")
    assert worker.has_loaded(str(signal))
    process = worker.start().process
    with pytest.raises(NazarError, match="beam"):
        model("one").sentences("a", beam=99)
    assert worker.start().process is process


def test_a_long_request_holds_up_only_its_own_visitor(worker, model, signal):
    with ThreadPoolExecutor(3) as threads:
        try:
            long = threads.submit(model("one").sentences, "wait")
            until(signal.with_suffix(".waiting").exists)
            assert model("two").sentences("b")[0].source.text == "b"

            def queued(text):
                before = worker._turns["one"].newest
                future = threads.submit(model("one").sentences, text)
                until(lambda: worker._turns["one"].newest is not before)
                return future

            replaced, newer = queued("b"), queued("c")
            assert not long.done()
        finally:
            signal.touch()
    assert long.result() and newer.result()[0].source.text == "c"
    with pytest.raises(CancelledError):
        replaced.result()


def test_a_worker_that_dies_is_replaced_and_ends_with_its_parent(worker, model, signal):
    first = worker.start().process
    assert model("one").sentences("die") and signal.exists()
    process = worker.start().process
    assert process is not first
    process.stdin.close()  # as when the app dies
    assert process.wait(60) == 0
