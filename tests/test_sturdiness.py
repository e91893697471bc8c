"""The command as a real process: input past a limit, a closed pipe, and Ctrl-C."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

resource = pytest.importorskip("resource")

NMT = [sys.executable, "-m", "nmt"]
SAVED = Path(__file__).parent / "saved" / "format-1"
IMPORT = "import sys, nmt.store.archive as a; sys.tracebacklimit = 0; a.import_run('bomb.zip', 'x')"


def capped(command, folder):
    """With too little memory for TensorFlow or for the input, and ten seconds of processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (300 << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        command, cwd=folder, env=environment, preexec_fn=cap, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "line.tsv.gz").write_bytes(gzip.compress(b"a" * (1 << 24)) * 64)
    (folder / "pairs.tsv").write_text("a b\tc\nd e\tf\ng h\ti\n")
    settings = json.loads((SAVED / "model.json").read_bytes())
    settings["network"] |= {"units": 8192, "encoder_layers": 32}
    (shutil.copytree(SAVED, folder / "absurd") / "model.json").write_text(json.dumps(settings))
    os.truncate(shutil.copytree(SAVED, folder / "swollen") / "model.json", 1 << 30)
    with (
        zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("run/card.md", "w") as member,
    ):
        member.writelines([bytes(1 << 20)] * 129)
    return folder


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ([*NMT, "translate", "ar-en/bahdanau", "a" * 100_000], "limit is 5,000"),
        ([*NMT, "translate", "ar-en/bahdanau", "a", "--beam", "1000000"], "from 1 to 16"),
        ([*NMT, "translate", "absurd", "a"], "limit is 400 million"),
        ([*NMT, "translate", "swollen", "a"], "limit of 128 MB"),
        pytest.param(
            [*NMT, "train", "line.tsv.gz", "--preset", "quick"],
            "limit of 100,000",
            marks=pytest.mark.needs("tensorflow"),
        ),
        pytest.param(
            [
                *(*NMT, "train", "pairs.tsv", "--preset", "classic-chat-attention"),
                *("--set", "network.units=8192"),
            ],
            "limit is 400 million",
            marks=pytest.mark.needs("tensorflow"),
        ),
        ([sys.executable, "-c", IMPORT], "limit of 128 MB"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap(folder, home, command, cause):
    done = capped(command, folder)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert not list(home.glob("runs/*"))


def test_help_needs_no_model(tmp_path):
    done = capped([*NMT, "translate", "--help"], tmp_path)
    assert done.returncode == 0 and "--beam" in done.stdout


@pytest.mark.parametrize(("ending", "code"), [("pipe", 141), ("interrupt", 130)])
def test_it_stops_quietly(ending, code):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*NMT, "translate", "chat/no-attention"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        bufsize=0,
        **pipes,
    ) as process:
        process.stdin.write(b"Hello\n")
        assert process.stdout.readline()
        if ending == "pipe":
            process.stdout.close()
            process.stdin.write(b"Goodbye\n")
        else:
            process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (code, b"")
