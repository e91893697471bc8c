"""A model in another process, with the same typed methods as the model itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar

from nmt.model import Model
from nmt.serving.history import fitting_history

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Request:
    """A call of one of `Model`'s methods, on the model with this address and version.

    Pickle sends the method as a reference to its definition, so a wrong name cannot be sent.
    """

    address: str
    version: int
    method: Callable[..., Any] = Model.describe
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)

    def answered_by(self, model: Model) -> Any:
        return self.method(model, *self.args, **self.kwargs)


def _remote(
    method: Callable[Concatenate[Model, P], R],
) -> Callable[Concatenate["ModelProxy", P], R]:
    def call(proxy: "ModelProxy", /, *args: P.args, **kwargs: P.kwargs) -> R:
        answer: R = proxy.send(Request(proxy.address, proxy.version, method, args, kwargs))
        return answer

    return call


@dataclass(frozen=True)
class ModelProxy:
    """`send` takes a request to the process that has the model, and returns its answer."""

    address: str
    version: int
    send: Callable[[Request], Any]

    describe = _remote(Model.describe)
    sentences = _remote(Model.sentences)
    generate = _remote(Model.generate)
    score = _remote(Model.score)
    test = _remote(Model.test)
    go_on = _remote(Model.go_on)
    edit = _remote(Model.edit)
    beam_tree = _remote(Model.beam_tree)
    attribute = _remote(Model.attribute)
    steps = _remote(Model.steps)
    fitting_history = _remote(fitting_history)
