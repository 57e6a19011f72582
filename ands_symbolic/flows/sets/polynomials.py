"""Polynomials in the start's coordinates s and a step's time τ, all of them in [-1, 1].

A polynomial is a row of floats, which are its exact coefficients; arrays hold one in each row.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...numerics.jets import exponents
from ...numerics.rounding import Floats, safe, slack
from ...runtime.lazy import cached_property

_ROUNDS, _MOST_PARTS = 12, 64
"""``Basis.highest`` halves this often, and keeps about this many parts for each polynomial."""
_SHARP = 1 / 256
"""It stops when the bound is within this share of the polynomial's variation."""


class Basis:
    """The monomials s^α·τ^k with |α| <= ``order`` and |α| + k <= ``degree``. The first is 1.

    Make one with ``basis``. Those without τ are *still*: a set at one moment has only these.
    """

    def __init__(self, variables: int, order: int, degree: int) -> None:
        self.variables, self.order, self.degree = variables, order, degree
        self.still = exponents(variables, order).astype(np.intp)
        terms = [
            (j, k)
            for k in range(degree + 1)
            for j, powers in enumerate(self.still)
            if powers.sum() + k <= degree
        ]
        self.still_part, self.time_power = np.array(terms).T
        self.powers = np.column_stack([self.still[self.still_part], self.time_power])
        self.size = len(terms)
        self._places = {tuple(row): m for m, row in enumerate(self.powers.tolist())}
        self.time = len(self.still)
        """The place of τ, which follows the still monomials."""
        self.time_squared = terms.index((0, 2))
        self.rounding = slack(self.size + degree)
        """Covers the relative error of any one operation here."""

        in_start, in_all = self.powers[:, :-1].sum(1), self.powers.sum(1)
        kept = (in_start[:, None] + in_start <= order) & (in_all[:, None] + in_all <= degree)
        self._left, self._right = np.nonzero(kept)
        targets = self._found(self.powers[self._left] + self.powers[self._right])
        self._collect = csr_array((np.ones(len(targets)), (targets, np.arange(len(targets)))))
        """Adds the product of each pair of terms to its monomial."""
        self._missed = np.where(kept, self.rounding, 1.0)

        at_end = np.equal.outer(self.still_part, np.arange(len(self.still))) * 1.0
        self.at_end, self.at_start = at_end, at_end * (-1.0) ** self.time_power[:, None]
        """Multiplying by these sets τ to 1 or to -1."""
        self._even = ~(self.powers % 2).any(1)

    def __reduce__(self) -> tuple[Any, ...]:
        return basis, (self.variables, self.order, self.degree)

    def _found(self, powers: np.ndarray) -> np.ndarray:
        return np.array([self._places[tuple(row)] for row in powers.tolist()], np.intp)

    def moving(self, still: Floats) -> Floats:
        """Still polynomials as ones of the whole basis."""
        return np.hstack([still, np.zeros((len(still), self.size - self.time))])

    def factor(self, b: Floats) -> tuple[Floats, Floats]:
        """Polynomials, prepared for ``times``."""
        return b.T.take(self._right, 0), np.abs(b) @ self._missed

    def times(self, a: Floats, factor: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        """Products row by row, and bounds on the terms outside the basis and on the rounding."""
        pairs = a.T.take(self._left, 0)
        pairs *= factor[0]
        return (self._collect @ pairs).T, np.vecdot(np.abs(a), factor[1])

    def derivative(self, a: Floats) -> Floats:
        """In τ. Each coefficient is rounded once."""
        found = np.zeros_like(a)
        found[:, self._lowered] = a[:, self.time :] * self.time_power[self.time :]
        return found

    @cached_property
    def _lowered(self) -> np.ndarray:
        return self._found(self.powers[self.time :] - np.eye(self.variables + 1, dtype=int)[-1])

    def restriction(self, variable: int, centre: float, radius: float) -> Floats:
        """Multiplying by this puts centre + radius·v for a variable v; τ is the last one.

        If |centre| + radius <= 1, that does not raise the sum of the coefficients' sizes.
        """
        rows, columns, lost, left, binomials = _substitution(self, variable)
        centres, radii = (np.cumprod([1.0] + [x] * self.degree) for x in (centre, radius))
        matrix = np.zeros((self.size, self.size))
        matrix[rows, columns] = binomials * centres[lost] * radii[left]
        return matrix

    def plainly_highest(self, a: Floats) -> Floats:
        """Upper bounds, term by term."""
        terms = np.where(self._even, np.maximum(a, 0), np.abs(a))[:, 1:].sum(1)
        return a[:, 0] + safe(terms + self.rounding * np.abs(a).sum(1))

    def highest(self, a: Floats) -> Floats:
        """Sharp upper bounds: go to the face where a variable is monotone, and else halve it."""
        count, sizes = len(a), np.abs(a).sum(1)
        tolerance = _SHARP * np.abs(a[:, 1:]).sum(1)
        owners, bounds, seen = np.arange(count), np.full(count, -np.inf), a[:, 0].copy()
        for round_ in range(_ROUNDS + 1):
            a = self._on_faces(a)
            tops = self.plainly_highest(a)
            np.fmax.at(seen, owners, a[:, 0])
            unsettled = tops > seen[owners] + tolerance[owners]
            unsettled &= round_ < _ROUNDS and unsettled.sum() <= _MOST_PARTS * count
            np.maximum.at(bounds, owners[~unsettled], tops[~unsettled])
            if not unsettled.any():
                break
            a, owners = a[unsettled], np.tile(owners[unsettled], 2)
            cuts = (np.abs(a) @ (self.powers * (self.powers.sum(1) > 1)[:, None])).argmax(1)
            a, cuts, sides = np.vstack([a, a]), np.tile(cuts, 2), np.repeat([-0.5, 0.5], len(a))
            for variable, side in set(zip(cuts.tolist(), sides.tolist(), strict=True)):
                rows = (cuts == variable) & (sides == side)
                a[rows] = a[rows] @ _usual_restriction(self, variable, side, 0.5)
        restrictions = (_ROUNDS + 1) * (self.variables + 2)
        return np.asarray(bounds + safe(restrictions * self.rounding * sizes))

    def _on_faces(self, a: Floats) -> Floats:
        """Polynomials with the same maxima: a variable whose slope keeps its sign is set to ±1."""
        a = a.copy()
        for variable, place in enumerate([*range(1, self.variables + 1), self.time]):
            slopes = a[:, place].copy()
            monotone = 2 * np.abs(slopes) > safe(np.abs(a) @ self.powers[:, variable])
            for side in (-1.0, 1.0):
                if (rows := monotone & (slopes * side > 0)).any():
                    a[rows] = a[rows] @ _usual_restriction(self, variable, side, 0.0)
        return a


@functools.lru_cache(maxsize=32)
def basis(variables: int, order: int, degree: int) -> Basis:
    """``order`` must be below ``degree``, which is at least 2, and positive if there are variables.

    >>> basis(1, 1, 2).powers.tolist()
    [[0, 0], [1, 0], [0, 1], [1, 1], [0, 2]]
    """
    return Basis(variables, order, degree)


def size(variables: int, order: int, degree: int) -> int:
    """The number of monomials in that basis, for at least one variable."""
    return sum(math.comb(variables + k - 1, k) * (degree - k + 1) for k in range(order + 1))


def products(variables: int, order: int, degree: int) -> int:
    """The pairs of terms that one product in that basis multiplies."""
    return sum(
        math.comb(2 * variables + k - 1, k) * math.comb(degree - k + 2, 2) for k in range(order + 1)
    )


@functools.lru_cache(maxsize=64)
def _substitution(terms: Basis, variable: int) -> tuple[np.ndarray, ...]:
    """The entries of a restriction: where, the powers of centre and radius, and the binomial."""
    whole = terms.powers[:, variable]
    rows, left = np.nonzero(np.arange(terms.degree + 1) <= whole[:, None])
    lowered = terms.powers[rows]
    lowered[:, variable] = left
    binomials = np.array(list(map(math.comb, whole[rows].tolist(), left.tolist())), float)
    return rows, terms._found(lowered), whole[rows] - left, left, binomials


@functools.lru_cache(maxsize=48)
def _usual_restriction(terms: Basis, variable: int, centre: float, radius: float) -> Floats:
    return terms.restriction(variable, centre, radius)
