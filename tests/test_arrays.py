"""Your own arrays, the toolkits' soft alignments, and saved results."""

import io
import json
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest

import nmt
from nmt import NazarError
from nmt.figures.exports import FORMATS
from nmt.limits import MAX_FILE_SENTENCES
from nmt.results.model_info import Ability, LengthBin, ModelInfo
from nmt.results.paragraph import join
from nmt.results.records import to_record
from nmt.results.result import Continuation, Reading, Result, Translation
from nmt.results.runners_up import RunnerUp
from nmt.results.saving import read_result
from nmt.talks.playing import slides_of
from nmt.talks.scene import Scene
from nmt.text.carried import Carried
from nmt.text.normalise import Normaliser
from nmt.text.pieces import tokenized

SOURCE, TARGET = ["▁ich", "▁wei", "ß", "</s>"], ["▁I", "▁know", "</s>"]
WEIGHTS = np.array([[0.7, 0.1, 0.1, 0.1], [0.1, 0.4, 0.3, 0.2], [0, 0, 0, 1]], np.float32)


def softmax(*shape):
    return np.random.default_rng(0).dirichlet(np.ones(shape[-1]), shape[:-1]).astype(np.float32)


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


class TorchTensor:
    """Like a bfloat16 tensor with gradients on a GPU, it becomes an array only in three steps."""

    def __init__(self, array, steps=()):
        self.array, self.steps = array, steps

    def detach(self):
        return TorchTensor(self.array, (*self.steps, "detach"))

    def cpu(self):
        return TorchTensor(self.array, (*self.steps, "cpu"))

    def float(self):
        return TorchTensor(self.array, (*self.steps, "float"))

    def numpy(self):
        assert set(self.steps) == {"detach", "cpu", "float"}
        return self.array


class TensorFlowTensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array

    def numpy(self):
        return self.array


@pytest.mark.parametrize(
    ("attention", "shape"),
    [
        (WEIGHTS.tolist(), (1, 1)),
        (WEIGHTS.astype(np.float16), (1, 1)),
        (TensorFlowTensor(np.stack([WEIGHTS] * 2)), (1, 2)),
        (np.broadcast_to(WEIGHTS, (3, 2, 3, 4)), (3, 2)),
        ((TorchTensor(np.broadcast_to(WEIGHTS, (1, 2, 3, 4))),) * 3, (3, 2)),
        (np.broadcast_to(WEIGHTS, (3, 1, 2, 3, 4)), (3, 2)),
    ],
)
def test_every_kind_of_array_gives_the_same_words(attention, shape):
    source = TensorFlowTensor(np.array([token.encode() for token in SOURCE], object))
    result = nmt.from_arrays(attention, source, TARGET)
    view = result.words()
    assert (result.model.attention_shape, result.warnings) == (shape, [])
    assert (view.source, view.target) == (["ich", "weiß"], ["I", "know"])
    np.testing.assert_allclose(view.weights, [[7 / 9, 2 / 9], [1 / 8, 7 / 8]], atol=1e-3)


@pytest.mark.parametrize(
    ("attention", "target", "message"),
    [
        (WEIGHTS[:2], TARGET, "2 rows and 4 columns.* 3 target tokens.* 4 source tokens"),
        (WEIGHTS, None, "3 rows and 4 columns.* over 4 tokens"),
        (WEIGHTS.T, TARGET, "transposed"),
        (softmax(4, 4).T, None, "transposed"),
        (WEIGHTS * np.nan, TARGET, "NaN"),
        (WEIGHTS - 0.5, TARGET, "negative"),
        (WEIGHTS * 100, TARGET, "row 0 sums to 100"),
        (WEIGHTS * [[1], [0], [1]], TARGET, "row 1 sums to 0"),
        (WEIGHTS[0], TARGET, r"shape \(4,\)"),
        ((softmax(2, 2, 3, 4),), TARGET, "batch of 2"),
        ([[1], [0.5, 0.5]], TARGET, "different shapes"),
        ((None, None), TARGET, "eager"),
        ({"attentions": 1}, TARGET, "real numbers"),
        (WEIGHTS, [5, 6, 7], "convert_ids_to_tokens"),
    ],
)
def test_what_is_not_attention_is_refused(attention, target, message):
    with pytest.raises(NazarError, match=message):
        nmt.from_arrays(attention, SOURCE, target)


def test_rows_that_lack_weight_are_rescaled_with_a_warning_and_the_input_is_untouched():
    half = WEIGHTS / 2
    result = nmt.from_arrays(half, SOURCE, TARGET)
    assert "as little as 0.5" in result.warnings[0]
    np.testing.assert_allclose(result.attention[0, 0], 2 * half, atol=1e-6)


def test_padding_is_dropped_and_a_decoder_input_is_pointed_out():
    padded = np.pad(WEIGHTS, ((0, 1), (0, 1)))
    result = nmt.from_arrays(padded, [*SOURCE, "<pad>"], [*TARGET, "<pad>"])
    assert (result.attention.shape, result.warnings) == ((1, 1, 3, 4), [])
    assert "start token" in nmt.from_arrays(WEIGHTS, SOURCE, ["<pad>", *TARGET[:2]]).warnings[0]


def test_it_opens_on_the_head_that_aligns():
    on_marker, on_one_word, behind, aligned = (
        np.eye(4)[columns] for columns in ([3, 3, 3], [0, 0, 0], [2, 0, 1], [0, 1, 2])
    )
    heads = [[on_marker, on_one_word], [behind, aligned]]
    assert nmt.from_arrays(heads, "a b . </s>", "x y .").head() == (1, 1)


def test_self_attention_is_an_encoders_or_a_decoders():
    words = "one two three four five"
    encoder = nmt.from_arrays([np.eye(5), np.roll(np.eye(5), 3, 1)], words)
    assert (encoder.head(), encoder.decoder_attention) == ((0, 1), None)
    decoder = nmt.from_arrays(0.2 * np.eye(5) + 0.8 * np.eye(5)[[0] * 5], words)
    assert "sink" in decoder.words().source_axis.hidden
    view = decoder.self_attention("decoder", 0, 0)
    assert view.source == view.target == words.split()


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_export_takes_arrays(suffix, tmp_path):
    results = [nmt.from_arrays(WEIGHTS, SOURCE, TARGET), nmt.from_arrays(softmax(2, 4, 4), SOURCE)]
    nmt.export(results, tmp_path / f"figure{suffix}")
    assert (tmp_path / f"figure{suffix}").stat().st_size


def test_nothing_is_invented():
    result = nmt.from_arrays(WEIGHTS[:2], SOURCE, TARGET[:2])
    assert not result.has_probabilities and np.isnan(result.confidence)
    assert result.finished and join("ich weiß ich weiß", [result, result]).finished
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["warnings"] == []
    assert "<svg" in result._repr_html_() and nmt.heatmap(result).data


def test_the_difference_of_two_spellings(tmp_path):
    first = nmt.from_arrays(WEIGHTS, SOURCE, TARGET, name="first")
    texts = {"source_text": "ich weiß", "target_text": "I know"}
    second = nmt.from_arrays(np.eye(3)[:2], "ICH WEI ##ß", "i know", name="second", **texts)
    expected = [[-2 / 9, 2 / 9], [1 / 8, -1 / 8]]
    np.testing.assert_allclose(nmt.difference(first, second), expected, atol=1e-6)
    nmt.export([first, second], tmp_path / "both.svg", difference=("first", "second"))


MARIAN = "I know ||| 0.7,0.1,0.1,0.1 0.1,0.4,0.3,0.2 0,0,1e-07,1\nyes ||| 0.9,0.1 0.2,0.8\n"
MARIAN_SOURCE = "ich wei@@ ß\nja\n"
MARIAN_N_BEST = """\
[2025-01-01 10:00:00] Loading the model
0 ||| I know ||| 0.7,0.1,0.1,0.1 0.1,0.4,0.3,0.2 0,0,0,1 ||| F0= -1 ||| -1
0 ||| no ||| 1,0,0,0 0,0,0,1 ||| F0= -2 ||| -2
1 ||| yes ||| 0.9,0.1 ||| F0= -1 ||| -1
"""
FAIRSEQ = """\
2025-01-01 10:00:00 | INFO | fairseq_cli.generate | loading model(s)
S-10\tja
H-10\t-0.1\tyes
A-10\t0.900000,0.100000 0.200000,0.800000
S-2\tich wei@@ ß
T-2\tI do know
H-2\t-0.5\tI know
D-2\t-0.5\tI know
P-2\t-0.5 -0.5 -0.5
A-2\t0.7,0.1,0.1,0.1 0.1,0.4,0.3,0.2 0,0,0,1
H-2\t-2\tno
A-2\t1,0,0,0 0,0,0,1
"""
OPENNMT = """\
[2025-01-01 10:00:00,000 INFO] Loading checkpoint from model.pt
[2025-01-01 10:00:01,000 INFO]                   ich       wei￭          ß
         I *0.7777778  0.1111111  0.1111111
      know  0.1250000 *0.5000000  0.3750000
      </s>  0.0000000  0.0000000 *1.0000000

[2025-01-01 10:00:01,000 INFO]                    ja
       yes  1.0000000
      </s>  1.0000000
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("text", [MARIAN, MARIAN_N_BEST, FAIRSEQ, OPENNMT], ids=range(4))
def test_each_toolkits_file(text, ending, tmp_path):
    (tmp_path / "out").write_text(text, "utf-8-sig", newline=ending)
    (tmp_path / "in").write_text(MARIAN_SOURCE, "utf-8", newline=ending)
    results = nmt.read_alignments(tmp_path / "out", tmp_path / "in")
    texts = [(result.source.text, result.text, result.warnings) for result in results]
    assert texts == [("ich weiß", "I know", []), ("ja", "yes", [])]
    expected = [[7 / 9, 2 / 9], [1 / 8, 7 / 8]]
    np.testing.assert_allclose(results[0].words().weights, expected, atol=1e-6)


def test_opennmts_cut_labels_are_restored_or_pointed_out():
    table = "              Bahnhof\nrailway-st  1.0000000\n      </s>  1.0000000\n"
    assert "incomplete" in read_result(table.encode(), "log").warnings[0]
    verbose = "SENT 1: ['Bahnhofshalle']\nPRED 1: railway-station\nPRED SCORE: -0.1000\n\n"
    result = read_result((verbose + table).encode(), "log")
    assert (result.source.text, result.text) == ("Bahnhofshalle", "railway-station")
    assert not result.warnings


def test_an_upload_says_what_it_lacks():
    result = read_result(MARIAN.encode() * MAX_FILE_SENTENCES, "marian.txt")
    first = result.sentences[0]
    assert (len(result.sentences), first.source.text) == (MAX_FILE_SENTENCES, "1 2 3")
    assert "numbered" in first.warnings[0] and "Only the first" in first.warnings[1]


def test_an_empty_line_of_marians_is_a_sentence():
    result = read_result(b" ||| 1\nyes ||| 1 1\n" + MARIAN.encode(), "out", b"\n\na b c\nja\n")
    assert [part.text for part in result.sentences] == ["", "yes", "I know", "yes"]
    assert "<svg" in result._repr_html_()


@pytest.mark.parametrize(
    ("text", "source", "message"),
    [
        ("I know ||| 0-0 1-1\n", None, "hard links"),
        (MARIAN, "ja\n", "2 sentences.* 1 lines"),
        (MARIAN, "ich weiß\nja\n", "Line 1 has 3 rows of 4 weights.* source 3"),
        (MARIAN[:-5], None, "Line 2.*cut short"),
        (FAIRSEQ.replace("wei@@ ", "wei"), None, "--post-process"),
        (FAIRSEQ.replace("A-10", "I-10"), None, "no line A-10"),
        (OPENNMT.replace("ja", "ja ja"), None, "Line 8"),
        ("Just a text.", None, "no attention weights"),
        ("", None, "no attention weights"),
    ],
    ids=range(9),
)
def test_a_toolkits_file_that_does_not_add_up(text, source, message):
    with pytest.raises(NazarError, match=message):
        read_result(text.encode(), "out.txt", source and source.encode())


def results():
    """One of each kind, from a model in a private folder."""
    info = ModelInfo(
        "runs/mine", "/home/someone/runs/mine", "transformer", "translation", 9, (2, 2)
    )
    info = replace(
        info,
        abilities=frozenset({Ability.WRITE}),
        default_head=(1, 0),
        guided_heads=((1, 0),),
        normaliser=Normaliser(fold=True, carry="items"),
        lengths={"dev": [LengthBin(1, 5, 100, 40.5)]},
    )
    carried = (Carried("\x01", "ich", 0, 3),)
    source = replace(tokenized(SOURCE), carried=carried, unreadable=("\ud800",))
    target = tokenized(TARGET)
    given = np.float32([0.1, 0.2, 0.3]), [[RunnerUp("we", 0.25, np.int64(7))], [], []]
    arrays = softmax(2, 2, 3, 4), softmax(3, 2, 4, 4), softmax(2, 2, 3, 3)
    translation = Translation(info, source, target, *given, *arrays, seconds=0.5)
    whole, own = softmax(2, 2, 7, 7), softmax(2, 2, 4, 4)
    fixed = replace(info, attention_shape=(0, 0), guided_heads=())
    return {
        "translation": translation,
        "paragraph": join(" ich weiß\nich weiß", [translation, replace(translation, forced=True)]),
        "summary": Translation(fixed, source, target, *given, None, summary=softmax(8)),
        "continuation": Continuation(
            info, source, target, *given, whole[:, :, 3:6].copy(), None, whole
        ),
        "reading": Reading(info, source, source, softmax(4), [[]] * 4, own, own.copy()),
        "arrays": nmt.from_arrays(WEIGHTS / 2, SOURCE, TARGET),
    }


@pytest.mark.parametrize("kind", results())
def test_a_saved_result_is_whole(kind, tmp_path):
    result, path = results()[kind], tmp_path / "result.npz"
    result.save(path)
    opened = nmt.open(path)
    assert b"someone" not in path.read_bytes()
    for old, new in zip((result, *result.sentences), (opened, *opened.sentences), strict=True):
        assert (type(new), new.to_dict()) == (type(old), old.to_dict())
        assert replace(new.model, address=old.model.address) == old.model
        for field in fields(Result)[1:]:
            np.testing.assert_equal(getattr(new, field.name), getattr(old, field.name))
    assert ("0.attention" in np.load(path)) == (kind in ("translation", "paragraph", "arrays"))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    path = tmp_path / "result.npz"
    path.write_bytes(b"old")
    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.raises(NazarError, match="No space"):
        results()["arrays"].save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_plain_npz():
    result = read_result(npz(attention=WEIGHTS, source=SOURCE, target=TARGET), "C:\\me\\mine.npz")
    assert (result.model.name, result.text) == ("mine.npz", "I know")


def with_header(shape, descr):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive, archive.open("attention.npy", "w") as member:
        header = {"descr": descr, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(member, header)
    return file.getvalue()


def edited(old, new):
    record = to_record(results()["translation"])
    assert old in record["nazar"].tobytes()
    description = np.frombuffer(record["nazar"].tobytes().replace(old, new), np.uint8)
    return npz(**record | {"nazar": description})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "damaged"),
        (lambda: npz(attention=WEIGHTS)[:-30], "damaged"),
        (lambda: npz(weights=WEIGHTS), "It has weights"),
        (lambda: npz(attention=np.array([{}])), "Python objects"),
        (lambda: npz(attention=np.zeros(65 << 20, np.uint8)), "would unpack to 65 MB"),
        (lambda: with_header((10**12,), "<f4"), "damaged"),
        (lambda: with_header((10**12,), "<U0"), "damaged"),
        (lambda: edited(b'"format": 1', b'"format": 2'), "newer"),
        (lambda: edited(b'"default_head": [1', b'"default_head": [5'), "damaged"),
        (lambda: edited(b"I know", b"I"), "damaged"),
        (lambda: npz(nazar=to_record(results()["translation"])["nazar"]), "damaged"),
    ],
)
def test_a_bad_npz_is_refused(make, message):
    with pytest.raises(NazarError, match=message):
        read_result(make(), "bad.npz")


@pytest.mark.parametrize("kind", ["paragraph", "continuation", "arrays"])
def test_a_file_stands_in_for_a_model(kind, tmp_path):
    result, path = results()[kind], tmp_path / "mine.npz"
    result.save(path)
    model = nmt.load(path)
    assert (model.info.name, model.info.abilities) == ("mine.npz", {Ability.READ})
    found = model.sentences("any text")
    assert [part.to_dict() for part in found] == [part.to_dict() for part in result.sentences]
    assert len(slides_of(Scene((str(path),), ""), nmt.load)) == len(found)
    with pytest.raises(NazarError, match="cannot write"):
        model.translate("a")
