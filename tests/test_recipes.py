"""How the shipped models are made."""

from random import Random

import pytest

from nmt.store.catalogue import catalogue
from nmt.text.carried import in_source, in_target
from recipes import checks, mixtures
from recipes import corpora as files
from recipes.catalogue import RECIPES
from recipes.synthetic import swapped


@pytest.mark.parametrize("name", RECIPES)
def test_each_shipped_model_is_its_recipes_preset(name):
    preset, shipped = RECIPES[name].settings, catalogue()[name].settings
    assert (preset.network, preset.task) == (shipped.network, shipped.task)
    assert preset.source.normaliser == shipped.source.normaliser
    assert bool(preset.training.guidance) == bool(shipped.guided_heads)


def test_the_catalogue_is_whole_and_small_and_a_task_shares_its_tokenizers():
    assert catalogue().keys() == RECIPES.keys()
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


@pytest.mark.parametrize("mixture", [mixtures.arabic, mixtures.hindi, mixtures.chat])
def test_a_mixture_reads_only_training_files(tmp_path, monkeypatch, mixture):
    for name in ("dev", "test-tatoeba", "train-tatoeba", "train-dailydialog"):
        (tmp_path / f"{name}.tsv.xz").touch()
    monkeypatch.setattr(mixtures, "read", lambda folder, name: [("a.", name)] * 20)
    targets = {target.lower() for _, target in mixture(tmp_path, Random(0))}
    assert targets and all(target.startswith("train-") for target in targets)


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
    prompts = [prompt for prompt, _ in files.read(corpora / "chat", "dev")[::5]]
    figures = checks.chatting(model, model.translate(prompts))
    dull, commonest, own, shuffled, _ = (figure for _, figure in figures)
    assert dull < 3 and commonest < 2.5 and 1.5 * own < shuffled
