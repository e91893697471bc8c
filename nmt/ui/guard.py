"""Keeping a message from a chat model, when it has a fixed reply."""

from collections.abc import Mapping

from nmt.chat.guard import HELP, fixed_reply
from nmt.errors import NazarError
from nmt.limits import check_text
from nmt.results.model_info import ModelInfo
from nmt.talks.scene import Scene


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


def check_for(model: ModelInfo, *texts: str) -> None:
    """A translator may read anything."""
    if model.writes_freely:
        check_messages(*texts)


def check_scene(scene: Scene, models: Mapping[str, ModelInfo]) -> None:
    """All that a person wrote for a view, before any of its models reads a part."""
    if any(models[name].writes_freely for name in (*scene.models, scene.follow) if name in models):
        check_messages(scene.text, scene.second, scene.forced, *scene.history[::2])
