"""Equations as a straight-line program, which runs in any arithmetic."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from flint import arb
from gmpy2 import mpq

from ..exact.limits import MAX_DEGREE
from ..exact.reading import Reader
from ..exact.real import HALF, ONE, Scalar
from ..exact.syntax import Node
from ..model.activations import BY_FUNCTION, TANH, Activation
from ..numerics import elementary
from ..runtime.errors import BadInput
from .field import taylor_coefficients


class SmoothFunction(NamedTuple):
    """A function of one variable and its slope, in each arithmetic."""

    floats: Callable[[Any], Any]
    float_slopes: Callable[[Any], Any]
    ball: Callable[[arb], arb]
    slope_ball: Callable[[arb], arb]
    coefficients: elementary.Coefficients


_ELEMENTARY = {
    "inv": SmoothFunction(
        np.reciprocal,
        lambda u: -1 / u**2,
        lambda u: 1 / u,
        lambda u: -1 / u / u,
        elementary.inverse_coefficients,
    ),
    "exp": SmoothFunction(np.exp, np.exp, arb.exp, arb.exp, elementary.exp_coefficients),
    "log": SmoothFunction(
        np.log, np.reciprocal, arb.log, lambda u: 1 / u, elementary.log_coefficients
    ),
    "sin": SmoothFunction(np.sin, np.cos, arb.sin, arb.cos, elementary.sin_coefficients),
    "cos": SmoothFunction(
        np.cos, lambda u: -np.sin(u), arb.cos, lambda u: -u.sin(), elementary.cos_coefficients
    ),
}
_FOLDS = {"add": operator.add, "mul": operator.mul}


class Instruction(NamedTuple):
    """On the values in earlier slots. The states fill the first slots, and each result the next."""

    op: str
    args: tuple[int, ...]
    value: Any = None
    """A constant's value, or a power's whole exponent."""


@dataclass(frozen=True)
class Program:
    operations: tuple[Instruction, ...]
    outputs: tuple[int, ...]
    """The slots of the right-hand sides."""

    @classmethod
    def of(
        cls,
        states: Iterable[str],
        values: dict[str, Scalar],
        definitions: Mapping[str, Node],
        sides: Iterable[Node],
    ) -> Program:
        slots = {name: k for k, name in enumerate(states)}
        compiler = _Compiler(len(slots), {**values, **slots})
        for name, node in definitions.items():
            compiler.names[name] = compiler.compile(node)
        outputs = tuple(compiler.slot(compiler.compile(side)) for side in sides)
        return cls(tuple(compiler.slots), outputs)

    def with_constants(self, convert: Callable[[Scalar], Any]) -> Program:
        operations = tuple(
            o._replace(value=convert(o.value)) if o.op == "constant" else o for o in self.operations
        )
        return replace(self, operations=operations)

    def run(
        self,
        states: Iterable[Any],
        constant: Callable[[Any], Any],
        apply: Callable[[SmoothFunction, Any], Any],
    ) -> list[Any]:
        """The right-hand sides, in any numbers that have +, * and negation."""
        slots = list(states)
        for op, args, value in self.operations:
            if op == "constant":
                slots.append(constant(value))
            elif op in _FOLDS:
                slots.append(functools.reduce(_FOLDS[op], (slots[k] for k in args)))
            elif op == "neg":
                slots.append(-slots[args[0]])
            elif op == "pow":
                slots.append(_power(slots[args[0]], value))
            else:
                slots.append(apply(_function(op), slots[args[0]]))
        return [slots[k] for k in self.outputs]


def _power(x: Any, exponent: int) -> Any:
    """By products, for an exponent of at least 1."""
    if exponent == 1:
        return x
    half = _power(x, exponent // 2)
    return half * half * x if exponent % 2 else half * half


def _function(op: str) -> SmoothFunction:
    if op in _ELEMENTARY:
        return _ELEMENTARY[op]
    g = BY_FUNCTION[op]
    return SmoothFunction(g.floats, g.float_slopes, g.ball, g.slope_ball, taylor_coefficients(g))


@dataclass
class _Compiler:
    """Turns trees into operations. A value is an exact constant, or the number of a slot."""

    n: int
    names: dict[str, Scalar | int]
    slots: dict[Instruction, int] = field(default_factory=dict)

    def emit(self, op: str, *args: Scalar | int, value: Any = None) -> int:
        operation = Instruction(op, tuple(map(self.slot, args)), value)
        return self.slots.setdefault(operation, self.n + len(self.slots))

    def slot(self, x: Scalar | int) -> int:
        return x if isinstance(x, int) else self.emit("constant", value=x)

    def compile(self, node: Node) -> Scalar | int:
        if node.op in ("number", "name"):
            found: Scalar | int = node.value if node.op == "number" else self.names[node.value]
            return found
        args = [self.compile(arg) for arg in node.args]
        if node.op not in ("sin", "cos") and not any(isinstance(x, int) for x in args):
            leaves = tuple(node._replace(op="number", args=(), value=x) for x in args)
            return Reader().evaluate(node._replace(args=leaves))
        match node.op:
            case "sqrt":
                return self.power(args[0], HALF)
            case "pow":
                return self.power(*args)
            case "atanh":
                up, down = (self.emit("add", ONE, x) for x in (args[0], self.emit("neg", args[0])))
                logs = self.emit("log", up), self.emit("neg", self.emit("log", down))
                return self.emit("mul", HALF, self.emit("add", *logs))
            case "root" | "det":
                raise node.error(f"{node.op} takes numbers only; write the field another way")
        if node.op in (*_FOLDS, "neg", *_ELEMENTARY):
            return self.emit(node.op, *args)
        return self.unit(BY_FUNCTION[node.op], args[0])

    def unit(self, g: Activation, u: Scalar | int) -> int:
        if g == TANH or g.in_tanh is None:
            return self.emit(g.function, u)
        offset, height, steepness = g.in_tanh
        tanh = self.unit(TANH, self.emit("mul", steepness, u))
        return self.emit("add", offset, self.emit("mul", height, tanh))

    def power(self, base: Scalar | int, exponent: Scalar | int) -> int:
        if not isinstance(exponent, mpq) or exponent.denominator != 1:
            return self.emit("exp", self.emit("mul", exponent, self.emit("log", base)))
        if abs(exponent) > MAX_DEGREE:
            raise BadInput(f"a power of a state is past the limit of {MAX_DEGREE:,}")
        if not exponent:  # still undefined where its base is
            return self.emit("add", ONE, self.emit("mul", 0 * ONE, base))
        power = self.emit("pow", base, value=int(abs(exponent)))
        return power if exponent > 0 else self.emit("inv", power)
