"""From a proved zero to an ``Equilibrium``: its digits, its exact value, and its stability."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from flint import arb, arb_mat, fmpq_mat
from gmpy2 import mpq

from ...exact import points
from ...exact.balls import enclose, precision, rising, to_fmpq, to_mpq
from ...exact.decide import sign, vanishes
from ...exact.linear import is_rational
from ...exact.linear_relations import rational_relations, unrelated
from ...exact.real import ZERO, Scalar, parameter
from ...exact.vectors import Vector
from ...model.enclosures import enclosures
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.boxes import BallVector, inside, overlap, places, width
from ...numerics.guesses import simple_fraction
from ...numerics.krawczyk import isolate
from ...numerics.rounding import Floats
from ...numerics.spectrum import FLOAT_BITS, Eigenvalue, eigenvalues, imaginary_count
from ...numerics.stacks import eigenvalue_discs
from ...runtime.budget import current, spend
from ...runtime.errors import Undecided
from ..field import Field
from .equilibrium import Disc, Equilibrium
from .search import Zero
from .space import Subspace

_Stability: TypeAlias = tuple[int | None, bool | None, tuple[Eigenvalue | Disc, ...]]
"""The last fields of an ``Equilibrium``."""

_ZERO_BELOW, _MOST_DENOMINATOR, _CLOSE = 1e-9, 10**7, 1e-15
"""For guessing an exact equilibrium, which is then proved or dropped."""
_LEAST_DIGITS = 15
"""Of each zero, whatever is asked: its eigenvalues need them."""
_ENTRIES = 2**18
"""Of the Jacobians whose eigenvalues are found together."""
_FEW_STATES, _SHARP = 24, 1e-10
"""With so few states, Arb takes over if doubles give an eigenvalue less sharply than this."""


class Describer:
    """For zeros of ``space.field``. ``depth`` is in binary places, and limits each refinement."""

    def __init__(
        self, field: Field, space: Subspace, bounds: points.Box | None, digits: int, depth: int
    ) -> None:
        self.field, self.space, self.bounds = field, space, bounds
        self.digits, self.depth = digits, depth

    def described(self, zeros: list[Zero]) -> Iterator[Equilibrium | Undecided | None]:
        """For each zero: the equilibrium, or why there is none yet, or None outside the box."""
        batch = 1 + _ENTRIES // self.field.n**2
        for start in range(0, len(zeros), batch):
            some = zeros[start : start + batch]
            spots = np.array([list(map(float, zero.box)) for zero in some])
            located = list(map(self._located, some, map(all, _look_rational(spots).tolist())))
            quick = iter(self._in_doubles([x[1] for x in located if isinstance(x, tuple)]))
            for entry in located:
                if isinstance(entry, tuple):
                    zero, x, exact = entry
                    stability = next(quick) or self._stability(zero, exact)
                    yield Equilibrium(enclosures(x), exact, *stability, self.digits)
                else:
                    yield entry

    def _located(
        self, zero: Zero, may_be_exact: bool
    ) -> tuple[Zero, BallVector, Vector | None] | Undecided | None:
        try:
            rough = zero
            zero, x = self._sharpened(zero, places(max(self.digits, _LEAST_DIGITS)))
            # The look at a zero that was not yet sharp tells nothing.
            exact = self._recognised(zero, x) if may_be_exact or zero is not rough else None
            if self.bounds is not None and not self._is_within(zero, exact, self.bounds):
                return None
            if exact is not None:
                with precision(self.field.working(x, 4 * self.depth)):
                    x = list(map(enclose, exact))
        except Undecided as error:
            return error
        return zero, x, exact

    def _in_doubles(self, boxes: list[BallVector]) -> list[_Stability | None]:
        """The stability at each of these points, where doubles decide it."""
        found: list[_Stability | None] = [None] * len(boxes)
        if not boxes:
            return found
        try:
            with current().overtime().enforced(), arithmetic():
                spend()
                x = BallArray.of_arb([side for box in boxes for side in box])
                jacobians = self.field.cells.slopes(x.reshape(-1, self.field.n))
                if not len(usable := np.flatnonzero(np.isfinite(jacobians.rad).all((1, 2)))):
                    return found
                centres, radii, is_real = eigenvalue_discs(jacobians[usable])
        except (Undecided, np.linalg.LinAlgError):
            return found
        decided = (np.abs(centres.real) > radii).all(1)
        if self.field.n <= _FEW_STATES:
            decided &= (radii < _SHARP * np.abs(centres)).all(1)
        order = np.lexsort([-centres.imag, -centres.real])
        discs = [np.take_along_axis(x, order, 1).tolist() for x in (centres, radii, is_real)]
        unstable = (centres.real > 0).sum(1).tolist()
        for k in np.flatnonzero(decided).tolist():
            found[usable[k]] = unstable[k], True, tuple(zip(*(x[k] for x in discs), strict=True))
        return found

    def _sharpened(self, zero: Zero, wanted: int) -> tuple[Zero, BallVector]:
        """The zero, and a box of radius below 2^-wanted around it in all the states."""
        if self.space.embedding is None and width(zero.box) <= -wanted:
            return zero, zero.box
        for extra in (0, *rising(4 * self.depth, 16)):
            if better := zero.sharpened(self.space.field, wanted + extra):
                x = self.space.lift(better.box, wanted + extra)
                if width(x) <= -wanted:
                    return better, x
        raise Undecided("an equilibrium could not be refined")

    def _recognised(self, zero: Zero, x: BallVector) -> Vector | None:
        """A simple rational point that is an equilibrium in the zero's region, so is the zero."""
        guess = tuple(map(simple_rational, x))
        with precision(4 * self.depth):
            balls = list(map(enclose, guess))
            kept = tuple(guess[j] for j in self.space.kept)
            is_inside = inside([balls[j] for j in self.space.kept], zero.region)
            if not overlap(balls, x) or not (is_inside or kept == zero.exact):
                return None
        return guess if all(map(vanishes, self.field.exact_values(guess))) else None

    def _is_within(self, zero: Zero, exact: Vector | None, bounds: points.Box) -> bool:
        if exact is not None:
            sides = zip(exact, bounds, strict=True)
            return all(sign(c - low) >= 0 and sign(high - c) >= 0 for c, (low, high) in sides)
        for bits in rising(4 * self.depth):
            zero, x = self._sharpened(zero, bits)
            on_edge = {}
            with precision(self.field.working(x, 2 * bits)):
                for j, (c, (low, high)) in enumerate(zip(x, bounds, strict=True)):
                    if c < enclose(low) or c > enclose(high):
                        return False
                    if not c > enclose(low):
                        on_edge[j] = low
                    elif not c < enclose(high):
                        on_edge[j] = high
            if not on_edge or self._lies_on(zero, x, on_edge):
                return True
        raise Undecided("an equilibrium is too close to the edge of the box; move the edge")

    def _lies_on(self, zero: Zero, x: BallVector, edge: dict[int, Scalar]) -> bool:
        """Whether the zero is proved to have these exact coordinates.

        That works where as many equations as there are fixed coordinates vanish identically, or
        are rational combinations of the others.
        """
        states = tuple(edge.get(j, parameter(f"x{j}")) for j in range(self.field.n))
        field = [ZERO if vanishes(f) else f for f in self.field.exact_values(states)]
        rows = unrelated(rational_relations([field], len(field)), len(field))
        restricted = _RestrictedField(self.field, edge, rows)
        if len(rows) != len(restricted.free):
            return False
        bits = int(min(-width(x), 4 * self.depth)) + 16
        free = isolate(restricted, [x[j] for j in restricted.free], bits) if rows else []
        if free is None:
            return False
        whole = restricted.filled(free, bits)
        return inside([whole[j] for j in self.space.kept], zero.region)

    def _stability(self, zero: Zero, exact: Vector | None) -> _Stability:
        """In Arb, at a rising precision."""
        spectrum, neutral = None, None
        for bits in rising(4 * self.depth, FLOAT_BITS):
            try:
                spend()
                zero, x = self._sharpened(zero, bits + self.field.guard)
            except Undecided:
                break
            spectrum = eigenvalues(self.field.jacobian(x, bits), bits) or spectrum
            if spectrum is None:
                continue
            unclear = sum(not (z.real > 0 or z.real < 0) for z in spectrum)
            if unclear and neutral is None and exact is not None:
                neutral = self._neutral(exact)
            if unclear in (0, neutral):
                return sum(z.real > 0 for z in spectrum), not unclear, _listed(spectrum)
        return None, False if neutral or zero.exact else None, _listed(spectrum or [])

    def _neutral(self, x: Vector) -> int | None:
        """How many eigenvalues lie on the imaginary axis, if the Jacobian is rational."""
        try:
            jacobian = self.field.exact_jacobian(x)
        except Undecided:  # the activation has no exact slope
            return None
        if not is_rational(jacobian):
            return None
        matrix = fmpq_mat([list(map(to_fmpq, row)) for row in jacobian])
        zeros = next(k for k, term in enumerate(matrix.charpoly().coeffs()) if term)
        return zeros + imaginary_count(matrix)


class _RestrictedField:
    """Some rows of a field, with some states fixed."""

    def __init__(self, field: Field, fixed: dict[int, Scalar], rows: list[int]) -> None:
        self.field, self.fixed, self.rows = field, fixed, rows
        self.free = [j for j in range(field.n) if j not in fixed]

    def filled(self, x: BallVector, bits: int) -> BallVector:
        rest = iter(x)
        with precision(self.field.working(x, 2 * bits)):
            fixed = {j: enclose(value) for j, value in self.fixed.items()}
        return [fixed[j] if j in fixed else next(rest) for j in range(self.field.n)]

    def values(self, x: BallVector, bits: int) -> BallVector:
        field = self.field.values(self.filled(x, bits), bits)
        return [field[i] for i in self.rows]

    def jacobian(self, x: BallVector, bits: int) -> arb_mat:
        slopes = self.field.jacobian(self.filled(x, bits), bits)
        return arb_mat([[slopes[i, j] for j in self.free] for i in self.rows])


def _look_rational(x: Floats) -> np.ndarray:
    """Whether a short continued fraction gives each float, which rules out most at little cost."""
    with np.errstate(all="ignore"):
        rest, before, denominators = x % 1, np.zeros_like(x), np.ones_like(x)
        found = ~np.isfinite(x)
        while (waiting := ~found & (denominators <= _MOST_DENOMINATOR)).any():
            missed = np.abs(x - np.rint(x * denominators) / denominators)
            found |= waiting & (missed <= _CLOSE * (1 + np.abs(x)))
            whole, rest = np.divmod(1 / rest, 1)
            before, denominators = denominators, whole * denominators + before
    return np.asarray(found)


def simple_rational(x: arb) -> mpq:
    return ZERO if abs(x.mid()) < _ZERO_BELOW else simple_fraction(to_mpq(x), _MOST_DENOMINATOR)


def _listed(spectrum: list[Any]) -> tuple[Eigenvalue, ...]:
    ordered = sorted(spectrum, key=lambda z: (-float(f"{float(z.real):.8e}"), -float(z.imag)))
    return tuple(map(Eigenvalue.of, ordered))
