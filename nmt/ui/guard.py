"""Keeping a text from a model that could answer it with anything, when it has a fixed reply."""

from collections.abc import Mapping, Sequence

import regex

from nmt.chat.blocklist import spells_a_blocked_word
from nmt.chat.guard import DECLINED, HELP, fixed_reply
from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.results.model_info import Ability, ModelInfo
from nmt.talks.scene import Scene

_MASK = regex.compile(r"[\[<]mask[\]>]", regex.IGNORECASE)


class FixedReply(NazarError):
    """Stops a request as an error does, but is shown as an answer."""

    @property
    def offers_help(self) -> bool:
        return str(self) == HELP


def check_messages(*texts: str) -> None:
    """Raises the fixed reply to any of `texts`. An offer of help comes before a refusal."""
    for text in texts:
        check_text(text)
    replies = [reply for text in dict.fromkeys(texts) if text and (reply := fixed_reply(text))]
    if replies:
        raise FixedReply(HELP if HELP in replies else replies[0])


def check_replies(replies: Sequence[str]) -> None:
    """Replies that come from a link or a file are held to the rule for those a model writes."""
    if any(map(spells_a_blocked_word, replies)):
        raise FixedReply(DECLINED)


def check_for(model: ModelInfo, *texts: str) -> None:
    """A translator may read anything, and so may an encoder that has no mask to fill in."""
    fills_a_mask = model.can(Ability.READ) and any(map(_MASK.search, texts))
    if model.writes_freely or fills_a_mask:
        check_messages(*texts)


def check_scene(scene: Scene, models: Mapping[str, ModelInfo]) -> None:
    """Checks every text of a view, before any of its models reads a part."""
    if any(models[name].writes_freely for name in (*scene.models, scene.follow) if name in models):
        check_messages(scene.text, scene.second, scene.forced, *scene.history[::2])
        check_replies(scene.history[1::2])
