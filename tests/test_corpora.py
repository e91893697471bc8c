import bz2
import csv
import gzip
import io
import json
import lzma
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from nmt.corpora import downloads
from nmt.corpora.generated import generate
from nmt.corpora.readers import Corpus
from nmt.corpora.split import fingerprint, held_out
from nmt.corpora.survey import survey
from nmt.corpora.vectors import read_vectors
from nmt.errors import NazarError
from nmt.store.presets import PRESETS
from nmt.text.normalise import Normaliser
from nmt.text.tokenizers import WordTokenizer

PAIRS = [
    ("Hello, my friend.", "مرحبا، يا صديقي."),
    ('"Go," he said; I went.', "قال: «اذهب»."),
    ("I like books.", "मुझे किताबें ज़्यादा पसंद हैं।"),
    ("15", "١٥"),
    ("Yes.", "نعم."),
]
CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #1 (A) & #2 (B)"


def sheet(rows, delimiter, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


def lines(rows):
    return "".join(f"{row}\n" for row in rows)


def tmx(pairs):
    units = "".join(
        f'<tu><tuv xml:lang="AR"><seg>{b}</seg></tuv>'
        f'<tuv xml:lang="EN"><seg><ph>&lt;br&gt;</ph><hi>{a}</hi></seg></tuv></tu>\n'
        for a, b in pairs
    )
    return f'<?xml version="1.0"?>\n<tmx><header srclang="EN"/><body>{units}</body></tmx>'


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(tmp_path, files, **options):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    dropped = Counter()
    return list(
        Corpus(tuple(str(tmp_path / name) for name in files), **options).pairs(dropped)
    ), dropped


FORMS = {
    "tatoeba": {"a.txt": lines(f"{a}\t{b}\t{CREDIT}" for a, b in PAIRS)},
    "tatoeba with ids": {"a.tsv": lines(f"7\t{a}\t8\t{b}" for a, b in PAIRS)},
    "quoted tsv": {"a.tsv": sheet(PAIRS, "\t")},
    "all quoted": {"a.csv": sheet(PAIRS, ",", quoting=csv.QUOTE_ALL)},
    "csv": {"a.csv": sheet(PAIRS, ",")},
    "semicolons and a header": {"a.csv": sheet([("English", "Arabic"), *PAIRS], ";")},
    "title and empty rows": {
        "a.csv": sheet(
            [("My corpus, 2026", ""), ("", ""), ("source", "target"), *PAIRS, ("", "")], ","
        )
    },
    "target first, with ids": {
        "a.csv": sheet([("id", "tgt", "src", "note"), *((1, b, a, "ok") for a, b in PAIRS)], ",")
    },
    "json lines": {"a.jsonl": lines(json.dumps({"id": 1, "en": a, "ar": b}) for a, b in PAIRS)},
    "nested json": {
        "a.jsonl": lines(json.dumps({"translation": {"en": a, "ar": b}}) for a, b in PAIRS)
    },
    "json array": {"a.json": json.dumps([{"en": a, "ar": b} for a, b in PAIRS], indent=1)},
    "json array in an object": {"a.json": json.dumps({"version": 1, "data": PAIRS})},
    "json array named lines": {"a.jsonl": json.dumps(PAIRS)},
    "json columns": {"a.json": json.dumps({"en": [*dict(PAIRS)], "ar": [*dict(PAIRS).values()]})},
    "json lines named json": {"a.json": lines(json.dumps({"en": a, "ar": b}) for a, b in PAIRS)},
    "parallel columns of a spreadsheet": {
        "1.csv": sheet([("English",), *((a,) for a, _ in PAIRS)], ","),
        "2.csv": sheet([("Arabic",), *((b,) for _, b in PAIRS)], ","),
    },
    "tmx with a namespace": {
        "a.tmx": tmx(PAIRS).replace("<tmx>", '<tmx xmlns="http://www.lisa.org/tmx14">')
    },
    "parallel": {"c.1": lines(a + " " for a, _ in PAIRS), "c.2": lines(b for _, b in PAIRS) + "\n"},
    "tmx": {"a.tmx": tmx(PAIRS)},
}
WRAPPINGS = {
    "plain": lambda files: files,
    "windows": lambda files: {n: "\ufeff" + t.replace("\n", "\r\n") for n, t in files.items()},
    "gz": lambda files: {f"{n}.gz": gzip.compress(t.encode()) for n, t in files.items()},
    "xz": lambda files: {f"{n}.xz": lzma.compress(t.encode()) for n, t in files.items()},
    "bz2": lambda files: {f"{n}.bz2": bz2.compress(t.encode()) for n, t in files.items()},
    "unicode text": lambda files: {n: t.encode("utf-16") for n, t in files.items()},
    "macintosh": lambda files: {n: t.replace("\n", "\r") for n, t in files.items()},
    "zip": lambda files: {"c.zip": zipped(files | {"_about.txt": "x", "__MACOSX/._a": "x"})},
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pairs(tmp_path, form, wrapping):
    assert read(tmp_path, WRAPPINGS[wrapping](FORMS[form]))[0] == PAIRS


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_cornell(tmp_path, wrapping):
    said = [f"L{i}|u0|m0|A|{text}" for i, text in enumerate(["Hi.", "<u>Who</u>?", "Me.", ""])]
    files = {
        "movie_lines.txt": lines(said).replace("|", " +++$+++ "),
        "movie_conversations.txt": "u0 +++$+++ u2 +++$+++ m0 +++$+++ ['L0', 'L1', 'L2', 'L3']\n",
    }
    pairs, dropped = read(tmp_path, WRAPPINGS[wrapping](files))
    assert (pairs, dropped) == ([("Hi.", "Who?"), ("Who?", "Me.")], {"one side is missing": 1})


@pytest.mark.parametrize(
    ("names", "count", "first"),
    [
        (["ara.txt"], 12_561, ("Hi.", "مرحبًا.")),
        (["hin.txt"], 2869, ("Help!", "बचाओ!")),
        (["Tatoeba.ar-en.ar", "Tatoeba.ar-en.en"], 2000, None),
        (["omegat-en-ar.tmx"], 1194, ("OmegaT-{0}", "أوميجاتي-{0}")),
        (["cornell"], 1614 - 472, None),
    ],
)
def test_real_files_are_read_whole(corpora, names, count, first):
    dropped = Counter()
    pairs = list(Corpus(tuple(str(corpora / "raw" / name) for name in names)).pairs(dropped))
    assert len(pairs) + dropped.total() == count and dropped.total() <= 2
    assert first in (None, pairs[0])


def test_dropped_lines_are_counted_by_reason(tmp_path):
    text = "en,ar\n" + "a,b\n" * 4 + "\nalone\nun,quoted,comma\n"
    pairs, dropped = read(tmp_path, {"a.csv": text}, swap=True)
    assert pairs == [("b", "a")] * 4
    assert dropped == {
        "a title or a header": 1,
        "empty": 1,
        "one side is missing": 1,
        "more columns than the other rows": 1,
    }


def test_a_stray_tab_drops_the_line_and_a_null_only_its_record(tmp_path):
    text = f"a\tb\t{CREDIT}\n" * 3 + f"a\tcut\toff\t{CREDIT}\n"
    assert read(tmp_path, {"a.txt": text})[0] == [("a", "b")] * 3
    text = '{"en": "a", "ar": null}\n{"en": "a", "ar": "b"},\n'
    assert read(tmp_path, {"a.jsonl": text}) == ([("a", "b")], {"one side is missing": 1})


def test_three_languages_need_a_choice(tmp_path):
    files = {"a.csv": "en,ar,hi\nyes,نعم,हाँ\n"}
    with pytest.raises(NazarError, match="It has: en, ar, hi"):
        read(tmp_path, files)
    for columns in (("hi", "EN"), ("3", "1")):
        assert read(tmp_path, files, columns=columns)[0] == [("हाँ", "yes")]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.txt": "one\ntwo, three\nfour\n"}, "other language's file"),
        ({"a.txt": ""}, "is empty"),
        ({"a.txt": f"Hi.\t{CREDIT}\n"}, "fewer than two columns of text"),
        ({"a.en": "a\nb\n", "a.ar": "a\n"}, "2 lines and a.ar has 1"),
        ({"a.tsv": "a\tb\n", "b.tsv": "c\td\n"}, "columns of its own"),
        ({"a.csv": 'a,b\nc,d\ne,f\n"open,g\nh,i\n'}, "quotation mark"),
        ({"a.tsv.gz": gzip.compress(b"a\tb\n" * 99)[:-9]}, "Cannot read"),
        ({"a.zip": b"not a zip"}, "Cannot read"),
        ({"a.tmx": "<tmx><body>"}, "as TMX"),
        ({"a.jsonl": "{\n"}, "not JSON Lines"),
        ({"a.json": '[{"en": "a"},'}, "as JSON: .*line 1"),
        ({"a.csv": "No.,Arabic\n1,نعم\n"}, "fewer than two columns of text"),
        ({"a.tsv.gz": gzip.compress(b"a" * 10_000_000)}, "limit of 100,000"),
        ({"movie_lines.txt": ""}, "together"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, files, cause):
    with pytest.raises(NazarError, match=cause):
        read(tmp_path, files)


def test_forms_of_one_source_fall_on_the_same_side_of_the_split():
    assert fingerprint("I don’t know!") == fingerprint("i do not know")
    assert fingerprint("أَنَا أعلم.") == fingerprint("انا اعلم")
    sources = [source for source, _ in generate("reversal")]
    assert len(held_out(sources)) == 500
    assert held_out(sources) == held_out(reversed(sources))


def test_a_survey(tmp_path):
    (tmp_path / "a.tsv").write_text("a b\tc\n" * 199 + "a b c d e f\tc\n")
    preset = PRESETS["classic-luong"].changed({"source.longest": "5"})
    found = survey(Corpus((str(tmp_path / "a.tsv"),)), preset)
    assert (found.kept, found.dropped, found.suggested) == (199, {"source over 5 words": 1}, (2, 1))


@pytest.mark.parametrize("header", ["", "2 3\r\n"])
def test_vectors_in_glove_and_word2vec_text(tmp_path, header):
    (tmp_path / "v.txt").write_text(f"\ufeff{header}the 1 2 3 \r\ncat 4 5 6e-1\r\n", "utf-8")
    tokenizer = WordTokenizer.learn(["cat cat The dog"], Normaliser(), 10)
    table = read_vectors(str(tmp_path / "v.txt"), tokenizer)
    assert table[4:].ravel().tolist() == pytest.approx([4, 5, 0.6, 1, 2, 3, 0, 0, 0])


@pytest.fixture
def site(monkeypatch):
    """A local server in place of a corpus's home. Set `answer` to (status, type, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, kind, body = server.answer
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setitem(downloads.DOWNLOADS, "test", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_download_shows_progress_and_is_kept(site):
    body, seen = zipped(FORMS["tatoeba"]), []
    site.answer = 200, "application/zip", body
    path = downloads.download("test", lambda *progress: seen.append(progress))
    assert seen[-1] == (len(body), len(body))
    assert list(Corpus((str(path),)).pairs()) == PAIRS
    site.answer = 500, "text/plain", b""
    assert downloads.download("test", print) == path


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, "text/html", b""), "403 Forbidden"),
        ((406, "text/html", b""), "406 Not Acceptable"),
        ((200, "text/html", b"<html>Are you human?"), "a web page"),
        ((200, "application/zip", zipped({"a": "b"})[:-30]), "no complete zip"),
    ],
)
def test_a_failed_download_says_what_came_back(site, answer, cause):
    site.answer = answer
    with pytest.raises(NazarError, match=f"{cause}.*give Nazar that file"):
        downloads.download("test", lambda done, total: None)
    assert not list(downloads.cached_path("test").parent.iterdir())
