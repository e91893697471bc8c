import pytest

from nmt.errors import NazarError
from nmt.processes.worker import Request, Worker
from nmt.store.catalogue import find

FOLDER = str(find("ar-en/bahdanau").path)


def request(text, **options):
    return Request(FOLDER, 0, "sentences", {"text": text, **options})


def test_the_workers_life():
    worker = Worker("TensorFlow")
    try:
        assert "TensorFlow" in worker.waiting_for(FOLDER)
        first = worker.ask(request("أنا أعلم"), "one")
        replaced = worker.ask(request("نعم"), "two")
        newer = worker.ask(request("نعم. لا."), "two")
        worker.start().kill()  # in the middle of the first request
        assert first.result()[0].text == "I know."
        assert replaced.cancelled()
        assert [part.source.text for part in newer.result()] == ["نعم.", "لا."]
        assert "TensorFlow" not in worker.waiting_for(FOLDER)

        process = worker.start()
        with pytest.raises(NazarError, match="beam"):
            worker.ask(request("نعم", beam=99), "one").result()
        assert worker.start() is process

        process.stdin.close()  # as when the app dies
        assert process.wait(10) == 0
    finally:
        worker.stop()
