"""Quotients of sums of exponentials, and which of them are one logistic unit in disguise."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ...exact import functions
from ...exact.balls import enclose, precision
from ...exact.conditions import Condition
from ...exact.decide import sample, sign, vanishes
from ...exact.limits import QUICK_BITS
from ...exact.real import ONE, ZERO, Real, Scalar, parameters, parts
from ...runtime.errors import BadInput
from ..assembly import Combination, summed

Slopes: TypeAlias = "frozenset[tuple[int, Scalar]]"
"""A linear function of the states: each state's number, from 1, with its slope, which is not 0."""
Sum: TypeAlias = "dict[Slopes, Scalar]"
"""Σ c·exp(u), as the coefficient c of each linear function u."""

_FLAT: Slopes = frozenset()
_MOST_TERMS = 64
"""A spelling of one unit needs a few terms. Without a limit, each product could double them."""


class LogisticUnit(NamedTuple):
    """low + (high - low)·σ(u + log(ratio)), provided that the ratio is positive."""

    low: Scalar
    high: Scalar
    u: Slopes
    ratio: Scalar


@dataclass(frozen=True)
class Quotient:
    """top/bottom, where every coefficient of the bottom is positive, so that it is never 0."""

    top: Sum
    bottom: Sum

    @classmethod
    def constant(cls, c: Scalar) -> Quotient:
        return cls(_collected([(_FLAT, c)]), {_FLAT: ONE})

    @classmethod
    def exponential(cls, argument: Combination) -> Quotient:
        """exp of a combination of 1 and the states."""
        slopes = frozenset((j, slope) for j, slope in argument.items() if j and slope)
        return cls({slopes: functions.exp(argument.get(0, ZERO))}, {_FLAT: ONE})

    def __add__(self, other: Quotient) -> Quotient:
        if self.bottom == other.bottom:
            return Quotient(_collected([*self.top.items(), *other.top.items()]), self.bottom)
        crossed = [
            *_product(self.top, other.bottom).items(),
            *_product(other.top, self.bottom).items(),
        ]
        return Quotient(_collected(crossed), _product(self.bottom, other.bottom))

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def inverse(
        self, invert: Callable[[Scalar], Scalar], need_positive: Callable[[Scalar], None]
    ) -> Quotient:
        """1/self. Its top must be one nonzero factor times a sum with positive coefficients."""
        lead = min(self.top.values(), key=lambda c: len(parameters(c)), default=ZERO)
        scale = ONE / lead if is_positive(lead) or is_positive(-lead) else invert(lead)
        bottom = {u: c * scale for u, c in self.top.items()}
        for c in bottom.values():
            need_positive(c)
        return Quotient({u: c * scale for u, c in self.bottom.items()}, bottom)

    def logistic(self) -> LogisticUnit | None:
        """This function as one logistic unit, or as a constant with low = high; else None.

        Its limits low and high are guessed from the outer terms. The identity
        top - low·bottom = ratio·exp(u)·(high·bottom - top) then proves the answer.
        """
        order = sorted(self.bottom, key=_height)
        low, high = (self.top.get(u, ZERO) / self.bottom[u] for u in (order[0], order[-1]))
        rise, fall = self._minus(low), self._minus(high)
        if not rise:
            return LogisticUnit(low, low, _FLAT, ONE)
        if len(rise) != len(fall) or len(order) == 1:
            return None
        upper, lower = max(rise, key=_height), max(fall, key=_height)
        u = _added(upper, frozenset((j, -slope) for j, slope in lower))
        ratio = -rise[upper] / fall[lower]
        is_identity = not _collected([*rise.items(), *_product({u: ratio}, fall).items()])
        return LogisticUnit(low, high, u, ratio) if is_identity and u else None

    def _minus(self, level: Scalar) -> Sum:
        """top - level·bottom."""
        return _collected([*self.top.items(), *((u, -level * c) for u, c in self.bottom.items())])


def is_positive(x: Scalar, assumed: Iterable[Condition] = ()) -> bool:
    """Whether x is positive by its form, or by these assumptions. False proves nothing."""
    if not parameters(x):
        return sign(x) > 0
    positive = {c.value for c in assumed if c.relation == ">"}
    return x in positive or all(
        c > 0 and all(_is_positive_atom(atom.real(), atom.kind, positive) for atom, _ in monomial)
        for polynomial in parts(x)
        for monomial, c in polynomial.items()
    )


def _is_positive_atom(x: Real, kind: str, positive: set[Scalar]) -> bool:
    return kind == "exp" or x in positive or (not parameters(x) and sign(x) > 0)


def _collected(terms: Iterable[tuple[Slopes, Scalar]]) -> Sum:
    found: Sum = {}
    for u, c in terms:
        found[u] = found.get(u, ZERO) + c
    if len(found) > _MOST_TERMS:
        raise BadInput(f"this has more than {_MOST_TERMS} exponentials, so it is not one unit")
    return {u: c for u, c in found.items() if not vanishes(c)}


def _product(p: Sum, q: Sum) -> Sum:
    return _collected((_added(u, v), c * d) for u, c in p.items() for v, d in q.items())


def _added(u: Slopes, v: Slopes) -> Slopes:
    if not u or not v:
        return u or v
    return frozenset((j, slope) for j, slope in summed([*u, *v]).items() if slope)


def _height(u: Slopes) -> tuple[float, ...]:
    """A sort key that adding a function to all others keeps: the lexicographic order, roughly."""
    slopes = dict(u)
    with precision(QUICK_BITS):
        values = sample(frozenset().union(*map(parameters, slopes.values())))
        rough = {j: float(enclose(slope, values).mid()) for j, slope in slopes.items()}
    # (j, slope) pairs compare as the dense row would: an earlier state counts for more.
    pairs = [((1 if c > 0 else -1) / j, c) for j, c in sorted(rough.items())]
    return (*(x for pair in pairs for x in pair), 0.0)
