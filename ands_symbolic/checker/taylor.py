"""What the checkers of ``nds`` and ``identify`` share: reading, and Taylor series."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat
from gmpy2 import invert, mpq, powmod

from ..exact.balls import enclose
from ..exact.fold import Fold
from ..exact.linear import Rows
from ..exact.pacing import paced
from ..exact.points import point
from ..exact.real import ONE, UNIT, Atom, Real, Scalar, dot, parts
from ..exact.surds import are_surds
from ..exact.vectors import Vector
from ..model.representation import Representation
from .claim import confirm, field

MAX_PRIME, MAX_WIDTH, MAX_ORDER = 1 << 24, 1 << 14, 10_000
"""Residues are added up in int64. A sum has at most ``MAX_WIDTH`` or ``MAX_ORDER`` + 1 products,
each below ``MAX_PRIME``², so it stays below 2^62. Soundness rests on this."""
MAX_PRECISION = 1 << 18
"""Bits that a certificate may ask for: more than any search uses."""


def bounded_field(data: Any, key: str, least: int, most: int) -> int:
    value = field(data, key, int)
    confirm(least <= value <= most, f'"{key}" must be between {least} and {most}')
    return value


def vectors(data: Any, key: str, width: int) -> list[Vector]:
    """Lists of numbers without parameters."""
    return [point(row, width, f'a row of "{key}"') for row in field(data, key, list)]


@dataclass(frozen=True)
class Modulus:
    """The ring homomorphism that reduces modulo ``prime`` and sends exp(1/N) to ``residue``.

    It exists because exp(1/N) is transcendental. A divisor sent to 0 raises ZeroDivisionError.

    With ``has_roots``, it sends each root of a prime to the one such root among the squares modulo
    ``prime``. For a product b of those, it sends exp(b/N) to ``residue`` to the power of b's
    residue. Such b are linearly independent, so their exponentials are algebraically independent.
    """

    prime: int
    residue: int
    N: int
    has_roots: bool = False

    def of(self, x: Scalar) -> int:
        if not isinstance(x, Real):
            return self._quotient(x.numerator, x.denominator)
        power = functools.partial(pow, mod=self.prime)
        return Fold(self.of, self._atom, power, divide=self._quotient)(x) % self.prime

    def _quotient(self, top: int, bottom: int) -> int:
        return int(top * invert(bottom, self.prime) % self.prime)

    def _atom(self, atom: Atom, _: Fold[int]) -> int:
        if atom.kind == "radical":
            return self._root(atom)
        confirm(atom.kind in ("exp", "tanh") and are_surds([atom.arg]), "a number has no residue")
        power = 0
        for b, k in parts(atom.arg * self.N)[0].items():
            confirm(k.denominator == 1, "a number has no residue")
            power += k.numerator * (self.of(Real({b: ONE}, UNIT)) if b else 1)
        e = int(powmod(self.residue, power % (self.prime - 1), self.prime))
        return e if atom.kind == "exp" else self._quotient(e * e - 1, e * e + 1)

    def _root(self, atom: Atom) -> int:
        """In the group of nonzero squares, a degree prime to its order gives one root."""
        order = self.prime // 2
        confirm(self.has_roots and are_surds([atom.real()]), "a number has no residue")
        is_square = pow(self.of(atom.arg), order, self.prime) == 1
        confirm(is_square and math.gcd(atom.data, order) == 1, "a root has no residue")
        return pow(self.of(atom.arg), pow(atom.data, -1, order), self.prime)


def series(
    mu: Representation, starts: Sequence[tuple[Vector, int]], modulus: Modulus | None
) -> list[tuple[Any, Any]]:
    """For each (start, order), the Taylor coefficients of the state and of (1, g(x), g(h_A(x))).

    Each is an array with a row for each order: of residues, or without a modulus of balls.
    """
    if mu.g.in_tanh is None:
        confirm(modulus is None, f"values of {mu.g.name} have no residues")
        return [_composed(mu, start, order) for start, order in paced(starts)]
    number: Callable[[Scalar], Any] = modulus.of if modulus else enclose
    kind = np.int64 if modulus else object
    leak, weights, slopes = (
        _times(rows, modulus) for rows in (mu.linear, mu.rows, [a[1:] for a in mu.arguments])
    )

    def tidy(values: Any) -> Any:
        return values % modulus.prime if modulus else values

    def column_sums(left: Any, right: Any) -> Any:
        return np.einsum("ij,ij->j", left, right) if modulus else (left * right).sum(axis=0)

    # g = offset + height·tanh(steepness·z) has g' = rate·(height² - (g - offset)²).
    offset, height, steepness = mu.g.in_tanh
    rate, twice_offset = number(steepness / height), number(2 * offset)
    results = []
    for start, order in paced(starts):
        x, out, dg, dz = (
            np.full((order + 1, width), number(mpq(0)), kind)
            for width in (mu.n, len(mu.w), len(mu.w) - 1, len(mu.w) - 1)
        )
        y, inputs = out[:, 1:], [dot(a, (ONE, *start)) for a in mu.arguments]
        x[0], out[0, 0] = list(map(number, start)), number(ONE)
        if modulus:
            y[0] = [number(mu.g.exact(z)) for z in inputs]
            dg[0] = tidy(rate * tidy(number(height * height) - (y[0] - number(offset)) ** 2))
        else:
            balls = list(map(enclose, inputs))
            y[0], dg[0] = list(map(mu.g.ball, balls)), list(map(mu.g.slope_ball, balls))
        for k in paced(range(1, order + 1)):
            inverse = number(mpq(1, k))
            velocity = tidy(leak(x[k - 1]) + weights(out[k - 1]))
            x[k], dz[k - 1] = tidy(velocity * inverse), tidy(slopes(velocity))
            y[k] = tidy(tidy(column_sums(dg[:k], dz[k - 1 :: -1])) * inverse)
            half = (k + 1) // 2  # the terms of y² before the middle one, which come twice
            square = 2 * column_sums(y[:half], y[k : k - half : -1])
            if k % 2 == 0:
                square += y[half] * y[half]
            dg[k] = tidy(rate * tidy(twice_offset * y[k] - square))
        results.append((x, out))
    return results


def _composed(mu: Representation, start: Vector, order: int) -> tuple[Any, Any]:
    """For any activation. Coefficient k of g(z) needs only those of z up to k."""
    leak, weights, slopes = (
        _times(rows, None) for rows in (mu.linear, mu.rows, [a[1:] for a in mu.arguments])
    )
    x, z, out = (np.full((order + 1, width), arb(0)) for width in (mu.n, len(mu.w) - 1, len(mu.w)))
    x[0], out[0, 0] = list(map(enclose, start)), arb(1)
    z[0] = [enclose(dot(a, (ONE, *start))) for a in mu.arguments]
    for k in range(order + 1):
        if k:
            x[k] = (leak(x[k - 1]) + weights(out[k - 1])) / k
            z[k] = slopes(x[k])
        out[k, 1:] = [mu.g.last_coefficient(u) for u in paced(z[: k + 1].T.tolist(), 1 + k * k)]
    return x, out


def _times(rows: Rows, modulus: Modulus | None) -> Callable[[Any], Any]:
    if modulus:
        return np.array([[x and modulus.of(x) for x in row] for row in paced(rows)], np.int64).dot
    matrix = arb_mat([[enclose(x) if x else arb(0) for x in row] for row in paced(rows)])
    return lambda v: np.array((matrix * arb_mat([[x] for x in v])).entries(), object)
