import time
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from nmt.errors import NazarError
from nmt.serving.worker import Request, Worker
from nmt.store.catalogue import find

FOLDER = str(find("ar-en/bahdanau").path)


def test_the_workers_life():
    worker, visitors = Worker("LiteRT", threads=2, models=1), ThreadPoolExecutor(4)

    def ask(visitor, text, **options):
        request = Request(FOLDER, 0, "sentences", {"text": text, **options})
        future = visitors.submit(worker.ask, request, visitor)
        time.sleep(0.03)
        return future

    try:
        assert "LiteRT" in worker.waiting_for(FOLDER)
        first, replaced, newer = (ask("one", text) for text in ("أنا أعلم", "نعم", "نعم. لا."))
        worker.start().process.kill()  # in the middle of the first request
        assert first.result()[0].text == "I know."
        with pytest.raises(CancelledError):
            replaced.result()
        assert [part.source.text for part in newer.result()] == ["نعم.", "لا."]
        assert "LiteRT" not in worker.waiting_for(FOLDER)

        long = ask("one", "ذهب الولد إلى المدرسة في الصباح الباكر مع أخيه. " * 100, beam=16)
        assert ask("two", "أنا أعلم").result()[0].text == "I know."
        assert not long.done() and len(long.result()) == 100

        process = worker.start().process
        with pytest.raises(NazarError, match="beam"):
            ask("one", "نعم", beam=99).result()
        assert worker.start().process is process

        process.stdin.close()  # as when the app dies
        assert process.wait(10) == 0
    finally:
        worker.stop()
