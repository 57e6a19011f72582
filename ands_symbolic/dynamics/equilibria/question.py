"""All equilibria of a field, each proved unique in its box (section 2.3 counts them)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq_mat
from gmpy2 import mpq

from ...algebra.operations import eliminate
from ...exact import points
from ...exact.balls import enclose, precision, rising, to_fmpq, to_mpq
from ...exact.decide import sign, vanishes
from ...exact.enclosure import UNBOUNDED, Enclosure
from ...exact.linear import is_rational
from ...exact.linear_relations import rational_relations, unrelated
from ...exact.reading import Vector
from ...exact.real import ZERO, Scalar, parameter
from ...exact.writing import brief, text
from ...fields.field import Field
from ...fields.network import NetworkField
from ...fields.of_model import field_of
from ...model.enclosures import enclosures, vector_json, vector_text
from ...model.pair import Pair, as_system
from ...model.representation import Representation
from ...model.result import BALL_ARITHMETIC, KRAWCZYK, InSymPy, Json, shortened
from ...model.system import SmoothSystem
from ...model.verdict import Verdict
from ...numerics.boxes import BallVector, finite, inside, merged, overlap, places, width
from ...numerics.krawczyk import isolate
from ...numerics.large import apart_if_large
from ...numerics.spectrum import FLOAT_BITS, Eigenvalue, eigenvalues, imaginary_count
from ...runtime.budget import Budget, Progress, current, long_call, spend
from ...runtime.errors import Undecided
from ...runtime.options import checked_digits
from .search import FIRST_PLACES, Zero, ZeroSearch
from .space import Subspace, bounding_box, cover

DEPTH = 256
"""Equilibria, or signs of eigenvalues, are told apart down to 2^-DEPTH, or the digits asked."""

_ZERO_BELOW, _MOST_DENOMINATOR = 1e-9, 10**7
"""For guessing an exact equilibrium, which is then proved or dropped."""

_DEGENERATE = "a region is left that may hold degenerate or non-isolated equilibria"
_UNDEFINED = "the field is not shown to be smooth on all of the box, so choose one in its domain"
_MOST_PROBED = 16
"""Of the boxes that are left over, to choose between those two reasons."""


@dataclass(frozen=True, repr=False)
class Equilibrium:
    point: tuple[Enclosure, ...]
    """A box that holds this equilibrium, and no other that is listed."""
    _exact: Vector | None
    """The point itself, if it was recognised and the field proved to vanish there."""
    unstable: int | None
    """Eigenvalues with a positive real part, with multiplicity; None if that is not proved."""
    hyperbolic: bool | None
    """False if an eigenvalue is proved to lie on the imaginary axis."""
    eigenvalues: tuple[Eigenvalue, ...]
    """Of the Jacobian, by falling real part, as sharp as deciding their signs made them."""
    digits: int | None
    """Digits to print; all of them, where that is needed to tell it from a neighbour."""

    exact = InSymPy()

    @property
    def kind(self) -> str:
        if self.unstable is None:
            return "stability not decided"
        count = f"{self.unstable} unstable direction{'s' * (self.unstable != 1)}"
        if not self.hyperbolic:
            return f"not hyperbolic (eigenvalues on the imaginary axis), {count}"
        name = "source" if self.unstable == len(self.point) else "saddle"
        return f"{name}, {count}" if self.unstable else "stable"

    def to_json(self) -> Json:
        return {
            "point": vector_json(self.point, self.digits),
            "unstable": self.unstable,
            "hyperbolic": self.hyperbolic,
            "exact": None if self._exact is None else list(map(text, self._exact)),
            "eigenvalues": [z.to_json(self.digits) for z in self.eigenvalues],
        }

    def __repr__(self) -> str:
        if self._exact is None:
            return f"{vector_text(self.point, self.digits)}: {self.kind}"
        return f"({', '.join(map(brief, self._exact))}) exactly: {self.kind}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Equilibria(Verdict):
    """The claim that these are all the equilibria. Those listed exist, whatever the status."""

    equilibria: tuple[Equilibrium, ...] = ()
    remaining: tuple[tuple[Enclosure, ...], ...] = ()
    """Boxes that hold any equilibria that are not listed; unbounded if no bound was found."""
    rests_on: tuple[str, ...] = (KRAWCZYK, BALL_ARITHMETIC)

    def details(self) -> Json:
        return {
            "equilibria": [e.to_json() for e in self.equilibria],
            "remaining": [[x.to_json() for x in box] for box in self.remaining],
        }

    def lines(self) -> list[str]:
        left = [f"left over: {vector_text(box, None)}" for box in self.remaining]
        return [*shortened(list(map(repr, self.equilibria)), 100), *left]


@long_call
def equilibria(
    model: Representation | Pair | SmoothSystem,
    box: Any = None,
    *,
    digits: int = 15,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Equilibria:
    """Every equilibrium, in all of space or in a closed ``box`` such as ``"-1:1,-2:2"``.

    A box is needed unless the field is L x plus bounded terms, with L invertible. A degenerate or
    non-isolated equilibrium gives unknown. A field that depends on the time is refused.

    >>> from ands_symbolic import Representation
    >>> equilibria(Representation([[0, 2]]), digits=5)
    proved: there are exactly 3 equilibria
    (-1.915008 ± 4.9e-8): stable
    (0) exactly: source, 1 unstable direction
    (1.915008 ± 4.9e-8): stable
    Rests on: the Krawczyk test; ball arithmetic (Arb).
    """
    budget, mu = Budget(timeout, progress), as_system(model)
    mu.require_numbers("equilibria")
    bounds = None if box is None else points.box(box, mu.n)
    digits = checked_digits(digits)
    try:
        with budget.overtime().enforced():
            everywhere = enclosures(cover(mu, bounds))
    except Undecided:
        everywhere = (UNBOUNDED,) * mu.n
    try:
        with budget.enforced():
            return apart_if_large(mu.n, partial(_counted, mu, bounds), digits)
    except Undecided as error:
        return Equilibria(status="unknown", reason=str(error), remaining=(everywhere,))


def _counted(
    mu: Representation | SmoothSystem, bounds: points.Box | None, digits: int
) -> Equilibria:
    spend()
    field = field_of(mu, "equilibria")
    if isinstance(field, NetworkField) and field.model.g.reflection is not None:
        # Units that cancel would each bring an error of their own into the search.
        field = NetworkField(eliminate(field.model).model)
    return _EquilibriumFinder(field, bounds, digits).find()


class _EquilibriumFinder:
    def __init__(self, field: Field, bounds: points.Box | None, digits: int) -> None:
        self.field, self.bounds, self.digits = field, bounds, digits
        self.space = Subspace.of(self.field)
        self.depth = max(DEPTH, places(digits))

    def find(self) -> Equilibria:
        if self.bounds is None:
            whole, start = None, bounding_box(self.space.field)
        else:
            with precision(self.depth):
                whole = [enclose(low).union(enclose(high)) for low, high in self.bounds]
            start = [whole[j] for j in self.space.kept]
        search = ZeroSearch(self.space.field, start, self.depth)
        found, doubts, undescribed = [], [], []
        # Each zero is described as it is found, so that the time limit loses none of them.
        for zero in search.run():
            try:
                found += self._described(zero)
            except Undecided as error:
                doubts.append(str(error))
                undescribed.append(zero.box)
        with current().overtime().enforced(), precision(4 * self.depth):
            left = [self.space.lift(z, self.depth) for z in merged(search.left)]
            left = [x for x in left if whole is None or overlap(x, whole)]
            if left:
                doubts.insert(0, search.obstacle or self._why_left(search.left))
            left += [self.space.lift(z, self.depth) for z in undescribed]
        # Rounding keeps noise in a shared coordinate from deciding the order.
        found.sort(key=lambda e: [round(float(x), 12) for x in e.point])
        return self._verdict(_told_apart(found, self.digits), left, doubts)

    def _why_left(self, boxes: list[BallVector]) -> str:
        is_defined = isinstance(self.field, NetworkField) or all(
            finite(self.field.values(box, FIRST_PLACES)) for box in boxes[:_MOST_PROBED]
        )
        return _DEGENERATE if is_defined else _UNDEFINED

    def _verdict(
        self, found: list[Equilibrium], left: list[BallVector], doubts: list[str]
    ) -> Equilibria:
        count, where = len(found), "" if self.bounds is None else " in the box"
        number = "1 equilibrium" if count == 1 else f"{count} equilibria"
        reason = f"there {'is' if count == 1 else 'are'} exactly {number}{where}"
        undecided = sum(e.unstable is None for e in found)
        if left:
            reason = f"{'; '.join(dict.fromkeys(doubts))}; {number} proved elsewhere{where}"
        elif undecided:
            reason += f", but the unstable directions of {undecided} could not be counted"
            near = "an eigenvalue is not shown to be off the imaginary axis"
            reason += f", as {near if current().remaining() else 'the time limit passed'}"
        return Equilibria(
            status="unknown" if left or undecided else "proved",
            reason=reason,
            equilibria=tuple(found),
            remaining=tuple(map(enclosures, left)),
        )

    def _described(self, zero: Zero) -> list[Equilibrium]:
        """This equilibrium, unless it lies outside the user's box."""
        zero, x = self._sharpened(zero, max(FIRST_PLACES, places(self.digits)))
        exact = self._recognised(zero, x)
        if self.bounds is not None and not self._is_within(zero, exact, self.bounds):
            return []
        if exact is not None:
            with precision(self.field.working(x, 4 * self.depth)):
                x = list(map(enclose, exact))
        return [Equilibrium(enclosures(x), exact, *self._stability(zero, exact), self.digits)]

    def _sharpened(self, zero: Zero, wanted: int) -> tuple[Zero, BallVector]:
        """The zero, and a box of radius below 2^-wanted around it in all the states."""
        for extra in (0, *rising(4 * self.depth, 16)):
            if better := zero.sharpened(self.space.field, wanted + extra):
                x = self.space.lift(better.box, wanted + extra)
                if width(x) <= -wanted:
                    return better, x
        raise Undecided("an equilibrium could not be refined")

    def _recognised(self, zero: Zero, x: BallVector) -> Vector | None:
        """A simple rational point that is an equilibrium in the zero's region, so is the zero."""
        guess = tuple(map(_simple_rational, x))
        with precision(4 * self.depth):
            balls = list(map(enclose, guess))
            if not overlap(balls, x) or not inside(
                [balls[j] for j in self.space.kept], zero.region
            ):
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

    def _stability(
        self, zero: Zero, exact: Vector | None
    ) -> tuple[int | None, bool | None, tuple[Eigenvalue, ...]]:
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
        return None, False if neutral else None, _listed(spectrum or [])

    def _neutral(self, x: Vector) -> int | None:
        """How many eigenvalues lie on the imaginary axis, if the Jacobian is rational.

        The Krawczyk test has shown it to be invertible, so these are pairs ±iω with ω > 0.
        """
        try:
            jacobian = self.field.exact_jacobian(x)
        except Undecided:  # the activation has no exact slope
            return None
        if not is_rational(jacobian):
            return None
        return imaginary_count(fmpq_mat([list(map(to_fmpq, row)) for row in jacobian]))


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


def _told_apart(found: list[Equilibrium], digits: int) -> list[Equilibrium]:
    spots = np.array([list(map(float, e.point)) for e in found]).clip(-1e300, 1e300)
    gap = 10.0 ** -min(digits, 14)
    crowds = (np.isclose(spots, x, rtol=gap, atol=gap).all(axis=1).sum() for x in spots)
    return [e if k == 1 else replace(e, digits=None) for e, k in zip(found, crowds, strict=True)]


def _simple_rational(x: arb) -> mpq:
    if abs(x.mid()) < _ZERO_BELOW:
        return mpq(0)
    middle = to_mpq(x)
    return mpq(
        Fraction(int(middle.numerator), int(middle.denominator)).limit_denominator(
            _MOST_DENOMINATOR
        )
    )


def _listed(spectrum: list[Any]) -> tuple[Eigenvalue, ...]:
    ordered = sorted(spectrum, key=lambda z: (-float(f"{float(z.real):.8e}"), -float(z.imag)))
    return tuple(map(Eigenvalue.of, ordered))
