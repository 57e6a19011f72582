"""The time scale s: from a total that is not 0, or else from the equations of a matching."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from gmpy2 import mpq

from ...exact.decide import sign
from ...exact.functions import derivative, power, substitute
from ...exact.linear import is_rational
from ...exact.pacing import paced
from ...exact.real import (
    MOST_FACTORED_DEGREE,
    ONE,
    ZERO,
    Real,
    Scalar,
    factors,
    parameter,
    parameters,
)
from ...exact.writing import text
from ...model.change import Change
from ...model.result import Json
from ...runtime.errors import TooLarge, Undecided
from .form import FieldNormalForm, Pairs
from .invariants import Total, other_totals, traces
from .linear import Failure, changes, fitting, inverted
from .rows import is_generically_zero

_S = "time scale"
"""The name of s as an unknown. With its blank, it is no parameter's."""


class Scale(NamedTuple):
    """The only s that a change can have, and the total that shows it; None where s must be 1."""

    s: Scalar
    total: Total | None = None

    def to_json(self) -> Json:
        return {"s": text(self.s), "total": self.total and self.total.to_json()}


class Disagreement(NamedTuple):
    """A total whose values in the two forms no change allows."""

    total: Total
    first: Scalar
    second: Scalar


def time_scale(
    first: FieldNormalForm, second: FieldNormalForm, near: Mapping[str, Scalar] | None = None
) -> Scale | Disagreement | None:
    """From the first total that is not 0. None if all are.

    With values ``near`` of the parameters, the formula for s need only hold around them.
    """
    ours, theirs = (chain(traces(form), other_totals(form)) for form in (first, second))
    for (total, x), (_, y) in zip(ours, theirs, strict=True):
        zeros = is_generically_zero(x) + is_generically_zero(y)
        if zeros == 2:
            continue
        if zeros or not may_be_positive(ratio := y / x):
            return Disagreement(total, x, y)
        if near and isinstance(ratio, Real):
            return Scale(_root_near(ratio, total.degree, near), total)
        return Scale(power(ratio, mpq(1, total.degree), []), total)
    return None


def _root_near(ratio: Real, degree: int, near: Mapping[str, Scalar]) -> Scalar:
    """A root taken factor by factor, each with its sign at these values.

    The fourth root of 1/k² becomes 1/sqrt(k) around k = 1, whose square is seen to be 1/k.
    """
    rest: Scalar = ratio
    exponents: Counter[Scalar] = Counter()
    for side in (1, -1):
        while isinstance(x := rest**side, Real) and (found := list(filter(parameters, factors(x)))):
            for factor in paced(found):
                positive = factor * (sign(substitute(factor, near)) or 1)
                exponents[positive] += side
                rest /= positive**side
    roots = (
        power(x, mpq(abs(e), degree), []) ** (1 if e > 0 else -1) for x, e in exponents.items()
    )
    return math.prod(roots, start=power(rest * sign(rest), mpq(1, degree), []))


def may_be_positive(x: Scalar) -> bool:
    """Exact for a number. With parameters, the caller must test what it finds."""
    return bool(parameters(x)) or sign(x) > 0


def fitting_some_scale(
    first: FieldNormalForm, second: FieldNormalForm, pairs: Pairs
) -> Change | Failure:
    """As ``fitting``, for any s > 0, where both L are nilpotent.

    Either every s fits or at most one. If 1 does not, the equations fail with s as an unknown, and
    so they do for each number at which none of the pivots on the way is 0.
    """
    found = fitting(first, second, pairs, ONE)
    if isinstance(found, Change) or found == "similarity":
        return found
    pivots: dict[Real, None] = {}

    def is_zero(x: Scalar) -> bool:
        if not (answer := is_generically_zero(x)) and isinstance(x, Real) and _S in parameters(x):
            pivots.update(dict.fromkeys(factors(x)))
        return answer

    s = parameter(_S)
    if changes(first, second, pairs, s, is_zero) and changes(
        second, first, inverted(pairs), ONE / s, is_zero
    ):
        if isinstance(found := fitting(first, second, pairs, s), Change):
            raise Undecided("the time scale could not be fixed")
        return found
    roots = [_positive_roots(pivot) for pivot in pivots]
    for root in chain.from_iterable(filter(None, roots)):
        if isinstance(found := fitting(first, second, pairs, root), Change):
            return found
    # With rational weights, the minimal polynomial of an s that fits has two terms.
    tables = (rows for form in (first, second) for rows in (form.affine_part, form.a, form.w))
    if None in roots and not all(map(is_rational, tables)):
        raise Undecided("the time scale is a root of a polynomial with irrational coefficients")
    return "every scale"


def _positive_roots(polynomial: Scalar) -> list[Scalar] | None:
    """Of a polynomial in s with at most two terms; None if it has more."""
    terms, degree, factorial = [], 0, 1
    while polynomial:
        if degree > MOST_FACTORED_DEGREE:
            raise TooLarge("the time scale is a root of a polynomial of too high a degree")
        if not is_generically_zero(c := substitute(polynomial, {_S: ZERO})):
            terms.append((degree, c / factorial))
        polynomial, degree = derivative(polynomial, _S), degree + 1
        factorial *= degree
    if len(terms) != 2:
        return None if terms[2:] else []
    (low, c), (high, d) = terms
    return [power(-c / d, mpq(1, high - low), [])] if may_be_positive(-c / d) else []
