"""The period of a field in the time, proved from its program.

Suppose that the time moves by P. If each value of the program then moves by rate·P, and so does
each row of an affine map, the rates are found exactly, layer by layer. A sine or cosine whose
argument has the rate ω does not move if ωP is a multiple of 2π. No other function, no product and
no velocity may read a value that moves.
"""

from __future__ import annotations

from functools import reduce

from gmpy2 import gcd, lcm, mpq

from ...exact.decide import sign
from ...exact.functions import PI, inverse
from ...exact.real import ZERO, Scalar
from ...exact.writing import brief
from ...fields.program import Affine, Program
from ...runtime.errors import Undecided


def forcing_period(program: Program, clock: int) -> Scalar:
    """A number P > 0 with X(x, t + P) = X(x, t), where t is the variable ``clock``.

    >>> from ands_symbolic.fields.expression import ExpressionField
    >>> forced = ExpressionField.read("x' = sin(2*pi*s/5) + cos(pi*s - x); s' = 1")
    >>> forcing_period(forced.program, 1)
    mpq(10,1)
    """

    def rates(affine: Affine) -> list[Scalar]:
        if clock not in affine.columns:
            return []
        place = affine.columns.index(clock)
        return [row[place] for row in affine.weights if row[place] != ZERO]

    frequencies: list[Scalar] = []
    for function, arguments in (*program.layers, ("", (program.outputs,))):
        found = [rate for affine in arguments for rate in rates(affine)]
        if found and function not in ("sin", "cos"):
            raise Undecided(
                "the field is not shown to be periodic in t; t may enter only through sin and "
                "cos, as in sin(2*t + 1)"
            )
        frequencies += found
    if not frequencies:
        raise Undecided("t cancels out of the equations; remove it")
    first, ratios = frequencies[0], []
    for other in frequencies:
        if not isinstance(ratio := other * inverse(first), mpq):
            raise Undecided(
                f"the forcing has the frequencies {brief(first)} and {brief(other)}, whose ratio "
                "is not shown to be rational, so it may have no period"
            )
        ratios.append(ratio)
    common = mpq(
        reduce(gcd, (r.numerator for r in ratios)), reduce(lcm, (r.denominator for r in ratios))
    )
    period = 2 * PI * inverse(first * common)
    return -period if sign(period) < 0 else period
