"""From a finished run to a folder under `assets/models`, with its scores. The card stays."""

from itertools import islice
from pathlib import Path

from msgspec.structs import replace

import nmt
from nmt.paths import app_path
from nmt.store.folder import CARD_FILE, SETTINGS_FILE, ModelFolder
from recipes import calibration, checks, corpora
from recipes.catalogue import RECIPES

BEAM = 4


def ship(name: str, folder: Path, run: Path) -> None:
    trained, shipped = ModelFolder(run), ModelFolder(app_path("assets", "models", name))
    chat = trained.settings.task == "chat"
    languages = ("en", "en") if chat else folder.name.split("-")
    settings = replace(
        trained.settings,
        source=replace(trained.settings.source, language=languages[0]),
        target=replace(trained.settings.target, language=languages[1]),
        # A last pass may have had no dropout, but a fine-tune takes its own from here.
        network=replace(trained.settings.network, dropout=RECIPES[name].settings.network.dropout),
        beam=1 if chat else BEAM,
    )
    shipped.path.mkdir(parents=True, exist_ok=True)
    card = (shipped if (shipped.path / CARD_FILE).is_file() else trained).card()
    shipped.write_description(settings, trained.source, trained.target, card)
    shipped.write_weights(trained.weights(), int8=True)
    score(name, folder)


def score(name: str, folder: Path) -> None:
    """Measure a shipped model anew, and keep its scores and the weights of its doubt."""
    shipped = ModelFolder(app_path("assets", "models", name))
    settings, model = shipped.settings, nmt.load(shipped.path)
    tests = sorted(corpora.names(folder, "test"), key=lambda test: test != "test-tatoeba")
    reports = {test: model.evaluate(corpora.read(folder, test)) for test in ("dev", *tests)}
    scores = {test: report.scores for test, report in reports.items()}
    if settings.task == "translation":
        pairs = [pair for dev in corpora.names(folder, "dev") for pair in corpora.read(folder, dev)]
        outputs = calibration.judged(model.translate([source for source, _ in pairs]), pairs)
        settings = replace(settings, doubt=calibration.fitted(outputs))
        print(name, "dev and dev-prose", dict(calibration.rates(outputs, settings.doubt)))
        if model.info.attends:
            rate = dict(islice(checks.aligning(model, folder), 1))[checks.ALIGN]
            scores["gold-alignments"] = {"aer": round(rate, 3)}
    lengths = {test: reports[test].lengths for test in tests}
    shipped.write_json(SETTINGS_FILE, replace(settings, scores=scores, lengths=lengths))
    for test, figures in scores.items():
        print(name, test, figures)
