"""A layered program at an exact point, as far as its values stay simple.

A value that does not is replaced by a fresh parameter. So an output that vanishes for all values of
the parameters is 0, and a rational one is right. The program must be defined at the point.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ..exact.functions import derivative, exp, inverse, log, substitute
from ..exact.pacing import paced
from ..exact.real import ONE, ZERO, Real, Scalar, parameter
from ..model.activations import BY_FUNCTION
from ..runtime.errors import Undecided
from .program import PRODUCT, Program

_AT_ZERO = {"sin": (ZERO, ONE), "cos": (ONE, ZERO)}
"""The value and the slope."""
_FORMULAS = {"exp": exp, "log": log, "inv": inverse}


def exact_outputs(program: Program, x: Sequence[Scalar]) -> list[Scalar]:
    """x may hold parameters."""
    return _Evaluation(program, x).outputs


def exact_jacobian(program: Program, x: Sequence[Scalar]) -> list[list[Scalar]]:
    """The derivative of output i by variable j."""
    at = _Evaluation(program, x)
    return list(map(list, zip(*map(at.derivatives, range(program.n)), strict=True)))


def formulas_along(program: Program, x: Sequence[Scalar], order: int) -> list[Scalar]:
    """On a curve in the parameter t: formulas with the outputs' derivatives at t = 0, up to this
    order. Nothing is replaced by a parameter, however long they get; or else ``Undecided``."""
    values = list(x)
    for function, maps in program.layers:
        u = [m.at(values) for m in maps]
        if function == PRODUCT:
            values += (a * b for a, b in zip(*u, strict=True))
        elif function in BY_FUNCTION:
            values += map(BY_FUNCTION[function].exact, u[0])
        elif function in _FORMULAS:
            values += map(_FORMULAS[function], u[0])
        elif function in _AT_ZERO and not any(substitute(z, {"t": ZERO}) for z in u[0]):
            values += (_taylor_polynomial(function, z, order) for z in u[0])
        else:
            raise Undecided(f"{function} has no exact formula")
    return program.outputs.at(values)


def _taylor_polynomial(function: str, u: Scalar, order: int) -> Scalar:
    """Of sin or cos, about 0."""
    value, slope = _AT_ZERO[function]
    result, term = value, ONE
    for k in range(1, order + 1):
        value, slope, term = slope, -value, term * u / k
        result += value * term
    return result


class _Evaluation:
    def __init__(self, program: Program, x: Sequence[Scalar]) -> None:
        self.program = program
        self._fresh: Iterator[Scalar] = (parameter(f"#{k}") for k in itertools.count())
        self._slopes: list[Sequence[Sequence[Scalar]]] = []
        """For each layer and each of its arguments, the derivative of each unit by it."""
        values = list(x)
        for function, maps in program.layers:
            u = [m.at(values) for m in maps]
            if function == PRODUCT:
                values += map(self._product, *u)
                self._slopes.append(u[::-1])
            else:
                units, slopes = zip(*(self._unit(function, z) for z in paced(u[0])), strict=True)
                values += units
                self._slopes.append([slopes])
        self.outputs = program.outputs.at(values)

    def derivatives(self, j: int) -> list[Scalar]:
        """Of the outputs by variable j."""
        rates: list[Scalar] = [ONE if k == j else ZERO for k in range(self.program.n)]
        for (_, maps), slopes in zip(self.program.layers, self._slopes, strict=True):
            terms = [
                list(map(self._product, by, m.times(rates)))
                for m, by in zip(maps, slopes, strict=True)
            ]
            rates += [sum(parts, ZERO) for parts in zip(*terms, strict=True)]
        return self.program.outputs.times(rates)

    def _product(self, a: Scalar, b: Scalar) -> Scalar:
        return next(self._fresh) if isinstance(a, Real) and isinstance(b, Real) else a * b

    def _unit(self, function: str, u: Scalar) -> tuple[Scalar, Scalar]:
        """The function's value and slope."""
        if not isinstance(u, Real):
            if function in BY_FUNCTION:
                return BY_FUNCTION[function].exact(u), self._slope(function, u)
            if function == "exp":
                return exp(u), exp(u)
            if function == "inv" and u:
                return 1 / u, -1 / (u * u)
            if function == "log" and u > 0:
                return log(u), 1 / u
            if function in _AT_ZERO and not u:
                return _AT_ZERO[function]
        return next(self._fresh), next(self._fresh)

    def _slope(self, function: str, u: Scalar) -> Scalar:
        try:
            formula = derivative(BY_FUNCTION[function].exact(parameter("u")), "u")
        except Undecided:  # the activation has no exact slope
            return next(self._fresh)
        return substitute(formula, {"u": u})
