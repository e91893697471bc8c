"""Files as people save them give the right pairs, or a message that names the cause."""

import gzip
import json
from pathlib import Path

import msgspec
import pytest
from test_corpora import lines, read, sheet, zipped

from nmt.corpora import files as file_module
from nmt.corpora.formats import unpacks_to_more
from nmt.corpora.readers import Corpus
from nmt.errors import NazarError
from nmt.results.scores import ScoredSentence, chrf, report
from nmt.store.catalogue import find
from nmt.store.presets import FINE_TUNING, fine_tuning
from nmt.training.order import Inputs, create_run

FILES = Path(__file__).parent / "files"
WORDS = [("book", "كتاب"), ("pen", "قلم"), ("house", "بيت"), ("door", "باب"), ("sun", "شمس")]
CHAT = [("Hello.", "Hi."), ("How are you?", "Fine."), ("Who?", "Me."), ("Bye.", "See you!")]
SAVED = [
    ("Hello, my friend.", "مرحبا، يا صديقي."),
    ("15", "١٥"),
    ('He said "yes" to me.', "قال نعم لي."),
]


def pairs_of(tmp_path, rows, separator=",", **options):
    return read(tmp_path, {"a.csv": sheet(rows, separator)}, **options)[0]


@pytest.mark.parametrize("name", ["words.xlsx", "words.ods", "nested.parquet", "flat.parquet"])
def test_workbooks_and_parquet(tmp_path, name):
    data = (FILES / name).read_bytes()
    assert read(tmp_path, {name: data})[0] == SAVED
    assert read(tmp_path, {"a.zip": zipped({name: data, f"~${name}": "x"})})[0] == SAVED
    with pytest.raises(NazarError, match=f"Cannot read {name} as"):
        read(tmp_path, {name: data[:-40]})


def test_a_workbook_with_two_sheets_needs_a_choice():
    paths = (str(FILES / "two-sheets.xlsx"),)
    with pytest.raises(NazarError, match="It has: Words, Dates"):
        Corpus(paths).open()
    assert list(Corpus(paths, sheet="dates").pairs()) == [("3 March 1999", "1999-03-03")]


@pytest.mark.parametrize(
    ("rows", "encoding", "notes"),
    [
        (WORDS, "cp1256", ["The text is read as Windows-1256."]),
        ([("It’s a café.", "C’est un café.")], "cp1252", ["The text is read as Windows-1252."]),
        (WORDS, "utf-16", []),
        (CHAT, "ascii", []),
    ],
)
def test_excels_encodings(tmp_path, rows, encoding, notes):
    assert read(tmp_path, {"a.csv": sheet(rows, ",").encode(encoding)})[0] == rows
    assert Corpus((str(tmp_path / "a.csv"),)).open().notes() == notes


@pytest.mark.parametrize("body", [WORDS, CHAT])
@pytest.mark.parametrize(
    "header",
    [
        *("الجملة,الترجمة", "ar-SA,en-US", "en_GB,en_US", "Swahili,English", "Front,Back", "sw,en"),
        *("Arabic sentence,My translation", "वाक्य,अनुवाद", "English,العربية", "Text 1,Text 2"),
        *("0,1", "انجليزي,عربي", "Question:,Answer:", "Egyptian Arabic,Source (English)"),
    ],
)
def test_a_header_is_not_a_pair(tmp_path, header, body):
    found = pairs_of(tmp_path, [header.split(","), *body])
    assert found == ([pair[::-1] for pair in body] if "Source (" in header else body)


def test_a_header_of_unknown_words_is_told_by_its_look(tmp_path):
    assert pairs_of(tmp_path, [("Lesson word", "Mum says"), *WORDS]) == WORDS
    assert pairs_of(tmp_path, [("English", "Pirate"), *CHAT]) == CHAT
    assert pairs_of(tmp_path, [("Made by:", "Sam"), ("English", "Arabic"), *WORDS]) == WORDS


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize(
    "pair", [("Arabic", "العربية"), ("question", "السؤال"), ("hi", "مرحبا"), ("OK", "OK")]
)
def test_a_pair_is_not_a_header(tmp_path, pair, place):
    rows = [*WORDS[:place], pair, *WORDS[place:]]
    assert pairs_of(tmp_path, rows, "\t") == rows


def test_a_doubtful_header_is_the_persons_choice(tmp_path):
    rows = [*CHAT[:2], ("question", "answer"), *CHAT[2:]]
    with pytest.raises(NazarError, match=r"Row 3 .* looks like a header") as raised:
        pairs_of(tmp_path, rows)
    assert "--" not in str(raised.value) and "--header 3" in raised.value.for_command()
    assert pairs_of(tmp_path, rows, header=0) == rows
    assert pairs_of(tmp_path, rows, header=3) == CHAT[2:]


@pytest.mark.parametrize("header", ["source,target,comment", "English,Arabic,comment"])
def test_a_comment_never_stands_in_for_missing_targets(tmp_path, header):
    rows = [(a, "" if i else b, "to do") for i, (a, b) in enumerate(WORDS)]
    assert pairs_of(tmp_path, [header.split(","), *rows]) == WORDS[:1]
    with pytest.raises(NazarError, match="Choose which two columns"):
        pairs_of(tmp_path, rows)


def test_a_few_remarks_beside_the_pairs_lose_no_row(tmp_path):
    assert pairs_of(tmp_path, [(*WORDS[0], "hard"), *((*pair, "") for pair in WORDS[1:])]) == WORDS


def test_columns_are_chosen_by_name_number_or_language(tmp_path):
    rows = [("Hindi", "English", "Arabic"), ("हाँ", "yes", "نعم")]
    for columns in (("english", "Arabic"), ("2", "3"), ("en", "ar")):
        assert pairs_of(tmp_path, rows, columns=columns) == [("yes", "نعم")]


@pytest.mark.parametrize("first", [{"ar": None, "en": "Hi"}, {"en": "Hi"}, {"en": "", "ar": ""}])
def test_the_first_record_does_not_set_the_direction(tmp_path, first):
    records = [first, *({"ar": b, "en": a} for a, b in WORDS)]
    found = read(tmp_path, {"a.jsonl": lines(map(json.dumps, records))})[0]
    assert found == [pair[::-1] for pair in WORDS]


@pytest.mark.parametrize(
    ("names", "text", "cause"),
    [
        ("train.csv test.csv", sheet(WORDS, ","), "columns of its own"),
        ("a.csv b.csv", sheet(CHAT, ";"), "columns of its own"),
        ("a.txt b.txt", sheet(WORDS, ","), "columns of its own"),
        ("a.jsonl b.jsonl", '{"en": "a", "ar": "b"}\n', "columns of its own"),
        ("a.txt b.txt", '{"en": "a", "ar": "b"}\n', "columns of its own"),
        ("train.en test.en", "a\nb\n", "two parts of a corpus"),
    ],
)
def test_two_corpora_are_not_paired_line_by_line(tmp_path, names, text, cause):
    for name in names.split():
        (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(NazarError, match=cause):
        Corpus((str(tmp_path),)).open()


def test_parallel_sentences_may_all_have_commas(tmp_path):
    files = {"train.en": "Yes, 1,000.\nNo, sir.\n", "train.fr": "Oui, 1,5.\nNon, monsieur.\n"}
    assert read(tmp_path, files)[0][1] == ("No, sir.", "Non, monsieur.")


def test_a_stray_carriage_return_splits_no_line(tmp_path):
    wanted = [("a b", "1"), ("c", "2 3")]
    assert read(tmp_path, {"a.en": "a\rb\nc\n", "a.ar": "1\r\n2\r3\r\n"})[0] == wanted
    assert read(tmp_path, {"a.csv": "a\rb,1\r\r\nc,2\r3\r\r\n"})[0] == wanted


def test_one_odd_row_leaves_the_quoting_of_the_others(tmp_path):
    rows = [('He said "go".', "a"), ("with\ttab", "b"), ("two\nlines", "c")]
    found = read(tmp_path, {"a.tsv": sheet(rows, "\t") + 'a 5" nail\td\n'})[0]
    assert [source for source, _ in found] == [
        'He said "go".',
        "with tab",
        "two lines",
        'a 5" nail',
    ]


def test_a_speech_over_several_rows_keeps_its_rows(tmp_path):
    rows = [('"Go home.', "اذهب."), ("Sleep.", "نم."), ('Now."', "الآن.")]
    assert read(tmp_path, {"a.tsv": lines(map("\t".join, rows))})[0] == rows


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (sheet(WORDS, ",").encode("cp1252", "replace"), "question marks where its letters"),
        (sheet(SAVED, ",").encode("ascii", "replace"), "question marks where its letters"),
        (sheet(WORDS, ",").encode().decode("latin-1").encode(), "garbled letters"),
        (sheet(WORDS * 9, ",").encode() + b"a,\xff\n", "garbled letters"),
        ((b"a" * 999 + b",b\n") * 300 + "a,نعم\n".encode("cp1256"), "a later part is damaged"),
        ((FILES / "words.xlsx").read_bytes(), "not a text file"),
    ],
    ids=range(6),
)
def test_spoilt_text_is_refused(tmp_path, data, cause):
    with pytest.raises(NazarError, match=cause):
        read(tmp_path, {"a.csv": data})


def test_utf8_may_begin_with_a_long_stretch_of_ascii(tmp_path):
    text = f"{'a' * 999},b\n" * 300 + "yes,نعم\n"
    assert read(tmp_path, {"a.csv": text})[0][-1] == ("yes", "نعم")


def test_a_few_spoilt_pairs_are_dropped(tmp_path):
    rows = [*WORDS, ("What???", "ماذا??"), ("Tom is here.", "Tom ??? ???."), ("#NAME?", "لا")]
    assert read(tmp_path, {"a.csv": sheet(rows, ",")}) == (
        rows[:-2],
        {"question marks in place of letters": 1, "a spreadsheet's error in place of text": 1},
    )


def memory(source, *units):
    def unit(sides):
        inner = (f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in sides.items())
        return f"<tu>{''.join(inner)}</tu>"

    body = "".join(map(unit, units))
    return {"a.tmx": f'<tmx><header srclang="{source}"/><body>{body}</body></tmx>'}


def test_a_memorys_regions_are_one_language_unless_they_compete(tmp_path):
    files = memory("en-US", {"ar": "لون", "en-GB": "colour"}, {"en-US": "gray", "ar": "رمادي"})
    assert read(tmp_path, files)[0] == [("colour", "لون"), ("gray", "رمادي")]
    both = {"en-GB": "colour", "en-US": "color"}
    files = memory("en-US", both | {"ar": "لون"})
    assert read(tmp_path, files)[0] == [("color", "لون")]
    assert read(tmp_path, files, columns=("en-GB", "ar"))[0] == [("colour", "لون")]
    assert read(tmp_path, memory("en-US", both))[0] == [("color", "colour")]
    with pytest.raises(NazarError, match="It has: ar, en-gb, en-us"):
        read(tmp_path, memory("ar", both | {"ar": "لون"}))


def test_limits_count_what_a_file_unpacks_to(tmp_path, monkeypatch):
    workbook = FILES / "words.xlsx"
    assert unpacks_to_more([str(workbook)], workbook.stat().st_size)
    assert not unpacks_to_more([str(workbook), str(FILES / "flat.parquet")], 1 << 20)
    monkeypatch.setattr(file_module, "MAX_WHOLE", workbook.stat().st_size)
    for files in ({"a.xlsx": workbook.read_bytes()}, {"a.json.gz": gzip.compress(b" " * 99_999)}):
        with pytest.raises(NazarError, match="the limit for its format"):
            read(tmp_path, files)


def test_the_inputs_of_a_run_from_the_first_release_still_open():
    saved = b'{"corpus":{"paths":["a.csv"],"swap":true,"columns":["1","3"]},"base":"","vectors":""}'
    assert msgspec.json.decode(saved, type=Inputs).corpus == Corpus(("a.csv",), True, ("1", "3"))


def test_reversed_sides_make_no_run(tmp_path):
    (tmp_path / "a.csv").write_text(sheet(WORDS, ","), "utf-8")
    inputs = Inputs(Corpus((str(tmp_path / "a.csv"),)), "ar-en/bahdanau")
    with pytest.raises(NazarError, match=r"Swap the two sides\.$"):
        create_run(tmp_path / "run", inputs, FINE_TUNING, fine_tuning(find(inputs.base).settings))
    assert not (tmp_path / "run").exists()


def test_scores_do_not_depend_on_how_a_letter_is_encoded():
    one, two = "वह ब\u095cा ल\u095cका है", "वह ब\u0921\u093cा ल\u0921\u093cका है"
    assert chrf(one, two) == chrf(two, one) == 100
    scores = report([ScoredSentence("", one, two, None, 1.0)], 0.0, chat=False).scores
    assert (scores["bleu"], scores["chrf"]) == (100, 100)
