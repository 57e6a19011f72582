"""One node, run by the reference evaluator of the ``onnx`` package."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...runtime.errors import BadInput, Undecided
from .entries import Entry
from .file import GraphNode, check_size, is_float

_OLDEST_ONNX = (1, 24)
"""Earlier evaluators get some convolutions, scatters and resizings wrong."""

_TRUSTED_ONLY_WITH = {"AveragePool": ("ceil_mode", 0), "ConvTranspose": ("group", 1)}
"""With another value of this attribute, the evaluator can disagree with ONNX Runtime."""

_SOFTMAXES, _ONE_AXIS_FROM = ("Hardmax", "LogSoftmax", "Softmax"), 13
"""Before this opset they take in all axes from ``axis`` on, which the evaluator does not know."""

_SHAPE_ENTRIES = 1000
"""A tensor this small may hold lengths or axes, on which the shape of a result depends."""


class Misfit(BadInput):
    """A node cannot take inputs of these shapes or types."""


def misfit(inputs: Sequence[Any]) -> Misfit:
    shapes = ", ".join(str(list(x.shape)) for x in inputs if hasattr(x, "shape"))
    return Misfit(f"does not fit its inputs, of the shapes {shapes:.200}")


def prepared(node: GraphNode, inputs: Sequence[Any]) -> Callable[[Sequence[Any]], list[Any]]:
    """The node as a function of inputs like these: arrays, lists of them, or None.

    The shapes of its results are inferred first, which refuses a huge one before it is made, and
    checks the evaluator against a second implementation.
    """
    from onnx import helper
    from onnx.reference import ReferenceEvaluator

    _check_trusted(node, inputs)
    shapes = _inferred_shapes(node, inputs)
    width = max((len(x.terms) for array in inputs for x in _entries(array)), default=1)
    check_size(width * sum(math.prod(shape) for shape in shapes.values()))
    names = [name for name in node.outputs if name]
    untyped = helper.make_empty_tensor_value_info
    given = list(map(untyped, dict.fromkeys(filter(None, node.inputs))))
    graph = helper.make_graph([node.proto], "node", given, list(map(untyped, names)))
    try:
        evaluator = ReferenceEvaluator(graph, opsets={node.proto.domain: node.version})
    except (RuntimeError, ValueError, TypeError, AttributeError, LookupError):
        raise _unknown(node) from None

    def run(arrays: Sequence[Any]) -> list[Any]:
        feed = {name: x for name, x in zip(node.inputs, arrays, strict=True) if name}
        try:
            with np.errstate(all="ignore"):
                results = dict(zip(names, evaluator.run(None, feed), strict=True))
        except Exception as error:  # noqa: BLE001  It raises as NumPy does, and wraps our errors.
            for cause in (error, error.__cause__):
                if isinstance(cause, BadInput | Undecided | MemoryError):
                    raise cause from None
            raise Misfit(f"cannot be evaluated by the onnx package: {error!s:.200}") from None
        if any(np.shape(results[name]) != shape for name, shape in shapes.items()):
            raise BadInput("gets a result of the wrong shape from the onnx package; upgrade that")
        return [results.get(name) for name in node.outputs]

    return run


def _check_trusted(node: GraphNode, inputs: Sequence[Any]) -> None:
    from onnx import __version__

    if tuple(map(int, __version__.split(".")[:2])) < _OLDEST_ONNX:
        raise BadInput(
            f'needs a newer onnx than {__version__}; in your clone, run: pip install ".[onnx]"'
        )
    attribute, trusted = _TRUSTED_ONLY_WITH.get(node.operator, ("", None))
    if node.attributes.get(attribute, trusted) != trusted:
        raise BadInput(f"is read only with {attribute}={trusted}; export it as a linear layer")
    is_old_softmax = node.operator in _SOFTMAXES and node.version < _ONE_AXIS_FROM
    if is_old_softmax and node.attributes.get("axis", 1) not in (-1, inputs[0].ndim - 1):
        raise BadInput(f"is read along this axis only from opset {_ONE_AXIS_FROM} on; use that")


def _unknown(node: GraphNode) -> BadInput:
    return BadInput(
        f"is no operator that the onnx package can run in version {node.version} of its set; "
        "export standard operators with a newer opset, or upgrade onnx"
    )


def _entries(array: Any) -> list[Entry]:
    return list(array.flat) if getattr(array, "dtype", None) == np.object_ else []


def _inferred_shapes(node: GraphNode, inputs: Sequence[Any]) -> dict[str, tuple[int, ...]]:
    """By the name of each result whose shape follows from the inputs."""
    from onnx import checker, defs, helper, numpy_helper, shape_inference

    types, data = {}, {}
    for name, x in zip(node.inputs, inputs, strict=True):
        if isinstance(x, list):
            return {}
        if x is not None:
            # Every operator on floats takes those of 32 bits, whose shapes behave like any other's.
            is_exact = x.dtype == np.object_
            dtype = np.dtype(np.float32) if is_exact or is_float(x.dtype) else x.dtype
            number = helper.np_dtype_to_tensor_dtype(dtype)
            types[name] = helper.make_tensor_type_proto(number, x.shape)
            if x.size <= _SHAPE_ENTRIES and not is_exact:
                with np.errstate(all="ignore"):
                    data[name] = numpy_helper.from_array(x.astype(dtype), name)
    try:
        schema = defs.get_schema(node.proto.op_type, node.version, node.proto.domain)
    except (defs.SchemaError, TypeError, ValueError):
        raise _unknown(node) from None
    versions = [helper.make_opsetid(node.proto.domain, node.version)]
    try:
        inferred = shape_inference.infer_node_outputs(
            schema, node.proto, types, data, None, versions
        )
    except (
        shape_inference.InferenceError,
        checker.ValidationError,
        ValueError,
        RuntimeError,
        LookupError,
    ):
        raise misfit(inputs) from None
    tensors = {name: x.tensor_type for name, x in inferred.items() if name}
    return {
        name: tuple(axis.dim_value for axis in x.shape.dim)
        for name, x in tensors.items()
        if x.HasField("shape") and all(axis.HasField("dim_value") for axis in x.shape.dim)
    }
