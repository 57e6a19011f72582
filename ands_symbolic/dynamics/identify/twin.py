"""A twin: the model with a vector orthogonal to V, but not to all outputs, added to one row."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb
from gmpy2 import mpq

from ...exact.balls import ball_sign, enclose, precision
from ...exact.decide import accurate, is_zero
from ...exact.functions import det
from ...exact.limits import AMPLE_BITS
from ...exact.linear import matrix_product
from ...exact.linear_relations import rational_relations, unrelated
from ...exact.real import Scalar, dot, parts
from ...exact.vectors import Matrix, Vector
from ...exact.writing import text
from ...formats.matrices import written
from ...model.representation import Representation
from ...model.result import Json
from ...numerics.boxes import magnitude
from .complement import Complement

MAX_ROWS = 60
"""Of the determinants in a twin, which has about the cube of this many numbers in it."""


@dataclass(frozen=True)
class Cofactors:
    """Why ``scale``·Σ_j (-1)^j det(``matrix`` without column j)·``normals``[j] is orthogonal to V.

    The normals are orthogonal to all that moves. Their products with the i-th observed output are
    the combination ``shares``[i] of the matrix's rows, so its product with the vector is a
    determinant with dependent rows.
    """

    normals: Matrix
    matrix: Matrix
    shares: Matrix
    scale: Scalar

    def to_json(self) -> Json:
        matrices = {key: written(getattr(self, key)) for key in ("normals", "matrix", "shares")}
        return matrices | {"scale": text(self.scale)}


def twin(
    mu: Representation, bound: Complement, everywhere: Sequence[Vector]
) -> tuple[Representation | None, Cofactors | None]:
    """``everywhere`` spans the outputs at all points. Cofactors come with a twin that has them."""
    for c in sorted(bound.vectors, key=lambda c: sum(len(parts(x)[0]) for x in c)):
        if not all(is_zero(dot(c, v)) for v in everywhere):
            return _moved(mu, c), None
    for support in _supports(bound, everywhere):
        if len(support) <= MAX_ROWS + 1 and (found := _by_cramer(support, bound.outputs)):
            return _moved(mu, found[0]), found[1]
    return None, None


def _supports(bound: Complement, everywhere: Sequence[Vector]) -> list[Matrix]:
    """For some enclosed vectors that change the field, the normals in them, the weightiest first.

    Those whose weight may be 0 are left out at first: nothing could recognise that zero later.
    """
    # Each normal has a last entry of 1, where the others have 0.
    places = {max(j for j, x in enumerate(v) if x): v for v in bound.normals}
    clear, whole = [], []
    with precision(AMPLE_BITS):
        spanning = [[(j, enclose(x)) for j, x in enumerate(v) if x] for v in everywhere]
        for c in ([x.ball() for x in v] for v in bound.enclosed):
            if any(ball_sign(sum((c[j] * x for j, x in v), arb(0))) for v in spanning):
                used = sorted((abs(c[j]).mid(), j) for j in places if not c[j].is_zero())[::-1]
                clear.append(tuple(places[j] for _, j in used if ball_sign(c[j])))
                whole.append(tuple(places[j] for _, j in used))
    return [*sorted(clear, key=len)[:3], *whole[:1]]


def _by_cramer(normals: Matrix, outputs: Matrix) -> tuple[list[Scalar], Cofactors] | None:
    """The combination of the normals that is orthogonal to the outputs, if there is just one."""
    rows = matrix_product(outputs, list(zip(*normals, strict=True)))
    relations = rational_relations(zip(*rows, strict=True), len(rows))
    kept = unrelated(relations, len(rows))
    if not 0 < len(kept) == len(normals) - 1:
        return None
    matrix, solved = tuple(tuple(rows[i]) for i in kept), iter(relations)
    shares = []
    for i in range(len(rows)):
        relation = [-mpq(i == k) for k in range(len(rows))] if i in kept else next(solved)
        shares.append(tuple(-relation[k] for k in kept))
    minors = [
        (-1) ** j * det(*(x for row in matrix for x in row[:j] + row[j + 1 :]))
        for j in range(len(normals))
    ]
    # The largest change of a weight is made about 1.
    scale = mpq(10) ** -round(magnitude([accurate(minors[0], 8)]) * math.log10(2))
    change = [scale * dot(minors, column) for column in zip(*normals, strict=True)]
    return change, Cofactors(normals, matrix, tuple(shares), scale)


def _moved(mu: Representation, change: Sequence[Scalar]) -> Representation:
    return mu.replace(w=tuple((w[0] + x, *w[1:]) for w, x in zip(mu.w, change, strict=True)))
