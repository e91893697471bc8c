"""The contract on Nazar's own back end and a fake one, and the search against brute force."""

from itertools import product

import numpy as np
import pytest
from backend_contract import Contract
from fake_backend import END, distribution, load

from nmt.decoding.search import Strategy
from nmt.text.tokens import Role


@pytest.fixture(
    params=[
        "fake",
        pytest.param("en-hi/transformer", marks=pytest.mark.needs("tensorflow")),
        pytest.param("en-hi/bahdanau", marks=pytest.mark.needs("tensorflow")),
    ]
)
def case(request, shipped):
    if request.param == "fake":
        return load("fake"), "a b c", "b c a"
    return shipped(request.param), "I know you", "मैं जानता हूँ"


class TestContract(Contract):
    pass


def mean_log_probability(source, ids):
    steps = (distribution(source, ids[:place], 4)[id_] for place, id_ in enumerate(ids))
    return np.mean(np.log(list(steps)))


@pytest.mark.parametrize("text", [" ".join(words) for words in product("abc", repeat=2)])
def test_a_wide_beam_finds_what_brute_force_does(text):
    model = load("fake")
    source = model.backend.tokenize(text)
    ended = [(*words, END) for count in range(4) for words in product(range(3), repeat=count)]
    outputs = [*ended, *product(range(3), repeat=4)]
    ranked = sorted(outputs, key=lambda ids: -mean_log_probability(source.ids, ids))
    beam = model.searcher.searched(source, Strategy(len(outputs)))
    assert [hypothesis.ids for hypothesis in beam.kept] == ranked

    greedy = []
    while len(greedy) < 4 and END not in greedy:
        greedy.append(int(distribution(source.ids, greedy, 4).argmax()))
    result = model.translate(text, beam=1)
    assert result.target.ids == greedy and result.finished == (result.target.roles[-1] is Role.END)


def test_samples_follow_the_models_probabilities():
    model = load("fake")
    results = model.translate(["a b"] * 600, temperature=1.0, seed=0)
    counts = np.bincount([result.target.ids[0] for result in results], minlength=4)
    np.testing.assert_allclose(counts / 600, distribution([0, 1, END], [], 4), atol=0.06)
