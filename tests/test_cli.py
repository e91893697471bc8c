import json
import subprocess
import sys

import numpy as np
import pytest

import nmt
from nmt.cli import main


@pytest.fixture
def run(capfd, monkeypatch, shipped, tmp_path):
    """Runs a command in this process, with models that are already loaded."""
    monkeypatch.setattr(nmt, "load", shipped)

    def run(*arguments, stdin=b""):
        (tmp_path / "in").write_bytes(stdin)
        with (tmp_path / "in").open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            return main(arguments), *capfd.readouterr()

    return run


def test_a_real_process_prints_one_line_for_each_line_and_no_logs():
    lines = "\ufeffأنا أعلم\r\n\r\nشكرا. أنا أعلم.".encode()
    command = [sys.executable, "-m", "nmt", "translate", "ar-en/transformer"]
    done = subprocess.run(command, input=lines, capture_output=True, check=True)
    first, empty, both = done.stdout.decode().splitlines()
    assert (first, empty, done.stderr) == ("I know.", "", b"")
    assert both.startswith("Thank") and both.endswith("I know.")


def test_models(run):
    code, out, _ = run("models")
    assert code == 0 and "en-hi/transformer" in [line.split()[0] for line in out.splitlines()]


def test_json(run):
    found = json.loads(
        run("translate", "ar-en/transformer", "--beam", "2", "أنا أعلم", "--json")[1]
    )
    assert found["source_words"] == ["أنا", "أعلم"]
    assert found["target_words"][:2] == ["I", "know"]
    assert np.argmax(found["attention"], 1)[:2].tolist() == [0, 1]


def test_align_counts_space_separated_words(run):
    lines = "أنا ـ أعلم أين تسكن؟\tI know where you live?\tignored\n\nنعم\t\n".encode()
    assert run("align", "ar-en/transformer", "-", stdin=lines)[1] == "0-0 2-1 3-2 4-4\n\n\n"


def test_export_takes_a_text_or_a_talk(run, tmp_path):
    out, talk = tmp_path / "figure.json", tmp_path / "talk.json"
    models = "ar-en/bahdanau", "ar-en/transformer"
    assert run("export", models[0], "--out", str(out), "نعم", "--beside", models[1])[0] == 0
    assert tuple(record["model"] for record in json.loads(out.read_bytes())) == models

    talk.write_text(json.dumps({"format": 1, "views": [{"models": models, "text": "نعم"}]}))
    assert run("export", str(talk), "--out", str(tmp_path / "deck.html"))[0] == 0
    assert '"present": true' in (tmp_path / "deck.html").read_text("utf-8")
    assert "overwrite the talk" in run("export", str(talk), "--out", str(talk))[2]


def test_evaluate(run, tmp_path):
    (tmp_path / "pairs.tsv").write_text("Hello\tHi there\nHow are you?\tFine, thanks\n")
    code, out, _ = run("evaluate", "chat/transformer", str(tmp_path / "pairs.tsv"), "--json")
    names = {"bleu", "chrf", "perplexity", "distinct-1", "distinct-2", "lengths"}
    assert code == 0 and json.loads(out).keys() == names


@pytest.mark.parametrize(
    ("arguments", "stdin", "lines_out", "cause"),
    [
        (["translate", "nope", "x"], b"", 0, "ar-en/transformer"),
        (["translate", "ar-en/bahdanau", "x", "--beam", "99"], b"", 0, "from 1 to 16"),
        (["translate", "ar-en/bahdanau"], "نعم\nلا\n".encode() + b"\xff\n", 2, "Line 3: Not UTF-8"),
        (["translate", "ar-en/bahdanau"], "نعم\n".encode("utf-16"), 0, "Line 1: Not UTF-8"),
        (["align", "ar-en/bahdanau", "-"], b"a\tb\nno tab\n", 1, "Line 2: There is no TAB"),
        (["evaluate", "ar-en/bahdanau", "x.tsv", "--save", "dev"], b"", 0, "keeps its own scores"),
        (["align", "ar-en/bahdanau", "missing.tsv"], b"", 0, "missing.tsv"),
    ],
)
def test_bad_input_gets_one_clear_line(run, arguments, stdin, lines_out, cause):
    code, out, error = run(*arguments, stdin=stdin)
    errors = [line for line in error.splitlines() if not line.startswith("nmt: warning: Line")]
    assert (code, len(out.splitlines()), len(errors)) == (1, lines_out, 1)
    assert cause in errors[0]


def test_align_reads_a_spreadsheets_quoting_but_keeps_quotation_marks_that_are_words(run):
    lines = [
        'قال "نعم" لي\tHe said "yes" to me',
        '"قال ""نعم"" لي"\t"He said ""yes"" to me"',
        '" أنا أعلم "\t" I know "',
    ]
    out = run("align", "ar-en/transformer", "-", stdin="\n".join(lines).encode())[1].splitlines()
    assert out[0] == out[1] and {"1-1", "2-2"} <= set(out[2].split())


def test_evaluate_refuses_sides_that_are_the_wrong_way_round(run, tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("I know.\tأنا أعلم.\nThanks.\tشكرا.\n", "utf-8")
    code, _, error = run("evaluate", "ar-en/bahdanau", str(path))
    assert code == 1 and "--swap" in error
    assert run("evaluate", "ar-en/bahdanau", str(path), "--swap")[0] == 0


def test_export_samples_as_translate_does(run, tmp_path):
    arguments = "chat/bahdanau", "Do you like music?", "--temperature", "1.5", "--seed", "4"
    assert run("export", *arguments, "--out", str(out := tmp_path / "reply.json"))[0] == 0
    said = json.loads(run("translate", *arguments, "--json")[1])
    assert json.loads(out.read_bytes())[0]["target_words"] == said["target_words"]
