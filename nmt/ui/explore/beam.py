"""The beam search as a tree."""

from nmt.figures.drawings import percent
from nmt.figures.slides import compose
from nmt.figures.tree import tree_drawing
from nmt.results.result import Result
from nmt.talks.scene import Scene
from nmt.ui import address, browser
from nmt.ui.asking import remote
from nmt.ui.chrome import say
from nmt.ui.explore.cost import is_large
from nmt.ui.explore.picks import identity, remembered

SMALLEST_BEAM = 3
LARGE_MODEL_STEPS = 16


def draw(scene: Scene, result: Result) -> None:
    beam = scene.beam or result.model.beam
    if beam == 1:
        beam = SMALLEST_BEAM
        say(f"The page searches greedily, which has no branches. This is a beam of {beam}.", "note")
    steps = None
    if is_large(result.model) and len(result.target.tokens) > LARGE_MODEL_STEPS:
        steps = LARGE_MODEL_STEPS
        say(f"This model is large, so the search is stopped after {steps} steps.", "note")
    tree = remote(result.model).beam_tree(result.source, beam, max_new_tokens=steps)
    picked, pick = remembered(
        "hypothesis", address.number(0, len(tree.hypotheses) - 1), *identity(result), beam
    )
    chosen = int(picked or 0)
    browser.drawing(tree_drawing(tree, chosen), "tree", pick)
    hypothesis = tree.hypotheses[chosen]
    fate = "Dropped"
    if chosen == 0:
        fate = "The winner"
    elif hypothesis.finished:
        fate = "Ended, but lost"
    elif len(hypothesis.target.tokens) == len(tree.hypotheses[0].target.tokens):
        fate = "Dropped" if tree.hypotheses[0].finished else "Still in the beam at the last step"
    probability = percent(hypothesis.confidence).replace("<", "under ")
    say(f"{fate}, with a mean probability of {probability} for each token.", "message")
    browser.figure(compose(scene, [hypothesis])[0], "hypothesis", reserved=22)
