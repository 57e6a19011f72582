"""Runs the steps of an ONNX graph exactly, on a symbolic state.

A tensor that depends on the state is a NumPy array of ``Combination`` objects, so NumPy's own rules
for shapes apply. A constant stays an array of numbers until it takes part in arithmetic.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..exact.real import ONE, Scalar
from ..model.representation import Representation
from ..runtime.errors import BadInput
from .assembly import Combination, Unit, assembled, summed
from .disk import check_entries

_FLOAT, _DOUBLE = 1, 11  # ONNX's numbers for these types


@dataclass(frozen=True)
class Step:
    op: str
    name: str
    inputs: tuple[str, ...]
    output: str
    attributes: Mapping[str, Any]


class Misshapen(BadInput):
    """The shapes in the graph do not fit the shape that was taken for the state."""


def field_of(
    steps: Sequence[Step],
    constants: Mapping[str, Any],
    state: str,
    shape: tuple[int, ...],
    output: str,
) -> Representation:
    """The A-NDS whose field is the tensor ``output``, for a ``state`` of this shape."""
    n = math.prod(shape)
    check_entries(n * n)
    run = _Run(n)
    values = {**constants, state: run.state.reshape(shape)}
    for step in steps:
        place = f"the node {step.name!r:.60} ({step.op:.40})"
        try:
            values[step.output] = run.result(step, [values[name] for name in step.inputs])
        except BadInput as error:
            raise BadInput(f"{place} {error}") from None
        except (ValueError, LookupError, TypeError):
            raise Misshapen(f"{place} does not fit its inputs, for {n} states") from None
    sides = list(_terms(values[output]).flat) if output in values else []
    if len(sides) != n:
        raise Misshapen(f"the graph takes {n} inputs to {len(sides)} outputs; a field needs {n}")
    return assembled(sides, run.units)


class _Run:
    def __init__(self, n: int) -> None:
        self.n, self.work = n, 0
        self.state = np.array([{j: ONE} for j in range(1, n + 1)])
        self.units: dict[int, Unit] = {}

    def result(self, step: Step, inputs: list[Any]) -> Any:
        get = step.attributes.get
        match step.op, inputs:
            case "MatMul", [x, y]:
                return self._product(x, y)
            case "Gemm", [x, y, *bias]:
                product = self._product(x.T if get("transA") else x, y.T if get("transB") else y)
                result = self._each(_times, product, get("alpha", np.array(1.0)))
                for c in bias:
                    result = self._each(
                        _plus, result, self._each(_times, c, get("beta", np.array(1.0)))
                    )
                return result
            case "Add", [x, y]:
                return self._each(_plus, x, y)
            case "Sub", [x, y]:
                return self._each(_plus, x, self._each(_times, y, np.array(-1.0)))
            case "Neg", [x]:
                return self._each(_times, x, np.array(-1.0))
            case "Mul", [x, y]:
                return self._each(_times, x, y)
            case "Div", [x, y]:
                return self._each(_times, x, self._each(_inverse, y))
            case "Tanh" | "Sigmoid", [x]:
                return self._each(lambda u: self._unit(step.op.lower(), u), x)
            case "Cast", [x] if get("to") == _DOUBLE or (get("to") == _FLOAT and x.dtype == object):
                return x if x.dtype == object else x.astype(np.float64)
        return _rearranged(step, inputs)

    def _spend(self, work: int) -> None:
        self.work += work
        check_entries(self.work)

    def _each(self, function: Callable[..., Combination], *arrays: Any) -> Any:
        size = math.prod(np.broadcast_shapes(*(x.shape for x in arrays)))
        operands = list(map(_terms, arrays))
        self._spend(sum(size // x.size * sum(map(len, x.flat)) for x in operands if x.size))
        return np.asarray(np.frompyfunc(function, len(arrays), 1)(*operands))

    def _product(self, x: Any, y: Any) -> Any:
        """Constant weights times a row or a column; all other axes have length 1."""
        if x.dtype == object and y.dtype == object:
            raise BadInput("multiplies two computed tensors; one factor must be stored weights")
        if y.dtype != object:
            weights, vector, shape = np.atleast_2d(y.T), x, x.shape[:-1] + y.shape[1:]
            length = x.shape[-1]
        else:
            axis = max(y.ndim - 2, 0)
            weights, vector, length = np.atleast_2d(x), y, y.shape[axis]
            shape = y.shape[:axis] + x.shape[:-1] + y.shape[axis + 1 :]
        if weights.ndim != 2 or not weights.shape[1] == length == vector.size:
            raise ValueError("the shapes do not fit")
        entries = [
            (j, t, c) for j, terms in enumerate(_terms(vector).flat) for t, c in terms.items()
        ]
        self._spend(len(weights) * len(entries))
        sums = [summed((t, row[j] * c) for j, t, c in entries) for row in map(_exact, weights)]
        return np.array(sums).reshape(shape)

    def _unit(self, function: str, argument: Combination) -> Combination:
        if max(argument, default=0) > self.n:
            raise BadInput("is a second nonlinear layer; an A-NDS has one")
        self._spend(self.n + 1)
        # Rearranging keeps the state's own objects, and arithmetic makes new ones.
        visible = len(argument) == 1 and argument is self.state[min(argument) - 1]
        term = self.n + 1 + len(self.units)
        self.units[term] = Unit(function, argument, visible)
        return {term: ONE}


def _rearranged(step: Step, inputs: list[Any]) -> Any:
    get = step.attributes.get
    match step.op, inputs:
        case "Constant", []:
            [value] = step.attributes.values()
            return value
        case "Identity", [x]:
            return x
        case "Transpose", [x]:
            return x.transpose(get("perm"))
        case "Flatten", [x]:
            return x.reshape(math.prod(x.shape[: int(get("axis", 1))]), -1)
        case "Reshape", [x, shape]:
            return x.reshape([length or x.shape[k] for k, length in enumerate(shape.tolist())])
        case "Squeeze" | "Unsqueeze", [x, *given]:
            axes = given[0] if given else get("axes")
            function: Any = np.squeeze if step.op == "Squeeze" else np.expand_dims
            return function(x, None if axes is None else tuple(axes.reshape(-1).tolist()))
    raise BadInput(
        "is outside the family: an A-NDS has linear layers (Gemm, or MatMul and Add) "
        "around one layer of Tanh or Sigmoid"
    )


def _exact(array: Any) -> list[Scalar]:
    if array.dtype.kind != "f":
        raise BadInput("computes with integers, which round and overflow; export real weights")
    if not np.isfinite(array).all():
        raise BadInput("has a weight that is infinite or NaN; the training has diverged")
    return [mpq(*x.as_integer_ratio()) for x in array.reshape(-1).tolist()]


def _terms(array: Any) -> Any:
    if array.dtype == object:
        return array
    return np.array([{0: c} for c in _exact(array)], dtype=object).reshape(array.shape)


def _plus(x: Combination, y: Combination) -> Combination:
    return x | y | {term: x[term] + y[term] for term in x.keys() & y.keys()}


def _times(x: Combination, y: Combination) -> Combination:
    varying, constant = (x, y) if y.keys() == {0} else (y, x)
    if constant.keys() != {0}:
        raise BadInput("multiplies two terms that depend on the state, which no A-NDS does")
    factor = constant[0]
    return dict(varying) if factor == 1 else {term: c * factor for term, c in varying.items()}


def _inverse(x: Combination) -> Combination:
    if x.keys() != {0} or not x[0]:
        raise BadInput("divides by zero, or by a term that depends on the state")
    return {0: ONE / x[0]}
