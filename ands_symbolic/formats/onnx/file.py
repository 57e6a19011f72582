"""The bytes of an ONNX file as a graph of plain values. A path inside the file is never opened."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...exact.limits import MAX_ENTRIES
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from ..disk import check_entries, read_bytes

Shape: TypeAlias = tuple[int, ...]

_STANDARD_DOMAINS = ("", "ai.onnx")


@dataclass(frozen=True)
class GraphNode:
    operator: str
    """With its domain in front, unless that is ONNX's own."""
    name: str
    inputs: tuple[str, ...]
    """An optional input that is left out has the name ""."""
    outputs: tuple[str, ...]
    attributes: dict[str, Any]
    """Numbers, lists, arrays and graphs."""
    proto: Any
    version: int
    """Of the operator set."""

    @property
    def uses(self) -> frozenset[str]:
        """The names of its inputs, and those that its graphs depend on."""
        graphs = (x for x in self.attributes.values() if isinstance(x, Graph))
        return frozenset(self.inputs).union(*(graph.needed for graph in graphs))

    def __str__(self) -> str:
        return f"the node {self.name!r:.60} ({self.operator:.40})"


@dataclass(frozen=True)
class Input:
    lengths: Shape | None
    """Of the axes: 0 for one that is not fixed, and None if even their number is unknown."""
    dtype: np.dtype[Any] | None


@dataclass(frozen=True)
class Graph:
    nodes: tuple[GraphNode, ...]
    """Only those that an output depends on."""
    constants: dict[str, NDArray[Any]]
    inputs: dict[str, Input]
    outputs: tuple[str, ...]
    needed: frozenset[str]
    """The names that the outputs depend on, those of an enclosing graph among them."""


def read_graph(data: bytes, path: Path) -> Graph:
    try:
        import onnx
        import onnx.inliner
        from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
    except ImportError:
        raise BadInput(
            'reading ONNX needs an extra; in your clone, run: pip install ".[onnx]"'
        ) from None
    try:
        model = onnx.load_model_from_string(data)
    except DecodeError:
        raise BadInput("this is not an ONNX file, or it is cut short; export it again") from None
    if model.functions:
        _write_out_defaults(model)
        try:
            model = onnx.inliner.inline_local_functions(model)
        except (RuntimeError, ValueError, onnx.checker.ValidationError):
            raise BadInput("the functions in this file are damaged; export it again") from None
    versions = {_domain(entry): entry.version for entry in model.opset_import}
    return _Reader(path, {"": onnx.defs.onnx_opset_version()} | versions).graph(model.graph)


def _write_out_defaults(model: Any) -> None:
    """Give each call of a function its default attributes, which onnx's inliner would drop."""
    defaults = {(f.domain, f.name, f.overload): f.attribute_proto for f in model.functions}
    for body in (model.graph, *model.functions):
        optional = getattr(body, "attribute", ())  # a function's attributes without a default
        for call in _all_nodes(body):
            given = {x.name: x for x in call.attribute}
            for default in defaults.get((call.domain, call.op_type, call.overload), ()):
                if default.name not in given:
                    call.attribute.append(default)
                elif given[default.name].ref_attr_name in optional:
                    raise BadInput(
                        f"the attribute {default.name!r:.60} may or may not take its default; "
                        "export the network without functions"
                    )


def _all_nodes(body: Any) -> Iterator[Any]:
    for node in body.node:
        spend()
        yield node
        for attribute in node.attribute:
            yield from _all_nodes(attribute.g)


def check_size(entries: int) -> None:
    """Refuse a node's work before it is done."""
    if entries > MAX_ENTRIES:
        raise BadInput(
            f"computes more than {MAX_ENTRIES:,} numbers, which is the limit; "
            "if the input is a batch, export one of length 1"
        )


def element_type(number: int) -> np.dtype[Any] | None:
    """The NumPy type for one of ONNX's numbers."""
    from onnx.helper import tensor_dtype_to_np_dtype

    try:
        return np.dtype(tensor_dtype_to_np_dtype(number))
    except KeyError:
        return None


def is_float(dtype: np.dtype[Any] | None) -> bool:
    """NumPy gives bfloat16 and the floats of 8 bits no kind of their own."""
    return dtype is not None and "float" in dtype.name


def _domain(proto: Any) -> str:
    return "" if proto.domain in _STANDARD_DOMAINS else str(proto.domain)


class _Reader:
    """PyTorch puts large weights into NAME.onnx.data beside NAME.onnx.

    That one file is read, under the name that follows from the user's own.
    """

    def __init__(self, path: Path, versions: dict[str, int]) -> None:
        self.companion = path.with_name(path.name + ".data")
        self.versions = versions
        self.data: bytes | None = None
        self.entries = 0

    def graph(self, proto: Any) -> Graph:
        outputs = tuple(x.name for x in proto.output)
        nodes, needed = _needed([self._node(node) for node in proto.node], outputs)
        for sparse in proto.sparse_initializer:
            if sparse.values.name in needed:
                raise _sparse(sparse)
        stored = {tensor.name for tensor in proto.initializer}
        return Graph(
            nodes,
            {x.name: self._array(x) for x in proto.initializer if x.name in needed},
            {x.name: _input(x.type.tensor_type) for x in proto.input if x.name not in stored},
            outputs,
            needed,
        )

    def _node(self, proto: Any) -> GraphNode:
        spend()
        proto.domain = domain = _domain(proto)
        outputs = tuple(proto.output)
        return GraphNode(
            f"{domain}.{proto.op_type}" if domain else str(proto.op_type),
            proto.name or (outputs[0] if outputs else ""),
            tuple(proto.input),
            outputs,
            {x.name: self._attribute(x) for x in proto.attribute},
            proto,
            self.versions.get(domain, 1),
        )

    def _attribute(self, proto: Any) -> Any:
        match proto.type:
            case proto.FLOAT:
                return proto.f
            case proto.INT:
                return proto.i
            case proto.STRING:
                return proto.s
            case proto.FLOATS | proto.INTS:
                return [*proto.floats, *proto.ints]
            case proto.TENSOR:
                return self._array(proto.t)
            case proto.SPARSE_TENSOR:
                raise _sparse(proto.sparse_tensor)
            case proto.GRAPH:
                return self.graph(proto.g)
        raise BadInput(f"the attribute {proto.name!r:.60} has a type that no network's field uses")

    def _array(self, tensor: Any) -> NDArray[Any]:
        """The tensor's values. Afterwards it holds them itself, so nobody follows its path."""
        from onnx import TensorProto, numpy_helper

        spend()
        name = f"the tensor {tensor.name!r:.60}"
        self.entries += math.prod(max(1, length) for length in tensor.dims)
        check_entries(self.entries)
        if tensor.data_location == TensorProto.EXTERNAL:
            tensor.raw_data = self._outside({x.key: x.value for x in tensor.external_data}, name)
            tensor.data_location = TensorProto.DEFAULT
        try:
            array = numpy_helper.to_array(tensor)
        except (ValueError, TypeError, KeyError):
            raise BadInput(f"{name} is damaged; export the network again") from None
        if array.dtype.kind in "cOSU":
            raise BadInput(f"{name} has the type {array.dtype}; export real weights")
        return array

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


def _input(proto: Any) -> Input:
    lengths = tuple(max(0, axis.dim_value) for axis in proto.shape.dim)
    return Input(lengths if proto.HasField("shape") else None, element_type(proto.elem_type))


def _sparse(tensor: Any) -> BadInput:
    return BadInput(f"the tensor {tensor.values.name!r:.60} is sparse; export dense weights")


def _needed(
    nodes: Sequence[GraphNode], outputs: Sequence[str]
) -> tuple[tuple[GraphNode, ...], frozenset[str]]:
    """The nodes and the names that the outputs depend on. ONNX lists a node after its inputs."""
    names, kept = set(outputs), []
    for node in reversed(nodes):
        if names.intersection(filter(None, node.outputs)):
            kept.append(node)
            names |= node.uses
    return tuple(reversed(kept)), frozenset(names)
