"""Running the models of a scene. Figures only draw the results."""

from collections.abc import Callable, Sequence
from typing import Protocol

from nmt.figures.slides import Slide, by_sentence, compose
from nmt.results.result import Result
from nmt.talks.scene import Scene


class Performer(Protocol):
    """What a scene needs of a model. A `Model` has it, and so has its proxy in the app."""

    def sentences(
        self,
        text: str,
        beam: int | None = None,
        temperature: float = 0.0,
        seed: int | None = None,
        history: Sequence[str] = (),
    ) -> list[Result]: ...

    def score(self, source: str, target: str) -> Result: ...


def results_of(scene: Scene, model: Callable[[str], Performer]) -> list[list[Result]]:
    """For each model, and for a second text, a result for each sentence."""

    def sentences(name: str, text: str) -> list[Result]:
        return model(name).sentences(text, scene.beam, scene.temperature, scene.seed, scene.history)

    forced = scene.forced
    if scene.follow:
        forced = " ".join(result.text for result in sentences(scene.follow, scene.text))
    if forced:
        return [[model(name).score(scene.text, forced)] for name in scene.models]
    texts = [scene.text, scene.second] if scene.second else [scene.text]
    return [sentences(name, text) for name in scene.models for text in texts]


def slides_of(scene: Scene, model: Callable[[str], Performer]) -> list[Slide]:
    groups = by_sentence(results_of(scene, model))
    return [slide for group in groups for slide in compose(scene, group)]
