"""How the shipped models are made."""

import lzma
from random import Random

import pytest

from nmt.corpora.split import fingerprint
from nmt.store.catalogue import catalogue
from nmt.text.carried import in_source, in_target
from recipes import calibration, checks, mixtures, writing
from recipes import corpora as files
from recipes.catalogue import RECIPES
from recipes.synthetic import swapped


@pytest.mark.parametrize("name", catalogue())
def test_each_shipped_model_is_its_recipes_preset(name):
    preset, shipped = RECIPES[name].settings, catalogue()[name].settings
    assert (preset.network, preset.task) == (shipped.network, shipped.task)
    assert preset.source.normaliser == shipped.source.normaliser
    assert bool(preset.training.guidance) == bool(shipped.guided_heads)


def test_the_catalogue_is_whole_and_small_and_a_task_shares_its_tokenizers():
    assert RECIPES.keys() - catalogue().keys() == {"en-ar/transformer", "hi-en/transformer"}
    assert sum(f.stat().st_size for m in catalogue().values() for f in m.path.iterdir()) < 80e6
    shared = {
        (name.split("/")[0], model.source.data, model.target.data)
        for name, model in catalogue().items()
        if name != "en-hi/char-lstm"
    }
    assert len(shared) == 3


def test_swapping_changes_both_sides_alike():
    pairs = [("توم رأى ثلاثة كلاب", "Tom saw three dogs"), ("ثلاثة أيام", "three days")]
    pairs += [("توم هنا", "Tom is here"), ("نام توم", "Tom slept"), ("عندي ثلاثة", "I have three")]
    made = list(swapped(pairs, 1, True, Random(0)))
    assert len(made) == len(pairs)
    for source, target in made:
        carried = in_source(source, "numbers-and-latin")
        assert carried and len(in_target(target, carried)) == len(carried)
        assert "Tom" not in target and "three" not in target


@pytest.mark.parametrize("stage", ["general", "whole"])
@pytest.mark.parametrize("task", ["ar-en", "en-ar", "en-hi", "hi-en", "chat"])
def test_a_mixture_has_nothing_of_a_dev_or_test_set(tmp_path, monkeypatch, task, stage):
    """Not even a pair that was written for training, if it is also in such a set."""
    monkeypatch.setattr(mixtures, "FRAMED", 200)
    folder = tmp_path / task
    (files.stored(folder) / "more").mkdir(parents=True)
    (files.stored(folder) / "gold-alignments.tsv").write_text("x\ty\t0-0\n")
    tested = writing.small_talk(folder) if task == "chat" else writing.written(folder, "words.tsv")
    rows = {name: [("a.", "heldout")] for name in ("dev", "more/dev-prose")}
    rows["test-tatoeba"] = files.oriented(folder, tested[:1])
    for name in ("tatoeba", "aralects", "storybooks", "empathetic", "mmlu"):
        rows[f"{'more/' * (name == 'mmlu')}train-{name}"] = [("b c.", f"from {name}")] * 40
    for name, pairs in rows.items():
        text = "".join(f"{first}\t{second}\n" for first, second in pairs)
        (files.stored(folder) / f"{name}.tsv.xz").write_bytes(lzma.compress(text.encode()))
    pairs = RECIPES[f"{task}/transformer"].mixture(folder, Random(0), stage)
    everything = " ".join(side for pair in pairs for side in pair).lower()
    assert "from empathetic" in everything and "heldout" not in everything and "{" not in everything
    assert tested[0] not in pairs and any(pair in pairs for pair in tested[1:20])


@pytest.mark.parametrize("task", ["ar-en", "en-hi"])
def test_the_checked_names_and_words_are_in_no_written_list(task):
    lists = [writing.WRITTEN / task / "words.tsv", *(writing.WRITTEN / task / "slots").iterdir()]
    listed = {fingerprint(row[0]) for path in lists for row in files.rows(path)}
    words = files.rows(writing.HELD_OUT / task / "words.tsv")
    assert len(words) == 200 and listed.isdisjoint(fingerprint(row[0]) for row in words)
    names = {fingerprint(row[1]) for path in lists[1:] for row in files.rows(path)}
    asked = files.rows(writing.HELD_OUT / task / "names.tsv")
    assert len(asked) == 200 and names.isdisjoint(fingerprint(r[1].split("|")[0]) for r in asked)


def test_a_fitted_doubt_meets_both_aims_where_the_features_allow():
    rng = Random(0)
    outputs = [
        calibration.Judged(
            [
                {
                    "bias": 1,
                    "log_confidence": rng.gauss(-4 - 3 * bad, 1),
                    "log_words": 2 + rng.random(),
                }
            ],
            bad,
        )
        for bad in [True, False] * 200
    ]
    (_, caught), (_, false_alarms) = calibration.rates(outputs, calibration.fitted(outputs))
    assert caught >= 80 and false_alarms <= 10


@pytest.mark.parametrize("task", ["ar-en", "en-hi"])
def test_numbers_and_names_come_through_a_pages_default_model(shipped, task):
    model = shipped(next(name for name in catalogue() if name.startswith(task)))
    ((_, share),) = checks.carrying(model)
    assert share >= 95


@pytest.mark.parametrize("task", ["ar-en", "en-hi"])
def test_a_default_models_recorded_score_is_its_own(shipped, corpora, task):
    model = shipped(next(name for name in catalogue() if name.startswith(task)))
    report = model.evaluate(files.read(corpora / task, "dev"))
    assert report.scores == pytest.approx(model.info.scores["dev"], abs=0.3)


@pytest.mark.parametrize(("task", "most"), [("ar-en", 0.2), ("en-hi", 0.41)])
def test_nmt_align_does_better_than_the_heatmap(shipped, corpora, task, most):
    rates = dict(checks.aligning(shipped(f"{task}/transformer"), corpora / task))
    assert rates.pop("AER of nmt align") < min(most, *rates.values())


def test_the_default_chatbot_is_neither_dull_nor_deaf(shipped, corpora):
    model = shipped(next(name for name in catalogue() if name.startswith("chat")))
    prompts = [prompt for prompt, _ in files.read(corpora / "chat", "dev")]
    figures = checks.chatting(model, model.translate(prompts))
    dull, commonest, own, shuffled, _ = (figure for _, figure in figures)
    # It is taught to say that it does not know a fact, which counts as dull here.
    assert dull < 6 and commonest < 3.5 and 1.5 * own < shuffled
