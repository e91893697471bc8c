"""What an encoder would put in place of each mask."""

from nmt.figures.drawings import mask_candidates
from nmt.results.result import Result
from nmt.talks.scene import Scene
from nmt.ui import browser
from nmt.ui.chrome import say


def draw(scene: Scene, result: Result) -> None:
    if any(result.runners_up):
        browser.drawing(mask_candidates(result), "masks")
    else:
        say("Write [MASK] in place of a word, and the model fills it in.", "prompt")
