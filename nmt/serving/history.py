"""How much of a conversation a model has room for."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle

from nmt.errors import NazarError
from nmt.model import Model


def fitting_history(model: Model, text: str, history: Sequence[str]) -> tuple[str, ...]:
    """The latest turns of `history` that leave room for the message `text` and a whole reply.

    `history` holds messages and replies in turn, a message first.
    """
    for first in range(0, len(history), 2):
        turns = zip(cycle(("user", "assistant")), (*history[first:], text))
        messages = [{"role": role, "content": content} for role, content in turns]
        with suppress(NazarError):  # These turns are past the model's limit.
            bounds = model.backend.bounds(model.backend.tokenize_messages(messages))
            if bounds.limit >= bounds.usual_limit:
                return tuple(history[first:])
    return ()
