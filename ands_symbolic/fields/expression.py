"""The field of any smooth equations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx
from numpy.typing import ArrayLike

from ..exact.balls import enclose, precision
from ..exact.functions import require, substitute
from ..exact.points import number
from ..exact.reading import Reader
from ..exact.syntax import FUNCTIONS, checked_name
from ..formats.equations import read_system
from ..model.parameters import parameter_values, refuse_parameters
from ..numerics.arrays import BallArray
from ..numerics.boxes import BallVector, column, finite, identity
from ..numerics.jets import Jet, stacked
from ..numerics.relaxation import Relaxation
from ..numerics.rounding import Floats
from ..runtime.lazy import cached_property
from .field import CellField, Field, FloatField
from .program import Program, SmoothFunction


class ExpressionField(Field):
    """X is built from arithmetic, powers, exp, log, sin, cos and the activations.

    >>> pendulum = ExpressionField.read("x' = y\\ny' = -sin(x) - b*y", {"b": "1/2"})
    >>> pendulum.floats(0, [0.0, 2.0])
    array([ 2., -1.])
    """

    def __init__(self, states: tuple[str, ...], program: Program, equations: str) -> None:
        self.states, self.n, self._program = states, len(states), program
        self.equations = equations
        """As they were read."""

    @classmethod
    def read(cls, text: str, values: Mapping[Any, Any] | None = None) -> ExpressionField:
        """From the text of an equation file, with a value for each of its parameters."""
        valued = [checked_name(str(name)) for name in values or ()]
        system = read_system(text, FUNCTIONS | {"sin", "cos"}, declared=valued)
        given = parameter_values(Reader(), values or {}, system.parameters)
        given = {name: number(x, f"the value of {name}") for name, x in given.items()}
        refuse_parameters([p for p in system.parameters if p not in given], "an approximation")
        for condition in system.assumptions:
            fault = f"these values break the condition {condition}; choose others"
            require(substitute(condition.value, given), condition.relation, fault)
        program = Program.of(system.states, given, system.definitions, system.sides)
        return cls(tuple(system.states), program, str(system))

    @cached_property
    def cells(self) -> _ExpressionCells:
        program = self._program.with_constants(lambda x: BallArray.of_scalars([x]))
        return _ExpressionCells(program)

    @cached_property
    def floats(self) -> _ExpressionFloats:
        return _ExpressionFloats(self.cells.program)

    def values(self, x: BallVector, bits: int) -> BallVector:
        return [y.value for y in self._in_balls(x, bits, directions=0)]

    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        return arb_mat([list(y.gradient) for y in self._in_balls(x, bits, directions=self.n)])

    def _in_balls(self, x: BallVector, bits: int, directions: int) -> list[_Dual]:
        """X, and its derivatives along the first few states."""
        seeds, flat = np.eye(self.n, directions, dtype=object), np.zeros(directions, dtype=object)
        seen = list(x)

        def apply(f: SmoothFunction, u: _Dual) -> _Dual:
            value, slope = f.ball(u.value), f.slope_ball(u.value)
            seen.extend((u.value, value, slope))
            return _Dual(value, u.gradient * slope)

        with precision(self.working(x, bits)):
            found = self._program.run(
                map(_Dual, x, seeds), lambda c: _Dual(enclose(c), flat), apply
            )
        # An undefined part must spoil the whole, though Arb bounds the sine of anything by 1.
        undefined = _Dual(arb.nan(), np.full(directions, arb.nan()))
        return found if finite(seen) else [undefined] * self.n

    def relaxations(self, box: BallVector) -> Iterator[Relaxation]:
        """The range of X, and then its mean value form. Each has an error for each equation."""
        n, bits = self.n, ctx.prec
        zero, unit, every_side = arb_mat(n, 1), identity(n), arb_mat(n, n, [1] * n * n)
        yield Relaxation(arb_mat(n, n), zero, unit, self.values(box, bits), every_side)
        slopes, centre = self.jacobian(box, bits), [x.mid() for x in box]
        linear = slopes.mid() if finite(slopes.entries()) else arb_mat(n, n)
        errors = column(self.values(centre, bits)) - linear * column(centre)
        errors += (slopes - linear) * column([arb(0, x.rad()) for x in box])
        yield Relaxation(linear, zero, unit, errors.entries(), every_side)


@dataclass(frozen=True, eq=False)
class _ExpressionCells(CellField):
    program: Program
    """With its constants as balls."""

    @property
    def n(self) -> int:
        return len(self.program.outputs)

    def series(self, x: list[Jet]) -> BallArray:
        table = stacked(self.program.run(x, x[0].constant, lambda f, u: u.apply(f.coefficients)))
        # log has finite derivatives where it has no value, so the value must spoil them.
        return BallArray(table.mid, table.rad + 0.0 * table.rad[0])


@dataclass(frozen=True, eq=False)
class _ExpressionFloats(FloatField):
    program: Program
    """With its constants as balls."""

    def __call__(self, t: float, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        sides = self.program.run(
            x, lambda c: np.full(x.shape[1:], c.mid[0]), lambda f, u: f.floats(u)
        )
        return np.array(sides)

    def jacobian(self, t: float, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        sides = self.program.run(
            map(_Dual, x, np.multiply.outer(np.eye(len(x)), np.ones(x.shape[1:]))),
            lambda c: _Dual(c.mid[0], np.zeros(x.shape)),
            lambda f, u: _Dual(f.floats(u.value), u.gradient * f.float_slopes(u.value)),
        )
        return np.moveaxis(np.array([y.gradient for y in sides]), (0, 1), (-2, -1))

    def rough_rates(self) -> tuple[Floats, Floats]:
        origin = np.zeros(len(self.program.outputs))
        slopes, speeds = (
            np.nan_to_num(f(0, origin), posinf=0, neginf=0) for f in (self.jacobian, self)
        )
        return np.abs(np.linalg.eigvals(slopes)), abs(speeds)


@dataclass(frozen=True, eq=False)
class _Dual:
    """A number with its derivatives, which arithmetic carries along by the chain rule."""

    value: Any
    gradient: Any
    """An array, of floats or of Arb's balls."""

    def __neg__(self) -> _Dual:
        return _Dual(-self.value, -self.gradient)

    def __add__(self, other: _Dual) -> _Dual:
        return _Dual(self.value + other.value, self.gradient + other.gradient)

    def __mul__(self, other: _Dual) -> _Dual:
        gradient = self.gradient * other.value + other.gradient * self.value
        return _Dual(self.value * other.value, gradient)
