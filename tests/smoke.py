"""A short check of a fresh install, which CI runs on the newest Python.

It needs only Nazar's own requirements, pytest and psutil: `pytest --noconftest tests/smoke.py`.
Each part runs in a new process, as it does for a person.
"""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.load import Client
from benchmarks.serving import serving

NMT = Path(sys.executable).with_name("nmt")
SENTENCE = "اشترى أخي سيارة جديدة أمس."
ATTRIBUTE = """
import json, sys
import nmt
from nmt.isolation import isolate

isolate()
model = nmt.load("ar-en/bahdanau")
why = model.attribute(model.score(sys.argv[1], "My brother bought a new car yesterday."), [5])
print(json.dumps([why.integrated_gradients[0].tolist(), float(why.gain[0])]))
"""


@pytest.fixture
def run(tmp_path):
    def run(*command):
        environment = os.environ | {"NAZAR_HOME": str(tmp_path / "home")}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return run


def test_it_translates(run):
    assert "new car" in run(NMT, "translate", "ar-en/transformer", SENTENCE)


def test_it_trains_a_few_steps(run, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{n}\t{str(n)[::-1]}\n" for n in range(100, 300)))
    said = run(NMT, "train", "pairs.tsv", "--preset", "quick", "--epochs", "1", "--out", "run")
    assert "All epochs are done" in said and "Validation perplexity" in said
    assert run(NMT, "translate", "./run", "123").strip()


def test_it_attributes_the_word_car_to_its_arabic_word(run):
    shares, gain = json.loads(run(sys.executable, "-c", ATTRIBUTE, SENTENCE))
    assert SENTENCE.split()[shares.index(max(shares))] == "سيارة"
    assert sum(shares) == pytest.approx(gain, rel=0.1)


def test_the_app_draws_what_is_typed(tmp_path):
    async def visit(server):
        client = await Client.arrive(server)
        await client.type("شكرا جزيلا")  # this asserts that the figure is of the typed text

    with serving([NMT, "app"], tmp_path) as server:
        asyncio.run(asyncio.wait_for(visit(server), 120))
