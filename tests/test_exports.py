"""Files from `nmt.export`, and a talk's file."""

import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import nmt
from nmt.figures.typeset import typeset
from nmt.talks.scene import Scene, read_talk, write_talk


@pytest.fixture
def saved(tmp_path):
    def save(results, suffix, **view):
        nmt.export(results, tmp_path / f"figure{suffix}", **view)
        return (tmp_path / f"figure{suffix}").read_bytes()

    return save


def test_data_exports_hold_the_view(shipped, saved):
    model = shipped("ar-en/transformer")
    result = model.score("لا لا =1+1", "no -no @x")
    weights = result.words(0, 2).weights
    header, *rows = csv.reader(
        io.StringIO(saved(result, ".csv", layer=0, head=2).decode("utf-8-sig"))
    )
    assert header == ["ar-en/transformer", "لا", "لا", "'=1+1"]
    assert [row[0] for row in rows] == ["no", "'-no", "'@x"]
    np.testing.assert_allclose(np.array(rows)[:, 1:].astype(float), weights, atol=1e-4)
    (record,) = json.loads(saved(result, ".json", layer=0, head=2))
    assert (record["source_words"][2], record["layer"], record["head"]) == ("=1+1", 0, 2)
    np.testing.assert_allclose(record["attention"], weights, atol=1e-4)
    links = sorted(f"{i}-{j}" for j, i in enumerate(result.words().weights.argmax(1)))
    assert saved(result, ".txt").decode().split() == links


def test_pictures_need_no_font(shipped, saved):
    result = shipped("en-hi/transformer").score("I wrote سلام <b>x</b>", "किताबें ज़्यादा क्षमा")
    root = ElementTree.fromstring(saved(result, ".svg", glosses=True))
    assert not [node for node in root.iter() if node.tag.endswith(("}text", "}b"))]
    labels = {node.get("aria-label") for node in root.iter()}
    assert {"سلام", "<b>x</b>", "ज़्यादा", "zyādā"} <= labels
    assert Image.open(io.BytesIO(saved(result, ".png"))).size == (1920, 1080)
    two = shipped("en-hi/transformer").translate("I like tea. Where is the house?")
    assert Image.open(io.BytesIO(saved(two, ".png"))).size == (1920, 2160)


def test_shaping_joins_letters_and_forms_conjuncts():
    def glyphs(text):
        return typeset(text).shapes.count("<path")

    assert glyphs("क्ष") == 1 < glyphs("क ष")
    assert typeset("سسس").width < 0.9 * 3 * typeset("س").width


@settings(max_examples=40)
@given(st.text(max_size=12), st.text(st.sampled_from("ab 1(،لاक्ि\u200d\u202e"), max_size=12))
def test_any_text_gives_a_well_formed_picture(shipped, source, target):
    html = shipped("ar-en/bahdanau").score(source, target)._repr_html_()
    assert ElementTree.fromstring(html).tag.endswith("svg")


def test_a_failed_export_leaves_the_old_file(shipped, tmp_path):
    result, path = shipped("ar-en/no-attention").translate("نعم"), tmp_path / "old.csv"
    path.write_text("kept")
    with pytest.raises(nmt.NazarError, match="no attention"):
        nmt.export(result, path)
    assert path.read_text() == "kept"
    with pytest.raises(nmt.NazarError, match="must end in"):
        nmt.export(result, tmp_path / "figure.pdf")


def test_a_talk_reads_back_also_as_notepad_saves_it():
    views = [Scene(("a", "b"), "نعم", follow="a", difference=("a", "b"), caption="x")]
    data = write_talk(views)
    assert read_talk(data) == read_talk(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")) == views


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"{", "Cannot read"),
        (b'{"format": 3}', "Upgrade Nazar"),
        (b'{"format": 1, "views": [{"models": [], "text": "x"}]}', "models"),
        (b'{"format": 1, "views": [{"models": ["a"], "txt": "x"}]}', "txt"),
        ('{"format": 1, "views": []}'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_talk_names_the_cause(data, cause):
    with pytest.raises(nmt.NazarError, match=cause):
        read_talk(data)
