"""An ONNX file whose graph computes a field x ↦ x'. It needs the optional package ``onnx``."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from ..model.representation import Representation
from ..runtime.errors import BadInput
from .disk import check_entries, read_bytes
from .onnx_graph import Misshapen, Step, field_of


def from_onnx(data: bytes, path: Path) -> Representation:
    """The A-NDS whose field is the graph's output, with every weight at its exact binary value."""
    try:
        import onnx
        from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
    except ImportError:
        raise BadInput(
            'reading ONNX needs an extra; in your clone, run: pip install ".[onnx]"'
        ) from None
    try:
        graph = onnx.load_model_from_string(data).graph
    except DecodeError:
        raise BadInput("this is not an ONNX file, or it is cut short; export it again") from None
    tensors = _Tensors(path)
    constants = {tensor.name: tensors.array(tensor) for tensor in graph.initializer}
    steps = [_step(node, tensors) for node in graph.node]
    used = {name for step in steps for name in step.inputs}
    inputs = [x for x in graph.input if x.name in used and x.name not in constants]
    if len(inputs) != 1 or len(graph.output) != 1:
        raise BadInput(
            f"the graph uses {len(inputs)} inputs and has {len(graph.output)} outputs; export a "
            "field with one of each, the state and its derivative, that does not use the time"
        )
    lengths = [axis.dim_value for axis in inputs[0].type.tensor_type.shape.dim]
    if not lengths or lengths[-1] < 1:
        raise BadInput("the last axis of the input must have a fixed length, the number of states")

    def field(*last: int) -> Representation:
        shape = (1,) * (len(lengths) - len(last)) + last
        return field_of(steps, constants, inputs[0].name, shape, graph.output[0].name)

    try:
        return field(lengths[-1])
    except Misshapen:
        # n × 1 was no batch of n one-dimensional states, so it is one state as a column.
        if len(lengths) == 2 and lengths[0] > 1 and lengths[1] == 1:
            return field(*lengths)
        raise


class _Tensors:
    """Reads tensors. A path inside the file is never opened.

    PyTorch puts large weights into NAME.onnx.data beside NAME.onnx. That one file is read, under
    the name that follows from the user's own.
    """

    def __init__(self, path: Path) -> None:
        self.companion = path.with_name(path.name + ".data")
        self.data: bytes | None = None
        self.count = 0

    def array(self, tensor: Any) -> Any:
        from onnx import TensorProto, numpy_helper

        name = f"the tensor {tensor.name!r:.60}"
        self.count += math.prod(max(1, length) for length in tensor.dims)
        check_entries(self.count)
        if tensor.data_location == TensorProto.EXTERNAL:
            tensor.raw_data = self._outside({x.key: x.value for x in tensor.external_data}, name)
            tensor.data_location = TensorProto.DEFAULT
        try:
            array = numpy_helper.to_array(tensor)
        except (ValueError, TypeError, KeyError):
            raise BadInput(f"{name} is damaged; export the network again") from None
        if array.dtype.kind not in "iuf" and array.dtype.name != "bfloat16":
            raise BadInput(f"{name} has the type {array.dtype}; export real weights")
        with np.errstate(invalid="ignore"):  # a NaN is refused where it is used
            return array if array.dtype.kind in "iu" else array.astype(np.float64)

    def _outside(self, entry: dict[str, str], name: str) -> bytes:
        if entry.get("location") != self.companion.name or self.companion.is_symlink():
            raise BadInput(
                f"{name} is kept in {entry.get('location')!r:.80}, but only a plain file "
                f"{self.companion.name} beside the model is read; keep the names as they were "
                "exported, or export one file, with external_data=False"
            )
        if self.data is None:
            self.data = read_bytes(self.companion)
        try:
            start, length = int(entry.get("offset", 0)), int(entry.get("length", len(self.data)))
        except ValueError:
            raise BadInput(f"{name} is damaged; export the network again") from None
        return self.data[start : start + length]


def _step(node: Any, tensors: _Tensors) -> Step:
    attributes: dict[str, Any] = {}
    for x in node.attribute:
        match x.type:
            case x.FLOAT:
                attributes[x.name] = np.array(x.f)
            case x.INT:
                attributes[x.name] = np.array(x.i)
            case x.FLOATS:
                attributes[x.name] = np.array(x.floats)
            case x.INTS:
                attributes[x.name] = np.array(x.ints, dtype=int)
            case x.TENSOR:
                attributes[x.name] = tensors.array(x.t)
    op = node.op_type if node.domain in ("", "ai.onnx") else f"{node.domain}.{node.op_type}"
    output = node.output[0] if node.output else ""
    return Step(str(op), node.name or output, tuple(filter(None, node.input)), output, attributes)
