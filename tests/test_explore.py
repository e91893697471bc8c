"""The questions that a model answers, and that the answers mean what they say."""

import random

import numpy as np
import pytest

import nmt
from nmt.corpora.generated import generate
from nmt.corpora.readers import Corpus
from nmt.results.view import Axis
from nmt.store.presets import PRESETS
from nmt.training.job import train
from nmt.training.order import Inputs, create_run

ARABIC, ENGLISH = "اشترى أخي سيارة جديدة أمس.", "The farmer sold his old cow."
CASES = [("ar-en/bahdanau", ARABIC), ("en-hi/transformer", ENGLISH)]


@pytest.fixture(scope="module")
def reversal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reversal")
    preset = PRESETS["quick"].changed(
        {"network.dropout": 0.2, "training.epochs": 2, "training.evaluate_every": 10_000}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NAZAR_HOME", str(folder))
        run = create_run(folder / "run", Inputs(Corpus(("reversal",))), "quick", preset)
        train(run)
    return nmt.load(run.path)


@pytest.mark.needs("tensorflow")
def test_moving_the_weight_to_a_position_emits_its_symbol(reversal):
    chance, right = random.Random(0), []
    for source, _ in generate("reversal", 150, seed=1):
        step, position = chance.randrange(len(source)), chance.randrange(len(source))
        edit = reversal.edit(source, step, position, unit="pieces")
        right.append(edit.after.text[step : step + 1] == source[position])
        assert edit.after.text[:step] == edit.before.text[:step]
    assert np.mean(right) >= 0.9


@pytest.mark.needs("tensorflow")
def test_attention_and_both_attributions_find_the_anti_diagonal(reversal):
    found = []
    for source, target in generate("reversal", 15, seed=2):
        result = reversal.score(source, target)
        why = reversal.attribute(result, unit="pieces")
        maps = result.words(unit="pieces").weights, why.integrated_gradients, why.leave_one_out
        found += list((np.argmax(maps, 2) == np.arange(len(source))[::-1]).T)
    assert (np.mean(found, 0) >= 0.9).all()


@pytest.mark.parametrize(("name", "text"), CASES)
def test_an_unchanged_edit_reproduces_the_output_and_a_real_one_reaches_every_head(
    shipped, name, text
):
    model = shipped(name)
    before, after = model.edit(text, 1, 2, share=0)
    assert after.text == before.text == model.translate(text, beam=1).text
    np.testing.assert_allclose(after.attention, before.attention, atol=1e-6)

    view, edited = before.words(), model.edit(text, 1, 3, share=0.5).after
    step, columns = view.target_axis.tokens[1][0], view.source_axis.tokens[3]
    assert (edited.attention[:, :, step, columns].sum(-1) >= 0.4999).all()
    np.testing.assert_allclose(edited.attention.sum(-1), 1, atol=1e-4)


@pytest.mark.parametrize(("name", "text"), CASES)
def test_a_forced_prefix_is_kept(shipped, name, text):
    model = shipped(name)
    result = model.translate(text)
    view = result.words()
    kept, step = result.text[: view.target_axis.spans[2][0]], view.target_axis.tokens[2][0]
    typed = model.go_on(result, 2, "Xyzzy ज़")
    assert typed.text.startswith(kept + "Xyzzy ज़") and typed.finished
    other = result.runners_up[step][1]
    picked = model.go_on(result, 2, other)
    assert picked.target.ids[: step + 1] == [*result.target.ids[:step], other.id]
    assert picked.probabilities[step] == pytest.approx(other.probability, rel=1e-3)


def test_a_chatbot_cannot_be_led_into_a_blocked_word(shipped):
    model = shipped("chat/transformer")
    with pytest.raises(nmt.NazarError, match="kept from writing"):
        model.go_on(model.translate("Hello"), 0, "shit")


@pytest.mark.parametrize(("name", "text"), [*CASES, ("ar-en/no-attention", ARABIC)])
@pytest.mark.needs("tensorflow")
def test_integrated_gradients_sum_to_the_difference_in_score(shipped, name, text):
    """The difference is worked out apart, from the network with the embeddings at zero."""
    model = shipped(name)
    result = model.translate(text)
    why = model.attribute(result)
    source, target = np.array([result.source.ids], "int32"), result.target.ids
    embeddings = np.array(model.backend.network.source(source))
    embeddings[:, :-1] = 0
    memory, _ = model.backend.network.encode(source, embeddings)
    features = model.backend.network.decode(memory, np.array([[2, *target[:-1]]], "int32"))[0]
    scores = np.array(features)[0] @ np.array(model.backend.network.output_layer()["kernel"])
    baseline = scores[range(len(target)), target] - np.logaddexp.reduce(scores, 1)
    change = np.log(result.probabilities) - baseline
    wanted = [change[tokens].sum() for tokens in Axis.of(result.target, "words").tokens]
    np.testing.assert_allclose(why.integrated_gradients.sum(1), wanted, rtol=0.05, atol=2e-3)
    assert why.error < 0.05 and "Integrated gradients" in why._repr_html_()


@pytest.mark.parametrize(("name", "text"), CASES)
def test_the_tree_holds_the_winner_and_the_dropped_branches(shipped, name, text):
    model = shipped(name)
    tree = model.beam_tree(text, beam=4)
    assert tree.hypotheses[0].text == model.translate(text, beam=4).text
    assert {hypothesis.finished for hypothesis in tree.hypotheses} == {True, False}
    assert np.bincount([branch.step for branch in tree.branches]).max() == 4
    for number, hypothesis in enumerate(tree.hypotheses):
        path = [[branch for branch in tree.branches if branch.hypothesis == number][-1]]
        while path[0].parent is not None:
            path.insert(0, tree.branches[path[0].parent])
        assert "".join(branch.text for branch in path).strip() == hypothesis.text
        np.testing.assert_allclose([b.probability for b in path], hypothesis.probabilities, 1e-5)


def test_the_steps_are_the_models_own(shipped):
    model = shipped("ar-en/bahdanau")
    result = model.translate(ARABIC)
    steps = model.steps(result)
    powers = np.exp(steps.scores)
    np.testing.assert_allclose(powers / powers.sum(1)[:, None], result.attention[0, 0], atol=1e-4)
    np.testing.assert_allclose(steps.contexts, steps.weights @ steps.states, atol=1e-4)


def test_the_decoder_looks_only_at_what_it_has_written(shipped):
    result = shipped("en-hi/transformer").score("I eat fish", "मैं मछली खाता हूँ")
    view = result.self_attention("decoder", 1, 2)
    assert (view.source[0], view.target[-1]) == ("‹start›", "‹end›")
    assert view.source[1:] == view.target[:-1] and view.weights[0, 0] == pytest.approx(1)
    assert np.triu(view.weights, 2).max() < 1e-6
    assert result.self_attention("encoder", 2, 0).source == ["I", "eat", "fish", "‹end›"]


def test_attention_by_hand():
    worked = nmt.attend()
    assert worked.scores.tolist() == [[15, 60, 15, 35]]
    np.testing.assert_allclose(worked.joined, [5, 0, 1, 10, 5, 10], atol=1e-6)
    np.testing.assert_allclose(nmt.attend(scale=0).context, [1.5, 1.75, 0.75])
    for score in ("additive", "general", "multi-head"):
        np.testing.assert_allclose(nmt.attend(score=score).weights.sum(1), 1)


def test_rank_agreement_is_spearmans_with_ties():
    rows = np.array([[1, 2, 3, 4]], "f")
    assert nmt.rank_agreement(rows, -rows) == pytest.approx(-1)
    tied = np.corrcoef([1, 2, 3, 4], [1.5, 1.5, 4, 3])[0, 1]
    assert nmt.rank_agreement(rows, np.array([[0, 0, 9, 5]], "f")) == pytest.approx(tied)
    assert nmt.rank_agreement(rows, 0 * rows) is None


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda m, r: m.edit(ARABIC, 99, 0), "no word 99"),
        (lambda m, r: m.edit(ARABIC, 0, 0, share=2), "from 0 to 1"),
        (lambda m, r: m.go_on(r, 0, " "), "cannot spell"),
        (lambda m, r: m.attribute(m.translate("نعم. لا.")), "several sentences"),
        pytest.param(
            lambda m, r: m.attribute(m.translate("")),
            "words on both sides",
            marks=pytest.mark.needs("tensorflow"),
        ),
        (lambda m, r: m.attribute(m.score("نعم " * 70, "yes")), "up to 64 tokens"),
        (lambda m, r: r.self_attention("encoder", 0, 0), "no self-attention"),
        (lambda m, r: r.words(unit="letters"), "The unit is"),
        (lambda m, r: nmt.attend([1, 2], [[1, 2, 3]]), "as many numbers"),
        (lambda m, r: nmt.attend([1], [[float("nan")]]), "must be from"),
    ],
)
def test_bad_questions_name_the_cause(shipped, ask, cause):
    model = shipped("ar-en/bahdanau")
    with pytest.raises(nmt.NazarError, match=cause):
        ask(model, model.translate(ARABIC))


@pytest.mark.needs("tensorflow")
def test_the_integral_finds_a_sharp_rise_with_few_points():
    """Two words, each with a step of its own: of 8 nats at 0.31, and of −3 at 0.55."""
    from nmt.analysis.attribution import integral

    asked = []

    def along(points):
        asked.extend(points)
        rise = np.tanh((points[:, None] - [0.31, 0.55]) * 80)
        return rise @ [4, -1.5], 80 * (1 - rise**2) * [4, -1.5]

    found, baseline, whole = integral(along)
    np.testing.assert_allclose(found, [8, -3], rtol=0.07)
    assert whole - baseline == pytest.approx(5) and len(asked) < 50
