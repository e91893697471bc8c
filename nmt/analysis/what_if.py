"""Running the search again: after another word, with edited attention, or to see all of it."""

import numpy as np

from nmt import limits
from nmt.decoding.hypothesis import stacked
from nmt.decoding.search import Strategy
from nmt.decoding.searcher import Decoder
from nmt.errors import NazarError
from nmt.results.insights import BeamTree, Branch, Edit, Steps
from nmt.results.result import Result
from nmt.results.runners_up import RunnerUp
from nmt.results.view import Axis
from nmt.text.tokens import UNKNOWN, Tokenized


def go_on(
    decode: Decoder,
    result: Result,
    word: int,
    choice: str | RunnerUp,
    unit: str,
    strategy: Strategy,
) -> Result:
    ids, first = result.target.ids, Axis.of(result.target, unit, end=True).tokens_of(word)[0]
    if isinstance(choice, RunnerUp):
        forced = [*ids[:first], choice.id]
    else:
        limits.check_text(choice)
        typed = decode.target.encode(choice, result.source).ids[:-1]
        before, after = (
            decode.target.decode(ids[:first] + more, result.source).text for more in ([], typed)
        )
        if after.removeprefix(before).strip() != choice.strip():
            typed = decode.target.ids(choice)[:-1]  # its stand-in is spent, or another item's turn
        if not typed or UNKNOWN in typed:
            raise NazarError(f"The model's vocabulary cannot spell '{choice}'.")
        forced = ids[:first] + typed
        limits.check_sentence(choice, len(forced))
    if any(decode.rules.forbids(forced[:place], id_) for place, id_ in enumerate(forced)):
        raise NazarError("This model is kept from writing that.")
    return decode.result(result.source, decode.searched(result.source, strategy, forced))


def edit(
    decode: Decoder, source: Tokenized, word: int, look_at: int, share: float, unit: str
) -> Edit:
    if not decode.info.attends:
        raise NazarError("This model has no attention to edit.")
    if not 0 <= share <= 1:
        raise NazarError(f"The share must be from 0 to 1, not {share}.")
    (before,) = decode([source], Strategy())
    steps = Axis.of(before.target, unit, end=True).tokens_of(word)
    columns = Axis.of(source, unit, end=True).tokens_of(look_at)
    override = np.zeros((decode.beam(source).limit, len(source.tokens)), np.float32)
    override[np.ix_(steps, columns)] = share / len(columns)
    return Edit(before, decode.result(source, decode.searched(source, Strategy(), (), override)))


def beam_tree(decode: Decoder, source: Tokenized, strategy: Strategy) -> BeamTree:
    beam = decode.searched(source, strategy)
    inner = {each.before for each in beam.tried}
    results = {each: decode.result(source, beam, each) for each in beam.tried if each not in inner}
    leaves = sorted(
        results,
        key=lambda h: (h is not beam.kept[0], not results[h].finished, -results[h].confidence),
    )
    best_through = {each: rank for rank, leaf in [*enumerate(leaves)][::-1] for each in leaf.path()}
    number: dict[object, int] = {each: index for index, each in enumerate(beam.tried)}
    pieces = decode.pieces_for(source)
    branches = [
        Branch(
            len(each.ids) - 1,
            number.get(each.before),
            pieces[each.last],
            each.chance,
            best_through[each],
        )
        for each in beam.tried
    ]
    return BeamTree(branches, [results[leaf] for leaf in leaves])


def steps(decode: Decoder, result: Result) -> Steps:
    if not (result.model.family == "recurrent" and result.model.attends):
        raise NazarError("The steps are shown for a recurrent model with attention.")
    beam = decode.searched(result.source, Strategy(), result.target.ids)
    path, states = beam.kept[0].path()[: len(result.target.ids)], beam.encoded["memory.states"]
    queries, scores, cross = (stacked(path, name) for name in ("query", "scores", "cross"))
    assert queries is not None and scores is not None and cross is not None
    return Steps(states, queries, scores, cross[0, 0], cross[0, 0] @ states)
