"""The shipped models, through the public names."""

import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nmt
from nmt.store.catalogue import catalogue, models_for
from nmt.store.weights import pack, unpack


def test_the_wiring(shipped):
    result = shipped("ar-en/transformer").translate("انا اعلم اين تسكن")
    view = result.words()
    assert result.text in ("I know where you live.", "I know where she lives.")  # it means both
    looked_at = " ".join(view.source[i] for i in view.weights.argmax(1)[[0, 1, 2, 4]])
    assert looked_at == "انا اعلم اين تسكن"
    assert result.attention.shape == (3, 4, len(result.target.tokens), len(result.source.tokens))
    for chance, others in zip(result.probabilities, result.runners_up, strict=True):
        assert len(others) == 4
        assert chance + sum(other.probability for other in others) <= 1.0001


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("ar-en/bahdanau", ["أَنَا أَعْلَمُ", "انا اعلم", "أنـــا أعلم", "ﺃﻧﺎ ﺃﻋﻠﻢ"]),
        ("ar-en/bahdanau", ["أنا أعلم", "\u200fأنا\u00a0أع\u200bلم\ufeff"]),
        ("en-hi/transformer", ["I KNOW", "i know"]),
        ("en-hi/transformer", ["I don’t", "I don't"]),
    ],
)
def test_ways_of_typing_give_one_translation(shipped, name, forms):
    results = shipped(name).translate(forms)
    assert len({result.text for result in results}) == 1
    assert [result.words().source for result in results] == [form.split() for form in forms]


@pytest.mark.parametrize("text", ["لا لا لا", "زززقق", "Xyzzy", "لا 😀 نعم", "你好"])
def test_repeated_and_unknown_words_get_a_column_each(shipped, text):
    result = shipped("ar-en/bahdanau").translate(text)
    assert result.words().source == text.split()
    assert "".join(result.words(unit="pieces").source) == text.replace(" ", "")


def test_merging_sums_over_the_source_and_averages_over_the_target(shipped):
    result = shipped("en-hi/transformer").score("Xyzzy sleeps", "ज़िज़्ज़ी सोता है")
    view, tokens = result.words(0, 2, end=True), result.attention[0, 2]
    rows, columns = view.target_axis.tokens[0], view.source_axis.tokens[0]
    assert len(rows) > 1 and len(columns) > 1
    assert view.weights[0, 0] == pytest.approx(tokens[rows][:, columns].sum(1).mean(), rel=1e-4)
    hidden = result.words(0, 2)
    np.testing.assert_allclose(hidden.left_out, view.weights[:-1, -1], atol=1e-5)
    rescaled = hidden.weights * (1 - hidden.left_out[:, None])
    np.testing.assert_allclose(rescaled, view.weights[:-1, :-1], atol=1e-5)


def test_a_paragraph_is_translated_a_sentence_at_a_time(shipped):
    model, sentences = shipped("en-hi/transformer"), ["I like tea.", "Where is the house?"]
    result = model.translate("  ".join(sentences))
    assert [part.text for part in result.sentences] == [r.text for r in model.translate(sentences)]
    view, first = result.words(), len(result.sentences[0].words().target)
    assert view.source == ["I", "like", "tea", ".", "Where", "is", "the", "house", "?"]
    assert view.weights[:first, 4:].max() < 1e-9 and view.weights[first:, :4].max() < 1e-9


def test_nothing_in_gives_nothing_out(shipped):
    for result in shipped("ar-en/bahdanau").translate(["", " \u200f "]):
        assert result.text == "" and result.to_dict()["attention"] == []


def test_a_beam_finds_likelier_outputs(shipped, rows):
    model = shipped("ar-en/bahdanau")
    sources = [source for source, _ in rows("ar-en/dev.tsv.xz")[:60]]
    greedy, beam = (
        np.mean(
            [r.log_probability / len(r.probabilities) for r in model.translate(sources, beam=n)]
        )
        for n in (1, 4)
    )
    assert beam > greedy


def test_sampling_is_seeded_and_follows_the_models_odds(shipped):
    model = shipped("chat/transformer")
    samples = [model.translate("How are you?", temperature=1, seed=seed) for seed in range(120)]
    assert model.translate("How are you?", temperature=1, seed=7).text == samples[7].text
    likeliest = max(samples, key=lambda sample: sample.probabilities[0])
    share = np.mean([sample.target.ids[0] == likeliest.target.ids[0] for sample in samples])
    assert share == pytest.approx(likeliest.probabilities[0], abs=0.13)


@settings(max_examples=25)
@given(st.text(max_size=20), st.sampled_from(["words", "pieces"]))
def test_any_text_gives_rows_that_sum_to_one(shipped, text, unit):
    weights = shipped("en-hi/transformer").translate(text, beam=1).words(unit=unit).weights
    np.testing.assert_allclose(weights.sum(1), 1, atol=1e-4)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a" * 5001, {}, "limit is 5,000"),
        ("xq " * 400, {}, "limit is 512"),
        ("a", {"beam": 0}, "from 1 to 16"),
        ("a", {"temperature": float("nan")}, "from 0 to 5"),
        ("a", {"beam": 2, "temperature": 1}, "not both"),
    ],
)
def test_requests_past_a_limit_are_refused(shipped, text, options, cause):
    with pytest.raises(nmt.NazarError, match=cause):
        shipped("en-hi/transformer").translate(text, **options)


def test_the_catalogue_puts_the_best_first_and_every_model_has_a_card():
    assert models_for("ar-en")[0] == "ar-en/transformer"
    assert all("non-commercial" in folder.card() for folder in catalogue().values())


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("model.json", lambda d: d.replace(b'"format": 2', b'"format": 3'), "Upgrade Nazar"),
        ("model.json", lambda d: d.replace(b'"units": 384', b'"units": 99999999'), "units"),
        ("model.json", lambda d: d.replace(b'"units": 384', b'"units": 380'), "do not fit"),
        ("model.json", lambda d: d[:50], "model.json"),
        ("weights.safetensors", lambda d: d[:5000], "weights.safetensors"),
        ("source.spm", lambda d: d[:999], "source.spm"),
    ],
)
def test_a_damaged_folder_names_the_cause(tmp_path, file, change, cause):
    folder = shutil.copytree(catalogue()["ar-en/bahdanau"].path, tmp_path / "moved")
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    with pytest.raises(nmt.NazarError, match=cause):
        nmt.load(folder)


def test_int8_weights_come_back_within_half_a_step():
    weights = {"kernel": np.random.default_rng(0).normal(size=(8, 5)).astype("float32")}
    weights["kernel"][:, 0] = 0
    error = np.abs(unpack(pack(weights, int8=True))["kernel"] - weights["kernel"])
    assert (error <= np.abs(weights["kernel"]).max(0) / 253).all()
