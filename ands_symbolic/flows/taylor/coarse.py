"""A bound that needs no steps, for boxes too wide to follow: the activation is bounded."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, arb_mat
from gmpy2 import mpq

from ...exact.balls import enclose
from ...fields.network import NetworkField, activation_range
from ...runtime.budget import spend

_SLICES = 64
"""Of an interval of time, which keeps the exponential of each part tight."""


def coarse_state(field: NetworkField, start: Sequence[arb], first: mpq, last: mpq) -> list[arb]:
    """Balls around every solution from ``start`` at every time from ``first`` up to ``last``.

    With c' = L c + w0, the distance |x - c| grows no faster than r' = K r + |W| max|g|, where K is
    L with the entries off its diagonal replaced by their sizes. Both systems are linear.

    >>> from ands_symbolic import Representation
    >>> field, start = NetworkField(Representation([[0, 2]])), [arb(0, 50)]
    >>> bool(abs(coarse_state(field, start, mpq(9), mpq(9))[0]) < 2.01)
    True
    """
    matrices = field.matrices
    linear = [[enclose(x) for x in row] for row in matrices.linear]
    bias, largest = list(map(enclose, matrices.bias)), activation_range(matrices.g).abs_upper()
    push = [
        sum((abs(enclose(w[i])) for w in matrices.outgoing), arb(0)) * largest
        for i in range(field.n)
    ]
    slices = 1 if first == last else _SLICES
    cuts = {first + (last - first) * k / slices for k in range(slices + 1)}
    ordered = sorted(cuts | {mpq(0)} if first < 0 < last else cuts)
    hull: list[arb] = []
    for low, high in zip(ordered, ordered[1:] or ordered, strict=False):
        spend()
        time, sign = enclose(low).union(enclose(high)), -1 if low < 0 else 1
        majorant = [
            [sign * x if i == j else abs(x) for j, x in enumerate(row)]
            for i, row in enumerate(linear)
        ]
        centres = _affine_flow(linear, bias, [ball.mid() for ball in start], time)
        radii = _affine_flow(majorant, push, [ball.rad() for ball in start], sign * time)
        balls = [c + arb(0, 1) * r for c, r in zip(centres, radii, strict=True)]
        hull = list(map(arb.union, hull, balls)) if hull else balls
    return hull


def _affine_flow(
    matrix: list[list[arb]], constant: list[arb], start: list[arb], time: arb
) -> list[arb]:
    rows = [[*row, c] for row, c in zip(matrix, constant, strict=True)]
    generator = arb_mat([*rows, [0] * (len(rows) + 1)])
    # The exponential of a wide ball is loose, so only the short part of the time is a ball.
    state = (generator * time.mid()).exp() * arb_mat([[x] for x in (*start, arb(1))])
    return list(((generator * (time - time.mid())).exp() * state).entries()[:-1])
