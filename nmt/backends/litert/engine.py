"""A network at work in LiteRT, one decoding step at a time.

No source is padded, and a cache's size follows from its own sentence alone. So a sentence gets the
very same numbers in any batch, which matters in int8: rounding would magnify the last bit.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, LifoQueue
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from nmt.backends.base import Arrays
from nmt.backends.litert.binding import Bound, bind
from nmt.backends.litert.graphs import Shape, graphs
from nmt.isolation import quietly
from nmt.store.weights import Stored, is_kv_cache
from nmt.text.tokens import START

Views = dict[str, Callable[[], NDArray[Any]]]

# A change of shape costs as much as a step of ten rows. So caches grow by the source's length and
# some more slots at once, and rows are dropped only when several have finished.
MORE_SLOTS, SPARE_ROWS = 2, 5
# A session never gives memory back, so one that has held more rows × slots is not kept for later.
MOST_KEPT = 3000
PATIENCE_SECONDS = 0.1
CORES = min(os.cpu_count() or 1, 4)


class _Graph:
    """For one thread. It refuses to run while an array from one of its views is still held."""

    def __init__(self, bound: Bound) -> None:
        self._lite = Interpreter(model_content=bound.data, num_threads=1)
        self._numbers, self._shapes = bound.inputs, dict[str, tuple[int, ...]]()
        self.inputs, self.outputs = (
            {name: self._lite.tensor(number) for name, number in side.items()}
            for side in (bound.inputs, bound.outputs)
        )
        self._lite.allocate_tensors()  # the first time in a process, this logs a line
        self.run = self._lite.invoke

    def fill(self, inputs: Arrays) -> None:
        """An input that is not given keeps its value, unless another changes its shape."""
        resized = {n: v.shape for n, v in inputs.items() if self._shapes.get(n) != v.shape}
        if resized:
            for name, shape in resized.items():
                self._lite.resize_tensor_input(self._numbers[name], shape)
            self._lite.allocate_tensors()
            self._shapes |= resized
        for name, value in inputs.items():
            self._lite.set_tensor(self._numbers[name], value)


class LiteRTSession:
    """A `Session`. The decoder's state stays in the inputs of the step's graph, because copying
    all of it would take as long as the step."""

    def __init__(self, encoder: Bound, step: Bound) -> None:
        self._encoder, self._step = _Graph(encoder), _Graph(step)
        self._memory, self._state = (_of(kind, self._step.inputs) for kind in ("memory", "state"))
        self._maps = {n.removeprefix("map."): v for n, v in _of("map", self._step.outputs).items()}
        self.largest = 0

    def begin(self, sources: Sequence[Sequence[int]]) -> None:
        """Run the encoder. Each source's tensors are named "memory.", "state." or "map."."""
        encoded = []
        for source in sources:
            self._encoder.fill({"source": np.array([source], np.int32)})
            self._encoder.run()
            encoded.append({name: view()[0].copy() for name, view in self._encoder.outputs.items()})
        self.encoded, self._owners = encoded, list(range(len(sources)))
        self._position, self._length = 0, len(sources[0])
        self.first_tokens = [START] * len(sources)

    def step(
        self, parents: list[int], tokens: list[int], override: NDArray[Any] | None = None
    ) -> list[int]:
        position, size, slots = self._position, len(self._owners), self._length + MORE_SLOTS
        if position % slots and 0 <= size - len(parents) <= max(SPARE_ROWS, size // 5):
            rows = self._branch(parents)
        else:
            rows = self._lay_out(parents, (position // slots + 1) * slots)
        inputs = self._step.inputs
        inputs["token"]()[rows, 0] = tokens
        inputs["position"]()[0] = position
        if override is not None:
            inputs["override"]()[:] = override
        self._step.run()
        for name, view in self._state.items():
            new = self._step.outputs[name]()
            (view()[:, :, position : position + 1] if is_kv_cache(new) else view())[:] = new
        self._position += 1
        return rows

    def probabilities(self) -> NDArray[np.float32]:
        return np.array(self._step.outputs["probabilities"]())

    def captured(self) -> Arrays:
        return {name: view().copy() for name, view in self._maps.items()}

    def _branch(self, parents: list[int]) -> list[int]:
        """A parent's first child stays in its row. The others move to rows that have no child."""
        if len(wanted := set(parents)) == len(parents):
            return parents
        free, rows = [row for row in range(len(self._owners)) if row not in wanted], []
        for parent in parents:
            row = parent
            if parent in rows:
                row, owner = free.pop(), self._owners[parent]
                parts = self._state if self._owners[row] == owner else self._state | self._memory
                for view in parts.values():
                    whole = view()
                    whole[row] = whole[parent]
                self._owners[row] = owner
            rows.append(row)
        return rows

    def _lay_out(self, parents: list[int], slots: int) -> list[int]:
        """New inputs, with just a row for each of `parents`."""
        self._owners = [self._owners[row] for row in parents]
        self.largest = max(self.largest, len(parents) * slots)
        inputs = {
            name: np.array([self.encoded[owner][name] for owner in self._owners])
            for name in (self._memory if self._position else self._memory | self._state)
        }
        for name, view in self._state.items():
            part = view().take(parents, 0) if self._position else inputs[name]
            inputs[name] = _grown(part, slots) if is_kv_cache(part) else part
        inputs["token"] = np.zeros((len(parents), 1), np.int32)
        inputs["position"] = np.zeros(1, np.float32)
        inputs["override"] = np.zeros((1, 1, self._length), np.float32)
        self._step.fill(inputs)
        return list(range(len(parents)))


class Engine:
    """Lends sessions to threads.

    Each session has its own packed copy of the weights, so only `most` are kept, and each is made
    when it is first needed. A thread that a long search keeps waiting makes one more for itself.
    """

    def __init__(self, shape: Shape, weights: Stored, most: int) -> None:
        self._bound = [bind(graph, weights) for graph in graphs(shape)]
        self._idle: LifoQueue[LiteRTSession | None] = LifoQueue()
        with quietly():
            for session in [None] * (most - 1) + [LiteRTSession(*self._bound)]:
                self._idle.put(session)

    @contextmanager
    def start(self, sources: Sequence[Sequence[int]]) -> Iterator[LiteRTSession]:
        try:
            session, borrowed = self._idle.get(timeout=PATIENCE_SECONDS), True
        except Empty:
            session, borrowed = None, False
        kept = None
        try:
            session = session or LiteRTSession(*self._bound)
            session.begin(sources)
            yield session
            kept = session if session.largest <= MOST_KEPT else None
        finally:
            if borrowed:
                self._idle.put(kept)


def _of(kind: str, views: Views) -> Views:
    return {name: view for name, view in views.items() if name.startswith(f"{kind}.")}


def _grown(cache: NDArray[Any], slots: int) -> NDArray[Any]:
    rows, heads, used, depth = cache.shape
    if used == slots:
        return cache
    grown = np.zeros((rows, heads, slots, depth), np.float32)
    grown[:, :, :used] = cache
    return grown
