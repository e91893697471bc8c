"""The beam search as a tree."""

from nmt.figures.drawings import percent
from nmt.figures.slides import compose
from nmt.figures.tree import tree_drawing
from nmt.results.result import Result
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import remote
from nmt.ui.chrome import say
from nmt.ui.explore.picks import identity, remembered

SMALLEST_BEAM = 3


def draw(scene: Scene, result: Result) -> None:
    beam = scene.beam or result.model.beam
    if beam == 1:
        beam = SMALLEST_BEAM
        say(f"The page searches greedily, which has no branches. This is a beam of {beam}.", "note")
    tree = remote(result.model).beam_tree(text=result.source.text, beam=beam)
    picked, pick = remembered(
        "hypothesis", address.number(0, len(tree.hypotheses) - 1), *identity(result), beam
    )
    chosen = int(picked or 0)
    browser.drawing(tree_drawing(tree, chosen), "tree", pick)
    hypothesis = tree.hypotheses[chosen]
    fate = "The winner" if not chosen else "Ended, but lost" if hypothesis.finished else "Dropped"
    chance = percent(hypothesis.confidence).replace("<", "under ")
    say(f"{fate}, with a mean probability of {chance} for each token.", "message")
    browser.figure(compose(scene, [hypothesis])[0], "hypothesis", reserved=22)
