import pytest
from tiny import new_run

import nmt
from nmt.store.presets import PRESETS
from nmt.store.runs import TRAIN_FILE
from nmt.training.job import train

PAIRS = [("نعم", "Yes"), ("لا", "No"), ("هو هنا", "He is"), ("هي", "She"), ("أب", "Dad")]


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.needs("tensorflow")
def test_every_preset_memorises_a_tiny_corpus(tmp_path, name):
    if PRESETS[name].training.guidance:
        pytest.importorskip("eflomal")
    changes = {"training.epochs": 100, "training.decay": "none", "training.evaluate_every": 1000}
    changes |= {"source.least_count": 1, "target.least_count": 1}
    run = new_run(tmp_path, PRESETS[name], changes, pairs=PAIRS)
    assert train(run).state == "finished"
    model = nmt.load(run.path)
    sources, targets = zip(*run.pairs(TRAIN_FILE), strict=True)
    expected = [model.backend.target.normaliser(target) for target in targets]
    assert [result.text for result in model.translate(sources)] == expected


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network.unit": 3}, "no setting 'network.unit'"),
        ({"network.units": "many"}, "network.units"),
        ({"network.cells_before_attention": 9}, "more than decoder_cells"),
        ({"network.score": "none", "training.guidance": 1}, "needs a network with attention"),
    ],
)
def test_bad_settings_name_the_cause(changes, cause):
    with pytest.raises(nmt.NazarError, match=cause):
        PRESETS["bahdanau"].changed(changes)
