"""Enclosures of all eigenvalues of a matrix of balls, repeated and defective ones too."""

from __future__ import annotations

import random
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from flint import acb, acb_mat, arb, arb_mat, fmpq_mat, fmpq_poly

from ..exact.balls import precision, rising
from ..exact.enclosure import Enclosure
from ..exact.limits import MAX_BITS
from ..runtime.errors import Undecided
from ..runtime.workers import interruptible
from .boxes import finite, magnitude, width

FLOAT_BITS = 46
"""Up to this accuracy the eigenvectors come from LAPACK, which is far quicker."""

_DEFECTIVE_FACTOR, _GUARD_BITS = 3, 64
"""A defective matrix has nearly parallel eigenvectors, and their inverse costs many bits."""

_QUICK_ROWS = 16
"""Of a matrix whose eigenvectors FLINT, which cannot be interrupted, finds within a second."""

_LEAST_EXPONENT = -(2**20)
"""Stands in for the size of a zero matrix."""


@dataclass(frozen=True, repr=False)
class Eigenvalue:
    """A complex number, enclosed in a rectangle."""

    real: Enclosure
    imag: Enclosure

    @classmethod
    def of(cls, z: acb) -> Eigenvalue:
        return cls(Enclosure.of(z.real), Enclosure.of(z.imag))

    def __complex__(self) -> complex:
        return complex(float(self.real), float(self.imag))

    def to_json(self, digits: int | None = None) -> dict[str, Any]:
        return {"real": self.real.to_json(digits), "imag": self.imag.to_json(digits)}

    def text(self, digits: int | None = None) -> str:
        if self.imag.ball().is_zero():
            return self.real.text(digits)
        return f"({self.real.text(digits)}) + ({self.imag.text(digits)})i"

    def __repr__(self) -> str:
        return self.text()


def eigenvalues(matrix: arb_mat, bits: int) -> list[acb] | None:
    """n rectangles, one for each eigenvalue counted with its multiplicity; None if unable.

    They hold for every real matrix in the balls. Any invertible V leaves the eigenvalues of
    V⁻¹AV those of A, and k Gershgorin discs that are apart from the others hold k of them.
    """
    if not finite(matrix.entries()):
        return None
    if bits <= FLOAT_BITS or matrix.nrows() <= _QUICK_ROWS:
        return _enclosed(matrix, bits)
    rows = [list(map(Enclosure.of, row)) for row in matrix.tolist()]
    found = interruptible(partial(_enclosed_apart, bits), rows)
    return None if found is None else [acb(z.real.ball(), z.imag.ball()) for z in found]


def _enclosed_apart(bits: int, rows: list[list[Enclosure]]) -> list[Eigenvalue] | None:
    """``_enclosed`` for another process, to which Arb's own balls cannot be sent."""
    found = _enclosed(arb_mat([[x.ball() for x in row] for row in rows]), bits)
    return None if found is None else list(map(Eigenvalue.of, found))


def _enclosed(matrix: arb_mat, bits: int) -> list[acb] | None:
    n = matrix.nrows()
    with precision(_DEFECTIVE_FACTOR * bits + _GUARD_BITS):
        try:
            basis = _near_eigenvectors(matrix, bits)
            rows = basis.solve(acb_mat(matrix) * basis).tolist()
        except (ZeroDivisionError, np.linalg.LinAlgError):
            return None
        discs = []
        for i, row in enumerate(rows):
            radius = arb(0, sum((abs(z) for z in row[:i] + row[i + 1 :]), arb(0)).upper())
            discs.append(row[i] + acb(radius, radius))
        if not all(z.is_finite() for z in discs):
            return None
        clusters = _clusters(discs)
        found = []
        for z, count in clusters:
            # The conjugate of a lone eigenvalue is an eigenvalue; with no other place, it is real.
            mirrored = sum(k for other, k in clusters if other.overlaps(z.conjugate()))
            is_real = n == 1 or (count == 1 == mirrored and z.imag.contains(0))
            found += [acb(z.real) if is_real else z] * count
        return found


def _near_eigenvectors(matrix: arb_mat, bits: int) -> acb_mat:
    """The eigenvectors of a slightly shaken matrix, which has enough of them."""
    n, entries, shaker = matrix.nrows(), matrix.entries(), random.Random(0)
    size = max(magnitude(entries), _LEAST_EXPONENT)
    scale, shake = arb((1, -int(size))), arb((1, int(max(-bits, width(entries) - size))))
    shaken = [(x * scale + shake * shaker.uniform(-1, 1)).mid() for x in entries]
    vectors: Any
    if bits <= FLOAT_BITS:
        vectors = np.linalg.eig(np.array(list(map(float, shaken))).reshape(n, n)).eigenvectors
        return acb_mat(vectors.astype(complex).tolist())
    vectors = acb_mat(n, n, shaken).eig(right=True, algorithm="approx")[1]
    # Columns of unlike lengths would make the discs of the short ones as many times wider.
    columns = vectors.transpose().tolist()
    scales = (arb((1, -int(max(magnitude(map(abs, v)), -bits)))) for v in columns)
    return acb_mat(
        [[(z * s).mid() for z in v] for v, s in zip(columns, scales, strict=True)]
    ).transpose()


def _clusters(discs: list[acb]) -> list[tuple[acb, int]]:
    """Disjoint hulls, each with the number of discs in it."""
    clusters: list[tuple[acb, int]] = []
    for z in discs:
        count = 1
        while met := [k for k, (other, _) in enumerate(clusters) if other.overlaps(z)]:
            other, more = clusters.pop(met[0])
            z, count = z.union(other), count + more
        clusters.append((z, count))
    return clusters


def imaginary_count(matrix: fmpq_mat) -> int:
    """How many eigenvalues of a rational matrix are ±iω with ω > 0, exactly.

    With p(s) = E(s²) + s O(s²), they are the negative common roots of E and O.
    """
    coefficients = matrix.charpoly().coeffs()
    common = fmpq_poly(coefficients[::2]).gcd(fmpq_poly(coefficients[1::2]))
    for bits in rising(MAX_BITS):
        with precision(bits):
            every: Any = common.complex_roots()
            roots = [(z.real, k) for z, k in every if z.imag.is_zero()]
            if all(x < 0 or x >= 0 for x, _ in roots):
                return 2 * sum(k for x, k in roots if x < 0)
    raise Undecided("an eigenvalue is too close to 0")
