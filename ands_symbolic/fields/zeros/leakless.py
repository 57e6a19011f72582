"""Networks in which some state has no leak: what the units' outputs alone say of the equilibria.

If p L = 0 for a row p, each equilibrium has p b + p W y = 0, with y = g(u) in the range of g. That
is a *balance*. It may be impossible, or keep some outputs away from the ends of the range.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from flint import arb, arb_mat

from ...exact.balls import enclose, precision, rising
from ...exact.decide import sign
from ...exact.limits import MAX_HOPEFUL_BITS
from ...exact.linear import echelon, matrix_product, null_space
from ...exact.pacing import paced
from ...exact.real import ZERO, Scalar, total
from ...exact.vectors import transposed
from ...model.activations import TANH, Activation
from ...numerics.arrays import BallArray
from ...numerics.boxes import BallVector, column, finite
from ...numerics.guesses import simple_fraction
from ...runtime.errors import Undecided
from ..network import NetworkField, activation_range

_MOST_DENOMINATOR = 10**6
"""Of the weights with which floats propose to add up balances."""
_BISECTIONS = 20
"""They leave a box that is small, but wide enough for Newton's method in floats."""
_SATURATED = 8
"""From this argument on, tanh is taken as ±1 less a tail."""


class Balances:
    """Of a network whose g is bounded and increasing, so never reaches the ends of its range."""

    def __init__(self, field: NetworkField, ends: tuple[Scalar, Scalar]) -> None:
        self.field, self.ends = field, ends
        linear, bias, outgoing, _, _ = field.matrices
        kernel = null_space(transposed(linear), field.n)
        rows = matrix_product(kernel, transposed((*outgoing, bias))) if kernel else []
        self._reduced = echelon(rows)[0]
        self.rows = [*rows, *self._reduced]
        """Each has the weights of y, and then the constant."""

    def are_impossible(self) -> bool:
        return any(map(self._is_impossible, self.rows)) or any(
            map(self._is_impossible, self._sums())
        )

    def _is_impossible(self, row: Sequence[Scalar]) -> bool:
        low, high = map(sign, self._range(row))
        return (low >= 0 and high > 0) or (high <= 0 and low < 0)

    def _range(self, row: Sequence[Scalar]) -> tuple[Scalar, Scalar]:
        """Of a balance's left side. Its ends are not reached, unless they are equal."""
        terms = [[w * end for end in self.ends[:: sign(w) or 1]] for w in paced(row[:-1]) if w]
        return total([row[-1], *(t[0] for t in terms)]), total([row[-1], *(t[1] for t in terms)])

    def _sums(self) -> Iterator[list[Scalar]]:
        """The combination of balances that a linear program finds hardest to meet."""
        if len(self._reduced) < 2:
            return
        from scipy.optimize import linprog

        rows, (low, high) = (
            BallArray.of_scalars(self._reduced).mid,
            map(float, map(enclose, self.ends)),
        )
        if not np.isfinite(rows).all():
            return
        # The largest t for which y = middle + z, with z in the range, meets t times the balances.
        miss = rows[:, -1] + rows[:, :-1].sum(1) * (low + high) / 2
        units, half = rows.shape[1] - 1, (high - low) / 2
        found = linprog(
            [0] * units + [-1],
            A_eq=np.column_stack([rows[:, :-1], miss]),
            b_eq=np.zeros(len(rows)),
            bounds=[(-half, half)] * units + [(0, 2)],
        )
        if found.success and (scale := np.abs(found.eqlin.marginals).max()) > 0:
            weights = [simple_fraction(x / scale, _MOST_DENOMINATOR) for x in found.eqlin.marginals]
            yield matrix_product([weights], self._reduced)[0]

    def bounding_box(self) -> BallVector | None:
        """From the rows of L, and the arguments that balances bound, if these fix x."""
        linear, _, _, arguments, g = self.field.matrices
        reach = dict(self._bounded_arguments())  # the reduced rows come last, and are the sharpest
        rows = [*(arguments[j][1:] for j in reach), *linear]
        chosen = echelon(transposed(tuple(rows)))[1]
        for bits in (
            rising(MAX_HOPEFUL_BITS, 64 + self.field.guard) if len(chosen) == self.field.n else ()
        ):
            m = self.field.balls(bits)
            with precision(bits):
                outputs = [
                    g.ball(reach[j]) if j in reach else activation_range(g)
                    for j in range(m.W.ncols())
                ]
                sides = [u - m.c[j, 0] for j, u in reach.items()]
                sides += (-m.b - m.W * column(outputs)).entries()
                matrix = arb_mat([list(map(enclose, rows[i])) for i in chosen])
                box: BallVector = matrix.solve(
                    column([sides[i] for i in chosen]), nonstop=True
                ).entries()
            if finite(box):
                return box
        return None

    def _bounded_arguments(self) -> Iterator[tuple[int, arb]]:
        for row in self.rows:
            whole = self._range(row)
            for j, w in enumerate(row[:-1]):
                if w and (direction := sign(w)):
                    # w·y is minus the rest of the balance.
                    own = [w * end for end in self.ends[::direction]]
                    low, high = [(x - y) / w for x, y in zip(own, whole, strict=True)][::-direction]
                    if sign(low - self.ends[0]) > 0 and sign(self.ends[1] - high) > 0:
                        yield j, _arguments_between(self.field.matrices.g, low, high)


def _arguments_between(g: Activation, low: Scalar, high: Scalar) -> arb:
    """A ball that holds each u with g(u) from low to high."""
    for bits in rising(MAX_HOPEFUL_BITS):
        with precision(bits):
            for size in (arb((1, k)) for k in paced(range(bits))):
                if g.ball(-size) < enclose(low) and g.ball(size) > enclose(high):
                    first = _last(lambda u: g.ball(u) < enclose(low), -size, size)
                    return first.union(_last(lambda u: g.ball(u) > enclose(high), size, -size))
    raise Undecided("a unit's output is too close to the end of its range")


def _last(holds: Callable[[arb], bool], start: arb, end: arb) -> arb:
    """An exact number at which this holds, as it does at ``start``, and close to where it stops."""
    for _ in range(_BISECTIONS):
        middle = ((start + end) / 2).mid()
        start, end = (middle, end) if holds(middle) else (start, middle)
    return start


def tails_exclude(field: NetworkField, box: BallVector) -> bool:
    """Whether a state without a leak is proved to move on all of a box, where units saturate.

    tanh u is ±(1 - tail). The ones cancel exactly, and a tail costs no bits however small it is.
    """
    linear, bias, outgoing, _, g = field.matrices
    rows = [i for i, row in enumerate(linear) if not any(row)]
    if g != TANH or not rows or not outgoing:
        return False
    arguments = field.balls(64 + field.guard).arguments(box)
    sides = [int(u > _SATURATED) - int(u < -_SATURATED) for u in arguments]
    if not any(sides) or not finite(arguments):
        return False
    rests = [
        [
            -side * 2 / (1 + (2 * side * end).exp()) if side else end.tanh()
            for end in (u.lower(), u.upper())
        ]
        for u, side in zip(arguments, sides, strict=True)
    ]
    for i in rows:
        weights = [w[i] for w in outgoing]
        low = high = enclose(
            sum((w * s for w, s in zip(weights, sides, strict=True)), ZERO) + bias[i]
        )
        for w, (first, last) in zip(map(enclose, weights), rests, strict=True):
            low += (w * first).lower().min((w * last).lower())
            high += (w * first).upper().max((w * last).upper())
        if low > 0 or high < 0:
            return True
    return False
