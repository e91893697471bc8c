"""Puts a model's weights into a LiteRT graph that takes them as inputs.

Once they are constants, LiteRT packs them a single time for the processor's matrix routines, and a
matrix that is stored in int8 is also multiplied in int8.
"""

from typing import Any, NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from nmt.store.weights import Stored, check_shapes, in_float, is_transposed

PREFIX = "weight."


class Bound(NamedTuple):
    """A flatbuffer that holds its weights, with the indices of its named inputs and outputs."""

    data: bytes
    inputs: dict[str, int]
    outputs: dict[str, int]


def bind(graph: bytes, weights: Stored) -> Bound:
    model = schema.ModelT.InitFromPackedBuf(graph)
    main, (signature,) = model.subgraphs[0], model.signatureDefs
    inputs, outputs = (
        {each.name.decode(): each.tensorIndex for each in side}
        for side in (signature.inputs, signature.outputs)
    )
    names = {inputs.pop(n): n.removeprefix(PREFIX) for n in list(inputs) if n.startswith(PREFIX)}
    shapes = {name: tuple(main.tensors[number].shape.tolist()) for number, name in names.items()}
    check_shapes({n: s[::-1] if is_transposed(n) else s for n, s in shapes.items()}, weights)
    _Binder(model, weights).fill(main, names)
    main.inputs, model.signatureDefs = list(inputs.values()), []
    size = sum(len(each.data) for each in model.buffers if each.data is not None)
    builder = flatbuffers.Builder(size + size // 20 + 4 * len(graph))  # It never has to grow.
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return Bound(bytes(builder.Output()), inputs, outputs)


class _Binder:
    def __init__(self, model: Any, weights: Stored) -> None:
        self._model, self._weights = model, weights
        self._constants: dict[tuple[str, bool], Any] = {}

    def fill(self, graph: Any, names: dict[int, str]) -> None:
        """Replace each tensor in `names`, which maps indices to weights' names, with a constant."""
        for operation in graph.operators:
            kind = self._model.operatorCodes[operation.opcodeIndex].builtinCode
            operation.inputs = list(operation.inputs)
            found = {place: names[n] for place, n in enumerate(operation.inputs) if n in names}
            if kind == schema.BuiltinOperator.WHILE:
                body = self._model.subgraphs[operation.builtinOptions.bodySubgraphIndex]
                self.fill(body, {body.inputs[place]: name for place, name in found.items()})
            for place, name in found.items():
                multiplied = kind == schema.BuiltinOperator.FULLY_CONNECTED and place == 1
                operation.inputs[place] = len(graph.tensors)
                graph.tensors.append(self._constant(name, multiplied))

    def _constant(self, name: str, multiplied: bool) -> Any:
        """Return a weight as a constant.

        Its uses share one copy, since a flatbuffer is limited to 2 GB.
        """
        scale = self._weights.get(f"{name}.scale") if multiplied else None
        if (key := (name, scale is None)) not in self._constants:
            value = in_float(self._weights, name) if scale is None else self._weights[name]
            value = np.ascontiguousarray(value.T if is_transposed(name) else value)
            tensor = schema.TensorT(value.shape, buffer=len(self._model.buffers), name=name)
            if scale is not None:
                tensor.type = schema.TensorType.INT8
                tensor.quantization = schema.QuantizationParametersT(
                    scale=scale.ravel(), zeroPoint=np.zeros(scale.size, np.int64)
                )
            self._model.buffers.append(schema.BufferT(data=value.ravel().view(np.uint8)))
            self._constants[key] = tensor
        return self._constants[key]
