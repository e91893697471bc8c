"""Getting a turn of a conversation its reply."""

import secrets
from collections.abc import Mapping

from msgspec.structs import replace

from nmt.errors import NazarError
from nmt.results.model_info import Ability, ModelInfo
from nmt.results.result import Result
from nmt.talks.playing import results_of
from nmt.ui.asking import by_name, remote
from nmt.ui.conversation import Asking, Conversation, Turn
from nmt.ui.guard import check_messages, check_replies, check_scene
from nmt.ui.language import other_language

TRIES_FOR_ANOTHER = 5
SEEDS = 1 << 20


def answer(
    conversation: Conversation,
    turn: Turn,
    models: Mapping[str, ModelInfo],
    selected: ModelInfo,
    temperature: float,
) -> None:
    """The first reply is the model's best. Another is sampled, and tries to differ from it."""
    try:
        if not (turn.is_checked or turn.refusal):
            _check(turn)
        if turn.reply is None and turn.refusal is None:
            if turn.asking is None:
                turn.asking, turn.dropped = _asking(conversation, turn, selected)
            if not other_language(models.get(turn.asking.model, selected), turn.typed):
                turn.reply = result_of(turn.read, turn.asking, models).text
        if turn.reply is not None and turn.wants_another:
            best, dropped = _asking(conversation, turn, selected)
            for _ in range(TRIES_FOR_ANOTHER):
                asking = replace(best, temperature=temperature, seed=secrets.randbelow(SEEDS))
                reply = result_of(turn.read, asking, models).text
                turn.repeated = reply == turn.reply
                if not turn.repeated:
                    break
            turn.asking, turn.reply, turn.dropped, turn.refusal = asking, reply, dropped, None
    except NazarError as error:
        turn.refusal = error.with_traceback(None)
    turn.wants_another = False


def result_of(text: str, asking: Asking, models: Mapping[str, ModelInfo]) -> Result:
    scene = asking.scene(text)
    check_scene(scene, models)
    return results_of(scene, by_name(models))[0][0]


def _check(turn: Turn) -> None:
    """A reply that came from a link or from the tab's copy is kept only if the turn passes."""
    try:
        check_messages(turn.typed, turn.read)
        check_replies([turn.reply or ""])
    except NazarError:
        turn.reply = None
        raise
    turn.is_checked = True


def _asking(conversation: Conversation, turn: Turn, model: ModelInfo) -> tuple[Asking, int]:
    """How to ask for the best reply, and how many of the oldest turns had to be dropped."""
    history = conversation.history_before(turn)
    if not (history and model.can(Ability.CONVERSE)):
        return Asking(model.name), 0
    fitting = remote(model, keep=False).fitting_history(turn.read, history)
    return Asking(model.name, history=fitting), (len(history) - len(fitting)) // 2
