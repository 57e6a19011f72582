"""Refutations: a start on the graph of h at which a time derivative of G is not 0."""

from __future__ import annotations

import functools
import math
import random
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from flint import arb, arb_mat, arb_series
from gmpy2 import mpq

from ...exact.balls import ball_sign, enclose, precision, series_length, to_mpq
from ...exact.enclosure import Enclosure
from ...exact.fold import Fold
from ...exact.limits import FINE_BITS, QUICK_BITS
from ...exact.real import Atom, Scalar
from ...exact.vectors import Vector
from ...exact.writing import text
from ...model.activations import TANH
from ...model.pair import Pair
from ...model.result import InSymPy, Json
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from ..derivatives import BallArithmetic, Jets, height

_ROOM = 2.0**-60
"""The relative error left to a checker: below the 15 digits that a certificate shows."""
_CLEARANCE = 2**20
"""A derivative is this many radii from 0, so that its enclosure shows six digits."""
_MOST_HEIGHT_BITS = 8192
"""The most that long numbers add to the first precision."""
_FLAT = 30
"""Beyond this argument a unit is so saturated that its failure is hard to see."""


@dataclass(frozen=True)
class Failure:
    """The derivative of this order, at t = 0, of one component of G (counted from 1) is not 0.

    G(t) = Wvh (g(h(x(t))) - g(u_h(t))), on the trajectory from (``point``, h(``point``)).
    """

    order: int
    component: int
    _point: Vector
    derivative: Enclosure
    bits: int
    _values: tuple[tuple[str, Scalar], ...] = ()
    """The parameters' values."""

    point = InSymPy()
    values = InSymPy()

    def widened(self) -> Failure:
        """With room for a checker's rounding errors, even where the search had none."""
        with precision(FINE_BITS):
            return replace(self, derivative=Enclosure.of(self.derivative.ball() * arb(1, _ROOM)))

    def to_json(self) -> Json:
        return {
            "order": self.order,
            "component": self.component,
            "point": list(map(text, self._point)),
            "values": {name: text(x) for name, x in self._values},
            "derivative": self.derivative.to_json(15),
        }


def first_precision(pair: Pair) -> int:
    """Bits enough to see a gap in the last digit of any number written in the pair."""
    longest = height(chain(*pair.network.linear, *pair.network.w, pair.h))
    return FINE_BITS + min(2 * longest, _MOST_HEIGHT_BITS)


def trial_points(pair: Pair, count: int) -> list[Vector]:
    """Short points on no special line; then points where a hidden unit is not saturated."""
    chance = random.Random(count)
    points = [
        tuple(mpq(k, 100) * (-1) ** (i * j) for j, k in enumerate(_hundredths(chance, pair.n), 1))
        for i in range(count)
    ]
    for bias, *slopes in (pair.a or ()) if count > 1 else ():
        with precision(QUICK_BITS + height([bias, *slopes])):
            offset, *rates = (to_mpq(enclose(c)) for c in (bias, *slopes))
        j, x = max(range(pair.n), key=lambda j: abs(rates[j])), list(points[0])
        value = offset + sum(c * y for c, y in zip(rates, x, strict=True))
        if rates[j] and abs(value) > _FLAT:
            x[j] -= (value - mpq(1, 2)) / rates[j]
            points.append(tuple(x))
    return points


def _hundredths(chance: random.Random, n: int) -> list[int]:
    return [chance.randrange(11, 100, 2) for _ in range(n)]


def failure_at(pair: Pair, x: Vector, order: int, bits: int) -> Failure | None:
    """The lowest derivative, up to ``order``, that this precision shows to be nonzero."""
    network, n = pair.network, pair.n
    try:
        start = (*x, *pair.h_at(x))
    except BadInput:
        return None
    with precision(bits), series_length(order + 1):
        states, outputs = [], []
        for u, y in Jets(network, BallArithmetic(bits)).at(start, order):
            spend()
            states.append(u)
            outputs.append(y)
        known = {name: arb_series([u[i] for u in states]) for i, name in enumerate(pair.states)}
        evaluate = Fold(_constant, functools.partial(_atom, known), divide=_divided)
        gaps = []
        for k, f in enumerate(pair.h, n):
            spend()
            try:
                z = evaluate(f)
            except _NotAnalytic:
                return None
            y = network.g.series(z)
            gaps.append([z[i] - u[k] for i, u in enumerate(states)])
            gaps.append([y[i] - output[k + 1] for i, output in enumerate(outputs)])
        weights = [
            [enclose(c) for k in range(n, network.n) for c in (leak[k], row[k + 1])]
            for leak, row in zip(network.linear[:n], network.rows, strict=False)
        ]
        G: Any = arb_mat(weights) * arb_mat(gaps)
        for k in range(1, order + 1):
            for i in range(n):
                if abs(G[i, k]) > _CLEARANCE * G[i, k].rad():
                    return Failure(k, i + 1, x, Enclosure.of(G[i, k] * math.factorial(k)), bits)
    return None


class _NotAnalytic(Exception):
    """h is not shown to be analytic at the point."""


def _constant(x: Scalar) -> Any:
    return arb_series([enclose(x)])


def _divided(top: Any, bottom: Any) -> Any:
    if ball_sign(bottom[0]) is None:
        raise _NotAnalytic
    return top / bottom


def _atom(states: dict[str, Any], atom: Atom, series: Fold[Any]) -> Any:
    """An atom as a series in t, given those of the states."""
    if not atom.parameters:
        return _constant(atom.real())
    z = series(atom.arg)
    match atom.kind:
        case "parameter":
            return states[atom.data]
        case "exp":
            return z.exp()
        case "tanh":
            return TANH.series(z)
        case "opaque":
            return atom.data.series(z)
        case "log" | "radical":
            if ball_sign(z[0]) != 1:
                raise _NotAnalytic
            return z.log() if atom.kind == "log" else (z.log() / arb(atom.data)).exp()
    raise atom.unexpected("a Taylor series")
