"""Runs a network in LiteRT, one decoding step at a time.

No source is padded, and the size of a KV cache depends only on its own sentence. So a sentence gets
exactly the same numbers in any batch. That matters in int8, where rounding would magnify a
difference in the last bit.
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

# Changing the inputs' shapes costs as much as a step of ten rows. So a KV cache grows by many slots
# at once (the source's length plus MORE_SLOTS), and finished rows are removed only when there are
# more than SPARE_ROWS of them.
MORE_SLOTS, SPARE_ROWS = 2, 5
# A session never gives memory back. One that has held more rows × slots than this is not reused.
MOST_KEPT = 3000
PATIENCE_SECONDS = 0.1
CORES = min(os.cpu_count() or 1, 4)


class _Graph:
    """A LiteRT interpreter, for use by one thread.

    `inputs` and `outputs` hold functions that return NumPy views of its tensors. It refuses to run
    while any such view is still referenced.
    """

    def __init__(self, bound: Bound) -> None:
        self._interpreter = Interpreter(model_content=bound.data, num_threads=1)
        self._indices, self._shapes = bound.inputs, dict[str, tuple[int, ...]]()
        self.inputs, self.outputs = (
            {name: self._interpreter.tensor(number) for name, number in side.items()}
            for side in (bound.inputs, bound.outputs)
        )
        self._interpreter.allocate_tensors()  # The first time in a process, this logs a line.
        self.run = self._interpreter.invoke

    def fill(self, inputs: Arrays) -> None:
        """Set inputs. The others keep their values, unless any input changes its shape."""
        resized = {n: v.shape for n, v in inputs.items() if self._shapes.get(n) != v.shape}
        if resized:
            for name, shape in resized.items():
                self._interpreter.resize_tensor_input(self._indices[name], shape)
            self._interpreter.allocate_tensors()
            self._shapes |= resized
        for name, value in inputs.items():
            self._interpreter.set_tensor(self._indices[name], value)


class LiteRTSession:
    """A `Session` that decodes a batch of sources of equal length, with a row for each hypothesis.

    The decoder's state stays inside the step graph's inputs, because copying all of it would take
    as long as the step itself.
    """

    def __init__(self, encoder: Bound, step: Bound) -> None:
        self._encoder, self._step = _Graph(encoder), _Graph(step)
        self._memory, self._state = (
            _with_prefix(kind, self._step.inputs) for kind in ("memory", "state")
        )
        self._maps = {
            n.removeprefix("map."): v for n, v in _with_prefix("map", self._step.outputs).items()
        }
        self.largest = 0

    def begin(self, sources: Sequence[Sequence[int]]) -> None:
        """Run the encoder on each source, and keep its "memory.", "state." and "map." tensors."""
        encoded = []
        for source in sources:
            self._encoder.fill({"source": np.array([source], np.int32)})
            self._encoder.run()
            encoded.append({name: view()[0].copy() for name, view in self._encoder.outputs.items()})
        self.encoded, self._source_of_row = encoded, list(range(len(sources)))
        self._position, self._length = 0, len(sources[0])
        self.first_tokens = [START] * len(sources)

    def step(
        self, parents: list[int], tokens: list[int], override: NDArray[Any] | None = None
    ) -> list[int]:
        position, size, slots = self._position, len(self._source_of_row), self._length + MORE_SLOTS
        if position % slots and 0 <= size - len(parents) <= max(SPARE_ROWS, size // 5):
            rows = self._branch(parents)
        else:
            rows = self._resize(parents, (position // slots + 1) * slots)
        inputs = self._step.inputs
        inputs["token"]()[rows, 0] = tokens
        inputs["position"]()[0] = position
        if override is not None:
            inputs["override"]()[:] = override
        self._step.run()
        for name, view in self._state.items():
            new = self._step.outputs[name]()
            if is_kv_cache(new):
                view()[:, :, position : position + 1] = new
            else:
                view()[:] = new
        self._position += 1
        return rows

    def probabilities(self) -> NDArray[np.float32]:
        return np.array(self._step.outputs["probabilities"]())

    def captured(self) -> Arrays:
        return {name: view().copy() for name, view in self._maps.items()}

    def _branch(self, parents: list[int]) -> list[int]:
        """Return a row for each new hypothesis, given its parent's row, without resizing.

        A parent's first child stays in the parent's row. Each further child is copied into a row
        that no hypothesis continues.
        """
        if len(wanted := set(parents)) == len(parents):
            return parents
        free, rows = [row for row in range(len(self._source_of_row)) if row not in wanted], []
        for parent in parents:
            row = parent
            if parent in rows:
                row, source = free.pop(), self._source_of_row[parent]
                parts = (
                    self._state
                    if self._source_of_row[row] == source
                    else self._state | self._memory
                )
                for view in parts.values():
                    whole = view()
                    whole[row] = whole[parent]
                self._source_of_row[row] = source
            rows.append(row)
        return rows

    def _resize(self, parents: list[int], slots: int) -> list[int]:
        """Resize the inputs to a row for each of `parents`, with `slots` slots in each cache."""
        self._source_of_row = [self._source_of_row[row] for row in parents]
        self.largest = max(self.largest, len(parents) * slots)
        inputs = {
            name: np.array([self.encoded[source][name] for source in self._source_of_row])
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
    """A pool of sessions, which it lends to threads.

    Each session has its own packed copy of the weights, so at most `most` are kept, and each is
    made when it is first needed. If long searches hold them all, a waiting thread makes a temporary
    one.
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


def _with_prefix(kind: str, views: Views) -> Views:
    return {name: view for name, view in views.items() if name.startswith(f"{kind}.")}


def _grown(cache: NDArray[Any], slots: int) -> NDArray[Any]:
    rows, heads, used, head_size = cache.shape
    if used == slots:
        return cache
    grown = np.zeros((rows, heads, slots, head_size), np.float32)
    grown[:, :, :used] = cache
    return grown
