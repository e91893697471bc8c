"""Running the search again: after another word, with edited attention, or to see all of it."""

import numpy as np

from nmt import limits
from nmt.decoding.hypothesis import stacked
from nmt.decoding.search import Strategy
from nmt.decoding.searcher import Searcher
from nmt.errors import NazarError
from nmt.results.insights import BeamTree, Branch, Edit, Steps
from nmt.results.memory import without_self_attention
from nmt.results.result import Result
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Axis
from nmt.text.tokens import Tokenized


def go_on(
    searcher: Searcher,
    result: Result,
    word: int,
    choice: str | RunnerUp,
    unit: str,
    strategy: Strategy,
) -> Result:
    first = Axis.to_choose_from(result.target, unit).tokens_of(word)[0]
    kept = result.target.ids[:first]
    if isinstance(choice, RunnerUp):
        forced = [*kept, choice.id]
    else:
        limits.check_text(choice)
        forced = kept + searcher.backend.ids_after(kept, choice, result.source)
        limits.check_sentence(choice, len(forced))
    if any(searcher.rules.forbids(forced[:place], id_) for place, id_ in enumerate(forced)):
        raise NazarError("This model is kept from writing that.")
    return searcher.result(result.source, searcher.searched(result.source, strategy, forced))


def edit(
    searcher: Searcher, source: Tokenized, word: int, look_at: int, share: float, unit: str
) -> Edit:
    if not 0 <= share <= 1:
        raise NazarError(f"The share must be from 0 to 1, not {share}.")
    beam = searcher.searched(source, Strategy())
    before = searcher.result(source, beam)
    steps = Axis.to_choose_from(before.target, unit).tokens_of(word)
    columns = Axis.to_choose_from(source, unit).tokens_of(look_at)
    override = np.zeros((beam.limit, len(source.tokens)), np.float32)
    override[np.ix_(steps, columns)] = share / len(columns)
    edited = searcher.searched(source, Strategy(), (), override)
    return Edit(before, searcher.result(source, edited, override=override))


def beam_tree(searcher: Searcher, source: Tokenized, strategy: Strategy) -> BeamTree:
    beam = searcher.searched(source, strategy)
    parents = {each.parent for each in beam.tried}
    results = {
        leaf: without_self_attention(searcher.result(source, beam, leaf))
        for leaf in beam.tried
        if leaf not in parents
    }
    leaves = sorted(
        results,
        key=lambda h: (h is not beam.kept[0], not results[h].finished, -results[h].confidence),
    )
    best_through = {each: rank for rank, leaf in [*enumerate(leaves)][::-1] for each in leaf.path()}
    number: dict[object, int] = {each: index for index, each in enumerate(beam.tried)}
    pieces = searcher.backend.pieces(source)
    branches = [
        Branch(
            len(each.ids) - 1,
            number.get(each.parent),
            pieces[each.token],
            each.probability,
            best_through[each],
        )
        for each in beam.tried
    ]
    return BeamTree(branches, [results[leaf] for leaf in leaves])


def steps(searcher: Searcher, result: Result) -> Steps:
    beam = searcher.searched(result.source, Strategy(), result.target.ids)
    path, states = beam.kept[0].path()[: len(result.target.ids)], beam.encoded["memory.states"]
    queries, scores, cross = (stacked(path, name) for name in ("query", "scores", "cross"))
    assert queries is not None and scores is not None and cross is not None
    return Steps(states, queries, scores, cross[0, 0], cross[0, 0] @ states)
