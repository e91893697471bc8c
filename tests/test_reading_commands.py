"""`nmt align` and `nmt evaluate` read what `nmt train` reads."""

import json

import pytest
from test_cli import run  # noqa: F401

MODEL = "ar-en/transformer"
KNOW = "أنا أعلم\tI know"


@pytest.fixture
def on_file(run, tmp_path):  # noqa: F811
    def on_file(command, name, text, *options, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return run(command, MODEL, str(tmp_path / name), *options)

    return on_file


def test_align_gives_a_line_for_each_row_of_a_csv(on_file):
    text = 'English;Arabic\r\n"I know";أنا أعلم\r\n;\r\nI know;أنا أعلم\r\n'
    code, out, error = on_file("align", "a.csv", text, encoding="cp1256")
    assert (code, out) == (1, "") and error.endswith("Swap the two sides. Use --swap.\n")
    code, out, error = on_file("align", "a.csv", text, "--swap", encoding="cp1256")
    assert (code, out) == (0, "\n0-0 1-1\n\n0-0 1-1\n")
    assert "Windows-1256. Row 1 is the header. The source is 'Arabic'" in error


@pytest.mark.parametrize(
    "text",
    [
        f"{KNOW}\tignored\n{KNOW}\tthis too\n",
        f"{KNOW}\n\n{KNOW}\tignored\nنعم\t\n",
        f'" أنا أعلم "\t" I know "\n{KNOW}\n',
        f'أنا\rأعلم\t"I know"\r\n{KNOW}\r\n',
        f"{KNOW}\n{KNOW}\nno tab\n{KNOW}\n",
        "",
    ],
)
def test_align_reads_a_file_as_it_reads_a_stream(run, on_file, text):  # noqa: F811
    streamed = run("align", MODEL, "-", stdin=text.encode())
    assert on_file("align", "a.txt", text)[:2] == streamed[:2]
    assert streamed[1].count("\n") == (2 if "no tab" in text else text.count("\n"))


def test_align_refuses_a_stream_with_reversed_sides(run):  # noqa: F811
    reversed_ = "I know\tأنا أعلم\n".encode() * 3
    code, out, error = run("align", MODEL, "-", stdin=reversed_)
    assert (code, out) == (1, "") and "--swap" in error
    assert run("align", MODEL, "-", "--swap", stdin=reversed_)[1] == "0-0 1-1\n" * 3


def test_evaluate_leaves_out_a_pair_that_is_too_long(on_file):
    short = "أنا أعلم.\tI know.\n"
    code, out, error = on_file(
        "evaluate", "a.tsv", f"{short}{'أنا أعلم ' * 400}\tI know.\nنعم\t{'a b ' * 400}\n", "--json"
    )
    assert (code, error) == (0, "Lines dropped: 2 × too long for this model.\n")
    assert json.loads(out) == json.loads(on_file("evaluate", "a.tsv", short, "--json")[1])
