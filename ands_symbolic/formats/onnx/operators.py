"""What each of ONNX's operators does to exact tensors.

The onnx package's evaluator does most of the work: on arrays where nothing can be rounded, and
otherwise on exact entries. The sets below say which operators are known to allow which. Only
arithmetic, which every graph has and must be fast, and a few layers are written out here.
"""

from __future__ import annotations

import functools
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ...runtime.errors import BadInput
from ..torch_layers import LEAST_THRESHOLD
from .entries import Entries, Entry, Exact, NotFollowed, Tensor, each, entries_of, entry
from .evaluator import prepared
from .file import GraphNode, check_size, element_type, is_float
from .linear import by_basis, matmul
from .terms import GraphTerms

Value: TypeAlias = "Tensor | list[Tensor] | None"
"""A tensor, a sequence of them, or an optional input that is left out."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MOVING = _names("""
    CenterCropPad Compress Concat ConcatFromSequence DepthToSpace Expand Flatten Gather
    GatherElements GatherND Identity Pad Reshape ReverseSequence SequenceAt SequenceConstruct
    SequenceErase SequenceInsert Slice SpaceToDepth Split SplitToSequence Squeeze Tile Transpose
    Trilu Unsqueeze Where""")
_CHOOSING = _names("""
    Abs ArgMax ArgMin Clip Equal Greater GreaterOrEqual Less LessOrEqual Max Min Neg ReduceMax
    ReduceMin Relu Sign""")
"""Both round nothing, whatever they run on."""

_WHOLE = _names("Ceil Floor Round IsInf IsNaN NonZero OneHot TopK")
"""These round no stored float either, but cannot run on entries."""

_ARITHMETIC = _names("""
    Conv ConvTranspose CumSum Einsum GlobalAveragePool LeakyRelu PRelu ReduceL1 ReduceL2 ReduceMean
    ReduceProd ReduceSum ReduceSumSquare ScatterElements ScatterND Softmax ai.onnx.ml.Scaler""")
"""The evaluator computes these from what an entry can do."""

_AVERAGING = _names("AveragePool Resize Upsample")
"""Linear in their first input, with simple fractions as coefficients."""

_OF_SHAPES = _names("EyeLike SequenceLength Shape Size")
_RANDOM = _names("""
    Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike""")


class RoundedWeights(UserWarning):
    """A constant in an ONNX graph has no exact form, and was rounded."""


def results(node: GraphNode, inputs: Sequence[Value], terms: GraphTerms) -> list[Value]:
    """The node's outputs. A ``BadInput`` says what the node does, without naming it."""
    operator, tensors = node.operator, _tensors(inputs)
    floats = [x for x in tensors if is_float(x.dtype)]
    is_stored = not any(isinstance(x, Exact) for x in floats)
    if operator in _RANDOM:
        raise BadInput("draws random numbers; export the network without its noise")
    if any(isinstance(x, _PastThreshold) for x in tensors):
        return [_guarded_softplus(node, tensors, terms)]
    if operator == "Greater" and _is_threshold(*tensors):
        return [_PastThreshold(entries_of(tensors[0]), np.dtype(bool))]
    if operator in _SPECIAL:
        return _SPECIAL[operator](node, *inputs)
    if operator in _OF_SHAPES:
        return _evaluated(node, [_mapped(_placeholder, x) for x in inputs])
    if not floats or (is_stored and operator in _MOVING | _CHOOSING | _WHOLE):
        return _evaluated(node, inputs)
    if operator in _OF_STATES and all(x.is_constant for x in floats if isinstance(x, Exact)):
        return _rounded(node, inputs)
    if operator in _ENTRYWISE and is_float(tensors[0].dtype):
        return [Exact(_entrywise(node, tensors, terms), floats[0].dtype)]
    if operator in _LAYERS:
        return [Exact(_LAYERS[operator](node, *tensors), floats[0].dtype)]
    if operator in _MOVING | _CHOOSING | _ARITHMETIC:
        found = _evaluated(node, [_mapped(_as_entries, x) for x in inputs])
        return [_mapped(lambda x: _as_tensor(x, floats[0].dtype), x) for x in found]
    if operator in _AVERAGING:
        x, rest = tensors[0], [_mapped(_as_array, x) for x in inputs[1:]]
        run = prepared(node, [_placeholder(x), *rest])
        return [Exact(by_basis(lambda e: run([e, *rest])[0], entries_of(x)), x.dtype)]
    return _rounded(node, inputs)


class _PastThreshold(Exact):
    """Whether each entry s is large. PyTorch writes softplus(s) as s there, lest exp overflow."""


def _is_threshold(x: Tensor, threshold: Tensor) -> bool:
    if not isinstance(x, Exact) or x.is_constant or isinstance(threshold, Exact):
        return False
    return threshold.shape == () and bool(threshold >= LEAST_THRESHOLD)


def _guarded_softplus(node: GraphNode, tensors: Sequence[Tensor], terms: GraphTerms) -> Tensor:
    """Where(s > threshold, c·s, c·softplus(s)) is read as its last input. Nothing else is."""
    kinds = [isinstance(x, _PastThreshold) for x in tensors]
    is_where = node.operator == "Where" and kinds == [True, False, False]
    if is_where and len({x.shape for x in tensors}) == 1:
        triples = zip(*(entries_of(x).flat for x in tensors), strict=True)
        if all(terms.is_softplus_with_asymptote(*triple) for triple in triples):
            return tensors[2]
    raise NotFollowed("uses a comparison of a value that depends on the state")


def _evaluated(node: GraphNode, arrays: Sequence[Any]) -> list[Any]:
    return prepared(node, arrays)(arrays)


def _rounded(node: GraphNode, inputs: Sequence[Value]) -> list[Value]:
    """Any other function of constants, in the types that the graph gives them."""
    computed = [x for x in _tensors(inputs) if isinstance(x, Exact)]
    if not all(x.is_constant for x in computed):
        raise NotFollowed
    arrays = [_mapped(_as_array, x) for x in inputs]
    found = _evaluated(node, arrays)
    counts = node.operator == "Range" and all(x == round(x.item()) for x in arrays)
    rounds_nothing = counts or node.operator in _WHOLE | {"Cast", "CastLike"}
    if not (rounds_nothing and all((x.entries == entries_of(x.rounded())).all() for x in computed)):
        message = f"{node} is not evaluated exactly; its rounded values are taken as the weights"
        warnings.warn(message, RoundedWeights, stacklevel=1)
    return found


def _tensors(values: Sequence[Value]) -> list[Tensor]:
    groups = (x if isinstance(x, list) else [x] for x in values if x is not None)
    return [tensor for group in groups for tensor in group]


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list):
        return list(map(function, value))
    return None if value is None else function(value)


def _placeholder(x: Tensor) -> Any:
    return np.broadcast_to(np.zeros((), x.dtype), x.shape)


def _as_array(x: Tensor) -> Any:
    return x.rounded() if isinstance(x, Exact) else x


def _as_entries(x: Tensor) -> Any:
    return entries_of(x) if is_float(x.dtype) else x


def _as_tensor(array: Any, dtype: np.dtype[Any]) -> Tensor:
    array = np.asarray(array)
    return array if array.dtype.kind in "biu" else Exact(each(entry, array), dtype)


def _entrywise(node: GraphNode, tensors: Sequence[Tensor], terms: GraphTerms) -> Entries:
    if "axis" in node.attributes:
        raise BadInput("broadcasts as before opset 7; export the network with a newer one")
    size = math.prod(np.broadcast_shapes(*(x.shape for x in tensors)))
    check_size(size)
    arrays = list(map(entries_of, tensors))
    check_size(sum(size // x.size * sum(len(e.terms) for e in x.flat) for x in arrays if x.size))
    return each(functools.partial(_ENTRYWISE[node.operator], terms, node), *arrays)


def _function(name: str) -> Callable[..., Entry]:
    return lambda terms, node, x: terms.applied(name, x, node)


def _gelu(terms: GraphTerms, node: GraphNode, x: Entry) -> Entry:
    kind = node.attributes.get("approximate", "none")
    kind = kind.decode() if isinstance(kind, bytes) else kind
    if kind not in ("none", "tanh"):
        raise BadInput('has an approximate that is neither "none" nor "tanh"')
    return terms.applied("gelu" if kind == "none" else "gelu_tanh", x, node)


def _swish(terms: GraphTerms, node: GraphNode, x: Entry) -> Entry:
    gate = terms.applied("sigmoid", x * entry(node.attributes.get("alpha", 1)), node)
    return terms.product(x, gate, node)


def _mish(terms: GraphTerms, node: GraphNode, x: Entry) -> Entry:
    return terms.product(x, terms.applied("tanh", terms.applied("softplus", x, node), node), node)


_OF_STATES: dict[str, Callable[..., Entry]] = {
    **{name: _function(name.lower()) for name in _names("Sin Cos Tan Atan Atanh Erf")},
    "Gelu": _gelu,
    "Swish": _swish,
    "Mish": _mish,
}
"""Entrywise too. A whole tensor of constants is rounded instead, so that weights stay numbers."""

_ENTRYWISE: dict[str, Callable[..., Entry]] = {
    "Add": lambda terms, node, x, y: x + y,
    "Sub": lambda terms, node, x, y: x - y,
    "Mul": lambda terms, node, x, y: terms.product(x, y, node),
    "Neg": lambda terms, node, x: -x,
    "Sum": lambda terms, node, x, *more: sum(more, x),
    "Mean": lambda terms, node, x, *more: sum(more, x) / (1 + len(more)),
    "Div": lambda terms, node, x, y: terms.quotient(x, y, node),
    "Reciprocal": lambda terms, node, x: terms.quotient(entry(1), x, node),
    "Pow": lambda terms, node, x, y: terms.power(x, y, node),
    **{name: _function(name.lower()) for name in _names("Sqrt Log Softplus Exp Tanh Sigmoid")},
    **_OF_STATES,
}


def _gemm(node: GraphNode, x: Tensor, y: Tensor, *bias: Tensor) -> Entries:
    get = node.attributes.get
    result = matmul(_transposed(x) if get("transA") else x, _transposed(y) if get("transB") else y)
    if get("alpha", 1) != 1:
        result = result * entry(get("alpha"))
    for c in bias:
        result = result + np.broadcast_to(entries_of(c) * entry(get("beta", 1)), result.shape)
    return np.asarray(result, dtype=object)


def _transposed(x: Tensor) -> Tensor:
    return Exact(x.entries.T, x.dtype) if isinstance(x, Exact) else x.T


def _batch_normalization(node: GraphNode, x: Tensor, *statistics: Tensor) -> Entries:
    """The evaluator would use the batch's own statistics in some older opsets."""
    if node.attributes.get("training_mode") or any(node.outputs[1:]):
        raise _in_training()
    along_channels = (-1, *[1] * (len(x.shape) - 2))
    scale, bias, mean, variance = (entries_of(s).reshape(along_channels) for s in statistics)
    epsilon = entry(node.attributes.get("epsilon", np.float32(1e-5)))
    return np.asarray((entries_of(x) - mean) * (scale / np.sqrt(variance + epsilon)) + bias)


_LAYERS: dict[str, Callable[..., Entries]] = {
    "MatMul": lambda node, x, y: matmul(x, y),
    "Gemm": _gemm,
    "BatchNormalization": _batch_normalization,
}


def _constant(node: GraphNode) -> list[Value]:
    [(kind, value)] = node.attributes.items()
    return [np.asarray(value, np.float32 if "float" in kind else None)]


def _cast(node: GraphNode, x: Tensor, like: Tensor | None = None) -> list[Value]:
    """A stored number is rounded as the graph asks. Arithmetic on floats is real in any type."""
    dtype = element_type(node.attributes["to"]) if like is None else like.dtype
    if dtype is None or dtype.kind in "cOSU":
        raise BadInput("casts to a type that holds no real numbers")
    inputs = [x, *([] if like is None else [_placeholder(like)])]
    if not isinstance(x, Exact):
        return _evaluated(node, inputs)
    if is_float(dtype) and dtype.itemsize > 1:  # a float of 8 bits is meant to quantise
        return [Exact(x.entries, dtype)]
    return _rounded(node, inputs)


def _dropout(
    node: GraphNode, x: Tensor, ratio: Value = None, training: Value = None
) -> list[Value]:
    if training is not None and np.any(_mapped(_as_array, training)):
        raise _in_training()
    return [x, np.ones(x.shape, dtype=bool)]


def _in_training() -> BadInput:
    return BadInput("is in training mode; call network.eval() before you export it")


_SPECIAL: dict[str, Callable[..., list[Value]]] = {
    "Constant": _constant,
    "Cast": _cast,
    "CastLike": _cast,
    "Dropout": _dropout,
}
"""These apply to tensors of every type."""
