"""A smooth field given by equations, as a straight-line program on floats or on jets."""

from __future__ import annotations

import functools
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from ..exact.functions import require, substitute
from ..exact.limits import MAX_DEGREE
from ..exact.points import number
from ..exact.reading import Reader
from ..exact.real import HALF, ONE, Scalar
from ..exact.syntax import FUNCTIONS, Node, checked_name
from ..formats.equations import read_system
from ..model.parameters import parameter_values, refuse_parameters
from ..numerics.arrays import BallArray
from ..numerics.jets import Jet, TaylorModels, coordinates, count, exponents, monomials
from ..numerics.rounding import Floats
from ..runtime.errors import BadInput

_ON_FLOATS: dict[str, Any] = {
    "neg": np.negative,
    "inv": np.reciprocal,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
}
_FOLDS = {"add": operator.add, "mul": operator.mul}


class Step(NamedTuple):
    """One operation on the results of earlier steps, which follow the states."""

    op: str
    args: tuple[int, ...]
    value: Any = None
    """A constant's value, or a power's whole exponent."""


@dataclass(frozen=True, eq=False)
class SmoothField:
    """x' = Y(x), where Y is built from arithmetic, powers, exp, log, sin, cos and tanh.

    >>> pendulum = SmoothField.read("x' = y\\ny' = -sin(x) - b*y", {"b": "1/2"})
    >>> pendulum(np.array([[0.0, 2.0]]))
    array([[ 2., -1.]])
    """

    states: tuple[str, ...]
    steps: tuple[Step, ...]
    outputs: tuple[int, ...]
    equations: str
    """As they were read."""

    @classmethod
    def read(cls, text: str, values: Mapping[Any, Any] | None = None) -> SmoothField:
        """From the text of an equation file, with a value for each of its parameters."""
        valued = [checked_name(str(name)) for name in values or ()]
        system = read_system(text, FUNCTIONS | {"sin", "cos"}, declared=valued)
        given = parameter_values(Reader(), values or {}, system.parameters)
        given = {name: number(x, f"the value of {name}") for name, x in given.items()}
        refuse_parameters([p for p in system.parameters if p not in given], "an approximation")
        for condition in system.assumptions:
            fault = f"these values break the condition {condition}; choose others"
            require(substitute(condition.value, given), condition.relation, fault)
        n = len(system.states)
        program = _Program(n, {**given, **dict(zip(system.states, range(n), strict=True))})
        for name, node in system.definitions.items():
            program.names[name] = program.compile(node)
        outputs = tuple(program.slot(program.compile(side)) for side in system.sides)
        steps = [
            step._replace(value=BallArray.of_scalars([step.value]))
            if step.op == "constant"
            else step
            for step in program.slots
        ]
        return cls(tuple(system.states), tuple(steps), outputs, str(system))

    @property
    def n(self) -> int:
        return len(self.states)

    def __call__(self, x: Floats) -> Floats:
        """Floating-point values, a row a point. For searches only."""
        slots = list(x.T)
        for op, args, value in self.steps:
            if op == "constant":
                slots.append(np.full(len(x), value.mid[0]))
            elif op in _FOLDS:
                slots.append(functools.reduce(_FOLDS[op], (slots[k] for k in args)))
            else:
                slots.append(
                    _ON_FLOATS[op](slots[args[0]]) if value is None else slots[args[0]] ** value
                )
        return np.stack([slots[k] for k in self.outputs], axis=1)

    def jets(self, x: list[Jet]) -> list[Jet]:
        """The jets of Y∘x. They are finite only if Y is smooth on all of x's constant terms."""
        slots = list(x)
        for op, args, value in self.steps:
            if op == "constant":
                slots.append(x[0].constant(value))
            elif op in _FOLDS:
                slots.append(functools.reduce(_FOLDS[op], (slots[k] for k in args)))
            elif op == "neg":
                slots.append(-slots[args[0]])
            else:
                slots.append(slots[args[0]].apply(op) if value is None else slots[args[0]] ** value)
        return [slots[k] for k in self.outputs]

    def coefficients(self, x: list[Jet]) -> BallArray:
        """``jets`` in one array: (monomial, cell, component)."""
        size = count(x[0].variables, x[0].order)
        table = BallArray.joined([jet.rows(size)[:, :, None] for jet in self.jets(x)], axis=2)
        # log has finite derivatives where it has no value, so the value must spoil them.
        return BallArray(table.mid, table.rad + 0.0 * table.rad[0])

    def jacobian(self, boxes: BallArray) -> BallArray:
        """∂Y_i/∂x_j at all points of each box: (box, i, j).

        Each entry is the narrower of its direct enclosure and its mean value form.
        """
        n, cells = self.n, len(boxes)
        both = BallArray.joined([BallArray.exact(boxes.mid), boxes])
        table = self.coefficients(coordinates(both, np.ones(n), 2))
        row = {m: k for k, m in enumerate(monomials(n, 2))}
        pairs = [[row[min(j, k), max(j, k)] for k in range(n)] for j in range(n)]
        second = table[np.array(pairs), cells:] * (1 + np.eye(n))[:, :, None, None]
        centred = table[1 : n + 1, :cells].widened((second * boxes.rad.T[:, :, None]).total(1))
        direct = table[1 : n + 1, cells:]
        better = centred.rad < direct.rad
        mid, rad = (
            np.where(better, centred.mid, direct.mid),
            np.where(better, centred.rad, direct.rad),
        )
        return BallArray(mid.transpose(1, 2, 0), rad.transpose(1, 2, 0))

    def taylor(self, centres: BallArray, radii: Floats, order: int) -> TaylorModels:
        """As ``Network.taylor``. Lagrange's remainder is the next degree, over the whole cell."""
        cells, size = len(centres), count(self.n, order)
        both = BallArray.joined([centres, centres.widened(radii)])
        table = self.coefficients(coordinates(both, radii, order + 1))
        beyond = table[size:, cells:]
        side_shares = beyond.magnitude().sum(2).T @ exponents(self.n, order + 1)[size:]
        return TaylorModels(table[:size, :cells], beyond.total(0), side_shares)


@dataclass
class _Program:
    """Turns trees into steps. A value is an exact constant, or the number of a slot."""

    n: int
    names: dict[str, Scalar | int]
    slots: dict[Step, int] = field(default_factory=dict)

    def emit(self, op: str, *args: Scalar | int, value: Any = None) -> int:
        step = Step(op, tuple(map(self.slot, args)), value)
        return self.slots.setdefault(step, self.n + len(self.slots))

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
            case "sigmoid":
                tanh = self.emit("tanh", self.emit("mul", HALF, args[0]))
                return self.emit("mul", HALF, self.emit("add", ONE, tanh))
            case "atanh":
                up, down = (self.emit("add", ONE, x) for x in (args[0], self.emit("neg", args[0])))
                logs = self.emit("log", up), self.emit("neg", self.emit("log", down))
                return self.emit("mul", HALF, self.emit("add", *logs))
            case "root" | "det":
                raise node.error(f"{node.op} takes numbers only; write the field another way")
        return self.emit(node.op, *args)

    def power(self, base: Scalar | int, exponent: Scalar | int) -> int:
        if not isinstance(exponent, mpq) or exponent.denominator != 1:
            return self.emit("exp", self.emit("mul", exponent, self.emit("log", base)))
        if abs(exponent) > MAX_DEGREE:
            raise BadInput(f"a power of a state is past the limit of {MAX_DEGREE:,}")
        if not exponent:  # still undefined where its base is
            return self.emit("add", ONE, self.emit("mul", 0 * ONE, base))
        power = self.emit("pow", base, value=int(abs(exponent)))
        return power if exponent > 0 else self.emit("inv", power)
