"""Taylor coefficients at t = 0 of a trajectory and of its units' outputs, and their rank.

Both run in either of two arithmetics, each of which can prove a number nonzero and neither zero:
balls, for any numbers, and residues modulo a prime, for rational functions of surds and of their
exponentials. docs/methods/span.md says why those have residues.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat
from gmpy2 import invert, is_prime, legendre, mpq, mpz, powmod
from numpy.typing import NDArray

from ..exact.balls import enclose
from ..exact.fold import Fold
from ..exact.linear import Rows
from ..exact.pacing import paced
from ..exact.real import ONE, UNIT, Atom, Real, Scalar, atoms, dot, parts
from ..exact.surds import are_surds
from ..exact.vectors import Vector
from ..model.activations import TANH
from ..model.representation import Representation
from ..runtime.budget import spend

Array: TypeAlias = NDArray[Any]

_PRIME_BITS, MAX_TERMS = 24, 1 << 14
"""So many products of residues add up within 64 bits."""
_FIRST_PRIME, _PRIMES_TRIED = 16776899, 2
_MOST_RADICANDS = 12
"""Each halves the number of primes that will do, of which there are some 20,000."""
_CLEARANCE = 1024
"""A pivot is this many radii from 0, so that dividing by it leaves narrow balls."""


@dataclass(frozen=True)
class BallArithmetic:
    """Arb balls, for use inside ``with precision(bits)``."""

    bits: int
    dtype = object

    def number(self, x: Scalar) -> arb:
        return enclose(x)

    def tanh_and_slope(self, z: Scalar) -> tuple[arb, arb]:
        # 1 - tanh² would lose every digit of a saturated unit.
        ball = enclose(z)
        return TANH.narrow_ball(ball), TANH.narrow_slope(ball)

    def linear_map(self, rows: Rows) -> Callable[[Array], Array]:
        matrix = arb_mat([[enclose(x) if x else 0 for x in row] for row in paced(rows)])
        return lambda v: np.array((matrix * arb_mat(len(v), 1, list(v))).entries(), dtype=object)

    def reduced(self, values: Array) -> Array:
        return values

    def divided(self, values: Array, divisor: Any) -> Array:
        return np.asarray(values * (1 / arb(divisor)))

    def column_sums(self, left: Array, right: Array) -> Array:
        return np.asarray((left * right).sum(axis=0))

    def product(self, left: Array, right: Array) -> Array:
        return np.asarray(left @ right)

    def pivot(self, row: Array) -> int | None:
        """The place of the largest entry that is clear of 0 by a margin."""
        clear = {j: abs(x.mid()) for j, x in enumerate(row) if abs(x) > _CLEARANCE * x.rad()}
        return max(clear, key=clear.__getitem__, default=None)

    def to_json(self) -> dict[str, Any]:
        return {"bits": self.bits}


@dataclass(frozen=True)
class Residues:
    """Integers modulo ``prime``, with ``residue`` for E = exp(1/``denominator``).

    E is transcendental, so Z[E] is a polynomial ring and this is a ring homomorphism on it. It
    extends to the quotients whose divisor is not sent to 0; any other raises ZeroDivisionError.

    A root of a prime goes to the one such root of its residue that is a square. For a product b of
    those, exp(b/``denominator``) is a further variable, and goes to a power of ``residue``.
    """

    prime: int
    residue: int
    denominator: int
    has_roots: bool = False
    dtype = np.int64

    @classmethod
    def covering(cls, weights: Iterable[Scalar], arguments: Iterable[Scalar]) -> list[Residues]:
        """Arithmetics for these weights and tanh of these arguments; none if they lie outside."""
        inside = {atom for x in paced(weights, 1) if isinstance(x, Real) for atom in atoms(x)}
        exponents = [*arguments, *(atom.arg for atom in inside if atom.kind in ("exp", "tanh"))]
        roots = {atom for atom in inside if atom.kind not in ("exp", "tanh")}
        roots.update(*map(atoms, exponents))
        radicands: set[mpq] = {atom.arg for atom in roots}
        if not are_surds([*exponents, *map(Atom.real, roots)]) or len(radicands) > _MOST_RADICANDS:
            return []
        coefficients = (c for x in exponents for c in parts(x)[0].values())
        denominator = math.lcm(*{int(c.denominator) for c in coefficients})
        # Any residue is sound. This one is merely far from the small ones, which have relations.
        return [
            cls(prime, prime * 5 // 13, denominator, bool(roots))
            for prime in islice(_primes([int(p) for p in radicands]), _PRIMES_TRIED)
        ]

    def number(self, x: Scalar) -> int:
        if isinstance(x, Real):
            power = functools.partial(pow, mod=self.prime)
            return Fold(self.number, self._atom, power, divide=self._quotient)(x) % self.prime
        return self._quotient(x.numerator, x.denominator)

    def tanh_and_slope(self, z: Scalar) -> tuple[int, int]:
        square = self._exp(2 * z)
        y = self._quotient(square - 1, square + 1)
        return y, (1 - y * y) % self.prime

    def linear_map(self, rows: Rows) -> Callable[[Array], Array]:
        matrix = np.array(
            [[self.number(x) if x else 0 for x in row] for row in paced(rows)], np.int64
        )
        return lambda v: matrix @ v % self.prime

    def reduced(self, values: Array) -> Array:
        return np.asarray(values % self.prime)

    def divided(self, values: Array, divisor: Any) -> Array:
        return self.reduced(self.reduced(values) * self._quotient(1, int(divisor)))

    def column_sums(self, left: Array, right: Array) -> Array:
        """Of the products of their entries, not reduced."""
        return np.asarray(np.einsum("ij,ij->j", left, right))

    def product(self, left: Array, right: Array) -> Array:
        """Of matrices, not reduced.

        Doubles multiply far faster, and are exact on whole numbers below 2^53. With the left
        factor in two halves, no sum of ``MAX_TERMS`` products passes 2^50.
        """
        if len(left) == 1 or len(right) == 1:
            return np.asarray(left @ right)
        half = _PRIME_BITS // 2
        halves = np.array(np.divmod(left, 1 << half), float)
        high, low = (halves @ right.astype(float)).astype(np.int64)
        return np.asarray((high << half) + low)

    def pivot(self, row: Array) -> int | None:
        places = np.flatnonzero(row)
        return int(places[0]) if len(places) else None

    def to_json(self) -> dict[str, Any]:
        data = {"prime": self.prime, "residue": self.residue, "N": str(mpz(self.denominator))}
        return data | ({"roots": True} if self.has_roots else {})

    def _quotient(self, top: int, bottom: int) -> int:
        return int(top * invert(bottom, self.prime) % self.prime)

    def _exp(self, x: Scalar) -> int:
        power = sum(
            mpz(c * self.denominator) * (self.number(Real({b: ONE}, UNIT)) if b else 1)
            for b, c in parts(x)[0].items()
        )
        return int(powmod(self.residue, power % (self.prime - 1), self.prime))

    def _atom(self, atom: Atom, _: Fold[int]) -> int:
        if atom.kind == "radical":
            return pow(self.number(atom.arg), pow(atom.data, -1, self.prime // 2), self.prime)
        if atom.kind not in ("exp", "tanh"):
            raise atom.unexpected("arithmetic modulo a prime")
        return self._exp(atom.arg) if atom.kind == "exp" else self.tanh_and_slope(atom.arg)[0]


def _primes(squares: Sequence[int]) -> Iterator[int]:
    """Those modulo which these numbers are squares, other than 0, from the largest down.

    Each is twice a prime plus 1. So the small factors of N do not make different powers of a
    residue equal, and among the squares each has one root of any degree that is read.
    """
    for p in paced(range(_FIRST_PRIME, _FIRST_PRIME // 2, -12), cost=10):
        if all(legendre(x, p) == 1 for x in squares) and is_prime(p // 2) and is_prime(p):
            yield p


Arithmetic: TypeAlias = BallArithmetic | Residues


def unit_inputs(mu: Representation, x: Sequence[Scalar]) -> Vector:
    """(x, h_A(x)): what g is applied to at the state x."""
    spend()
    affine = (ONE, *x)
    return (*x, *(dot(a, affine) for a in paced(mu.a, cost=10 * mu.n)))


class Jets:
    """The Taylor series of one model's trajectories in one arithmetic."""

    def __init__(self, mu: Representation, arithmetic: Arithmetic) -> None:
        self.mu, self.arithmetic = mu, arithmetic
        rows = [(*leak, *row) for leak, row in zip(mu.linear, mu.rows, strict=True)]
        self._field = arithmetic.linear_map(rows)
        self._hidden = arithmetic.linear_map([a[1:] for a in mu.a]) if mu.a else lambda v: v[:0]

    def at(self, start: Vector, order: int) -> Iterator[tuple[Array, Array]]:
        """The coefficients of t^0, ..., t^order in ξ(t) and in (1, g(ξ(t)), g(h_A(ξ(t))))."""
        if self.mu.g.in_tanh is None and isinstance(self.arithmetic, BallArithmetic):
            return self._by_composition(start, order)
        return self._by_riccati(start, order)

    def _by_composition(self, start: Vector, order: int) -> Iterator[tuple[Array, Array]]:
        """For any activation: coefficient k of g(z) needs only those of z up to k."""
        g, x = self.mu.g, np.array(list(map(enclose, start)), object)
        z = [[enclose(c)] for c in unit_inputs(self.mu, start)]
        for k in range(order + 1):
            units = [g.last_coefficient(known) for known in paced(z, 1 + k * k)]
            outputs = np.array([arb(int(k == 0)), *units], object)
            yield x, outputs
            x = self.arithmetic.divided(self._field(np.concatenate([x, outputs])), k + 1)
            for known, c in zip(z, (*x, *self._hidden(x)), strict=True):
                known.append(c)

    def _by_riccati(self, start: Vector, order: int) -> Iterator[tuple[Array, Array]]:
        """By the differential equation of tanh, which is quicker and holds for residues too."""
        ring, form = self.arithmetic, self.mu.g.tanh_form("the Taylor series of a trajectory")
        offset, height, steepness = map(ring.number, form)
        zero, one = (np.array([ring.number(mpq(c))], ring.dtype) for c in (0, 1))
        x = np.array([ring.number(c) for c in start], ring.dtype)
        inputs = unit_inputs(self.mu, start)
        # y = tanh(steepness·z) has y' = steepness·slope·z', where slope = 1 - y².
        y, slope, velocity = np.zeros((3, order + 1, len(inputs)), ring.dtype)
        y[0], slope[0] = zip(
            *(ring.tanh_and_slope(z * form.steepness) for z in inputs), strict=True
        )
        is_tanh = self.mu.g is TANH
        for k in range(order + 1):
            units = y[k] if is_tanh else ring.reduced(y[k] * height + (0 if k else offset))
            outputs = np.concatenate([zero if k else one, units])
            yield x, outputs
            if k == order:
                return
            dx = self._field(np.concatenate([x, outputs]))
            x, velocity[k] = ring.divided(dx, k + 1), np.concatenate([dx, self._hidden(dx)])
            if not is_tanh:
                velocity[k] = ring.reduced(velocity[k] * steepness)
            y[k + 1] = ring.divided(ring.column_sums(slope[: k + 1], velocity[k::-1]), k + 1)
            half = k // 2 + 1
            square = 2 * ring.column_sums(y[:half], y[k + 1 : k + 1 - half : -1])
            if k % 2:
                square += y[half] * y[half]
            slope[k + 1] = ring.reduced(-square)


class Span:
    """Rows proved independent: their minor on the columns ``pivots`` is not 0."""

    def __init__(self, arithmetic: Arithmetic, width: int) -> None:
        self.arithmetic = arithmetic
        self.pivots: list[int] = []
        self._free = list(range(width))
        self._rest = np.zeros((0, width), arithmetic.dtype)
        """The reduced echelon form, on the columns without a pivot."""

    def add(self, row: Array) -> bool:
        """Keep the row if it is proved to lie outside the span so far."""
        [rest] = self._remainders(row[None])
        place = self.arithmetic.pivot(rest)
        if place is None:
            return False
        lead = self.arithmetic.divided(np.delete(rest, place), rest[place])
        self._take([place], lead[None])
        return True

    def extend(self, rows: Sequence[Array]) -> list[bool]:
        """``add`` for each in turn. The rows so far are gone through once for all of them."""
        block = Span(self.arithmetic, len(self._free))
        kept = list(map(block.add, self._remainders(np.array(rows))))
        if block.pivots:
            self._take(block.pivots, block._rest)
        return kept

    def _remainders(self, rows: Array) -> Array:
        """What is left of these rows once the pivots are cleared, on the other columns."""
        ring, rest = self.arithmetic, rows[:, self._free]
        if self.pivots and self._free:
            return ring.reduced(rest - ring.product(rows[:, self.pivots], self._rest))
        return rest

    def _take(self, places: list[int], leads: Array) -> None:
        """New pivots at these places among the free columns, with their rows on the others."""
        ring = self.arithmetic
        above = np.delete(self._rest, places, axis=1) - ring.product(self._rest[:, places], leads)
        self._rest = np.vstack([ring.reduced(above), leads])
        self.pivots += [self._free[place] for place in places]
        for place in sorted(places, reverse=True):
            del self._free[place]

    def null_vectors(self) -> list[list[Any]]:
        """For each column without a pivot, the vector orthogonal to the rows that is 1 there."""
        vectors = np.zeros((len(self._free), len(self._free) + len(self.pivots)), self._rest.dtype)
        vectors[range(len(self._free)), self._free] = 1
        vectors[:, self.pivots] = self.arithmetic.reduced(-self._rest.T)
        return list(map(list, vectors))


def height(values: Iterable[Scalar]) -> int:
    """The bits of the longest rational written in these values: a guide to a first precision."""
    longest = 0
    for x in paced(set(paced(values, 1)), 10):
        if isinstance(x, Real):
            inner = [*x.num.values(), *x.den.values(), *(atom.arg for atom in atoms(x))]
            longest = max(longest, height(inner))
        else:
            longest = max(longest, x.numerator.bit_length(), x.denominator.bit_length())
    return longest
