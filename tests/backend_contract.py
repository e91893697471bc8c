"""What holds for every back end. A test module imports `Contract` and provides the fixture `case`:
a model, a source, and a target of at least two words."""

import pickle

import numpy as np
import pytest

import nmt
from nmt.results.model_info import Ability
from nmt.results.view import Axis


def able(case, ability):
    if not case[0].info.can(ability):
        pytest.skip(f"it does not claim to {ability}")
    return case


class Contract:
    def test_a_result_is_consistent_and_needs_no_model(self, case, tmp_path):
        model, source, _ = case
        result = pickle.loads(pickle.dumps(model.sentences(source)[0]))
        for side in (result.source, result.target, result.context):
            assert len(side.roles) == len(side.tokens)
            assert all(0 <= start <= end <= len(side.text) for _, start, end in side.tokens)
        rows, columns = len(result.target.tokens), len(result.context.tokens)
        assert len(result.probabilities) == len(result.runners_up) == rows
        assert result.attention.shape == (*model.info.attention_shape, rows, columns)
        np.testing.assert_allclose(result.attention.sum(-1), 1, atol=1e-3)
        for head in (None, "mean"):
            np.testing.assert_allclose(result.words(head=head).weights.sum(1), 1, atol=1e-4)
        np.testing.assert_allclose(result.words(end=True).left_out, 0, atol=1e-3)
        assert "".join(source.split()) in "".join(result.words(end=True).source)
        for suffix in (".svg", ".json", ".csv", ".txt"):
            nmt.export(result, tmp_path / f"figure{suffix}")
        assert "<svg" in result._repr_html_()

    def test_what_it_does_not_claim_is_refused_by_name(self, case):
        model, source, target = case
        result = model.sentences(source)[0]
        calls = {
            Ability.WRITE: lambda: model.score(source, target),
            Ability.READ: lambda: model.read(source),
            Ability.CONVERSE: lambda: model.generate([{"role": "user", "content": source}]),
            Ability.EDIT_ATTENTION: lambda: model.edit(source, 0, 0),
            Ability.GRADIENTS: lambda: model.attribute(result),
            Ability.RECURRENT_STEPS: lambda: model.steps(result),
        }
        if not model.info.can(Ability.WRITE):
            del calls[Ability.CONVERSE]
        for ability in calls.keys() - model.info.abilities:
            with pytest.raises(nmt.NazarError, match=f"cannot {ability}"):
                calls[ability]()

    def test_forcing_the_searchs_own_tokens_gives_its_numbers(self, case):
        model, source, _ = able(case, Ability.WRITE)
        for beam in (1, 3):
            found = model.generate(source, beam=beam, max_new_tokens=6)
            (forced,) = model.searcher.force([found.source], [found.target])
            size = len(found.probabilities)
            np.testing.assert_allclose(forced.probabilities[:size], found.probabilities, rtol=1e-3)
            np.testing.assert_allclose(forced.attention[:, :, :size], found.attention, atol=1e-4)

    def test_a_seed_repeats_a_sample(self, case):
        model, source, _ = able(case, Ability.WRITE)
        options = {"temperature": 2.0, "max_new_tokens": 4}
        samples = [model.generate(source, seed=s, **options).target.ids for s in (0, 0, 1, 2, 3)]
        assert samples[0] == samples[1] and any(each != samples[0] for each in samples)

    def test_going_on_keeps_what_came_before(self, case):
        model, source, target = able(case, Ability.WRITE)
        result = model.score(source, target)
        first, *_, last = result.words().target
        assert model.go_on(result, 1, last, beam=1).text.split()[0] == first
        assert model.go_on(result, 1, last, beam=1).text.split()[1].startswith(last)
        place = Axis.of(result.target, "words").tokens_of(1)[0]
        other = result.runners_up[place][0]
        ids = model.go_on(result, 1, other, beam=1).target.ids
        assert ids[: place + 1] == [*result.target.ids[:place], other.id]

    def test_an_edit_moves_the_attention_of_every_head(self, case):
        model, source, _ = able(case, Ability.EDIT_ATTENTION)
        before, after = model.edit(source, 0, 1)
        step = Axis.of(before.target, "words").tokens_of(0)[0]
        columns = Axis.of(before.source, "words").tokens_of(1)
        np.testing.assert_allclose(after.attention[:, :, step][..., columns].sum(-1), 1, atol=1e-4)
        unchanged = model.edit(source, 0, 1, share=0)
        assert unchanged.after.target.ids == unchanged.before.target.ids

    def test_the_beam_trees_winner_is_the_output(self, case):
        model, source, _ = able(case, Ability.WRITE)
        tree = model.beam_tree(source, 2)
        assert tree.hypotheses[0].target.ids == model.translate(source, beam=2).target.ids

    def test_integrated_gradients_add_up_to_the_gain(self, case):
        model, source, target = able(case, Ability.GRADIENTS)
        result = model.score(source, target)
        found = model.attribute(result, [1])
        assert found.integrated_gradients.shape == (1, len(result.words().source))
        assert found.error < 0.1 and found.leave_one_out.any()
