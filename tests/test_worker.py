import pytest

from nmt.errors import NazarError
from nmt.processes.worker import Request, Worker
from nmt.store.catalogue import find

FOLDER = find("ar-en/bahdanau").path


def test_the_workers_life():
    worker = Worker()
    try:
        assert "TensorFlow" in worker.waiting_for(FOLDER)
        first = worker.ask(Request(FOLDER, "أنا أعلم"), "one")
        replaced = worker.ask(Request(FOLDER, "نعم"), "two")
        newer = worker.ask(Request(FOLDER, "نعم. لا."), "two")
        worker.start().kill()  # in the middle of the first request
        assert first.result()[0].text == "I know."
        assert replaced.cancelled()
        assert [part.source.text for part in newer.result()] == ["نعم.", "لا."]
        assert "TensorFlow" not in worker.waiting_for(FOLDER)

        process = worker.start()
        with pytest.raises(NazarError, match="beam"):
            worker.ask(Request(FOLDER, "نعم", beam=99), "one").result()
        assert worker.start() is process

        process.stdin.close()  # as when the app dies
        assert process.wait(10) == 0
    finally:
        worker.stop()
