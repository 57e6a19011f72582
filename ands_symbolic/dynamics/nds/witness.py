"""Refutations: a start on the graph of h at which a time derivative of G is not 0."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from flint import arb, arb_mat, arb_series
from gmpy2 import mpq

from ...exact.balls import ball_sign, enclose, precision, series_length, to_mpq
from ...exact.enclosure import Enclosure
from ...exact.reading import Vector
from ...exact.real import Atom, Polynomial, Scalar, parts
from ...exact.writing import text
from ...model.pair import Pair
from ...model.result import InSymPy, Json
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from ..derivatives import Balls, Jets, height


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
        with precision(128):
            return replace(self, derivative=Enclosure.of(self.derivative.ball() * arb(1, 2.0**-60)))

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
    return 128 + min(2 * height(chain(*pair.network.linear, *pair.network.w, pair.h)), 8192)


def trial_points(pair: Pair, count: int) -> list[Vector]:
    """Short points on no special line; then points where a hidden unit is not saturated."""
    chance = random.Random(count)
    points = [
        tuple(mpq(k, 100) * (-1) ** (i * j) for j, k in enumerate(_hundredths(chance, pair.n), 1))
        for i in range(count)
    ]
    for bias, *slopes in (pair.a or ()) if count > 1 else ():
        with precision(64 + height([bias, *slopes])):
            offset, *rates = (to_mpq(enclose(c)) for c in (bias, *slopes))
        j, x = max(range(pair.n), key=lambda j: abs(rates[j])), list(points[0])
        value = offset + sum(c * y for c, y in zip(rates, x, strict=True))
        if rates[j] and abs(value) > 30:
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
        for u, y in Jets(network, Balls(bits)).at(start, order):
            spend()
            states.append(u)
            outputs.append(y)
        known = {name: arb_series([u[i] for u in states]) for i, name in enumerate(pair.states)}
        evaluate = _Evaluator(known)
        gaps = []
        for k, f in enumerate(pair.h, n):
            spend()
            try:
                z = evaluate(f)
            except _NotAnalytic:
                return None
            y = (_tanh(z / 2) + 1) / 2 if network.g.shift else _tanh(z)
            gaps.append([z[i] - u[k] for i, u in enumerate(states)])
            gaps.append([y[i] - output[k + 1] for i, output in enumerate(outputs)])
        weights = [
            [enclose(c) for k in range(n, network.n) for c in (leak[k], row[k + 1])]
            for leak, row in zip(network.linear[:n], network.rows, strict=False)
        ]
        G: Any = arb_mat(weights) * arb_mat(gaps)
        for k in range(1, order + 1):
            for i in range(n):
                if abs(G[i, k]) > 2**20 * G[i, k].rad():
                    return Failure(k, i + 1, x, Enclosure.of(G[i, k] * math.factorial(k)), bits)
    return None


class _NotAnalytic(Exception):
    """h is not shown to be analytic at the point."""


def _tanh(z: Any) -> Any:
    decay = (z * (-2 if z[0].mid() > 0 else 2)).exp()
    return (4 * decay / (1 + decay) ** 2 * z.derivative()).integral() + z[0].tanh()


class _Evaluator:
    """Scalars as series in t, given those of the states."""

    def __init__(self, states: dict[str, Any]) -> None:
        self.known = {Atom("parameter", data=name): series for name, series in states.items()}

    def __call__(self, x: Scalar) -> Any:
        top, bottom = map(self._polynomial, parts(x))
        if ball_sign(bottom[0]) is None:
            raise _NotAnalytic
        return top / bottom

    def _polynomial(self, p: Polynomial) -> Any:
        terms: Sequence[Any] = [
            math.prod((self._atom(a) ** e for a, e in monomial), start=enclose(c))
            for monomial, c in p.items()
        ]
        return sum(terms, arb_series([]))

    def _atom(self, atom: Atom) -> Any:
        if atom not in self.known:
            self.known[atom] = self._computed(atom)
        return self.known[atom]

    def _computed(self, atom: Atom) -> Any:
        if not atom.parameters:
            return arb_series([enclose(atom.real())])
        z = self(atom.arg)
        if atom.kind in ("exp", "tanh"):
            return z.exp() if atom.kind == "exp" else _tanh(z)
        if ball_sign(z[0]) != 1:
            raise _NotAnalytic
        return z.log() if atom.kind == "log" else (z.log() / arb(atom.data)).exp()
