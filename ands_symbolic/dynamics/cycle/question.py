"""A proof that a periodic orbit exists, as the thesis cites for Example 12.

On a section x_j = c, a zero of (x, T) -> φ^T(x) - x is a fixed point of a Poincaré map. The
Krawczyk test encloses one; the rest of this file shows what that zero means.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from flint import acb, arb, arb_mat, fmpz

from ...exact import points
from ...exact.balls import enclose, precision
from ...exact.enclosure import Enclosure
from ...exact.functions import require
from ...exact.real import Scalar
from ...exact.writing import brief, text
from ...fields.field import Field
from ...fields.network import NetworkField
from ...fields.numeric import to_float
from ...flows.sketch import sketch, with_derivative
from ...flows.taylor.orbit import TaylorOrbit
from ...flows.taylor.step import TooWide
from ...model.enclosures import enclosures, shown, vector_json, vector_text
from ...model.pair import Pair, as_representation
from ...model.representation import Representation
from ...model.result import BALL_ARITHMETIC, KRAWCZYK, InSymPy, Json, shortened
from ...model.verdict import Verdict
from ...numerics.boxes import BallVector, inside, magnitude, overlap, places, width
from ...numerics.krawczyk import isolate_cheaply
from ...numerics.large import apart_if_large
from ...numerics.spectrum import Eigenvalue, eigenvalues
from ...runtime.budget import Budget, Progress, long_call, spend
from ...runtime.errors import BadInput, Undecided
from ...runtime.options import checked_digits
from .search import plain_section, rising_through, settle, shoot

_GUESS_BITS = 64
"""Holds a float, with room for a few operations."""
_SPARE_BITS = 8
"""Beyond those that are needed, since the errors of an orbit's steps add up."""
_LOST_BITS, _LOST_PER_STATE, _MOST_LOST, _SHARPENINGS = 20, 4, 100, 3
"""The multipliers lose more bits the more of them there are, and each further round costs most."""
_SMALLEST_CUBE = 1024
"""Cubes in which the orbit cannot close are sought down to a radius of 2^-this."""

_MOST_ROUNDS = 100_000
"""Of a shorter orbit within the period, up to which they are ruled out."""
_NOT_ISOLATED = "one was seen, but not isolated; a second multiplier may be 1, as in a family"


@dataclass(frozen=True, kw_only=True, repr=False)
class Cycle(Verdict):
    """The claim that a non-constant periodic orbit passes through ``point``.

    That the given trajectory tends to this orbit is seen in floating point, and is not claimed.
    """

    period: Enclosure | None = None
    least: bool | None = None
    """Whether ``period`` is proved to be the least period, and not just a multiple of it."""
    point: tuple[Enclosure, ...] = ()
    _section: tuple[str, Scalar] | None = None
    """The state that has an exact value at ``point``, and that value, through which it rises."""
    multipliers: tuple[Eigenvalue, ...] = ()
    """The trivial multiplier 1, then those of the Poincaré map by falling modulus."""
    stable: bool | None = None
    """True if the orbit attracts; False if a multiplier is outside the unit circle; else None."""
    digits: int = 15
    rests_on: tuple[str, ...] = (KRAWCZYK, BALL_ARITHMETIC)

    section = InSymPy()

    def details(self) -> Json:
        return {
            "period": self.period and self.period.to_json(shown(self.digits)),
            "least": self.least,
            "point": vector_json(self.point, self.digits) or None,
            "section": self._section
            and {"state": self._section[0], "value": text(self._section[1])},
            "multipliers": [z.to_json(shown(self.digits)) for z in self.multipliers],
            "stable": self.stable,
        }

    def lines(self) -> list[str]:
        if self.period is None or self._section is None:
            return []
        doubt = "" if self.least else " (not proved to be the least period)"
        multipliers = shortened([z.text(shown(self.digits)) for z in self.multipliers])
        return [
            f"period {self.period.text(shown(self.digits))}{doubt}",
            f"through {vector_text(self.point, self.digits)}, "
            f"on {self._section[0]} = {brief(self._section[1])}",
            f"multipliers {'; '.join(multipliers)}",
        ]


@long_call
def cycle(
    model: Representation | Pair,
    start: Any,
    *,
    digits: int = 15,
    section: str | None = None,
    period: Any = None,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Cycle:
    """Prove a periodic orbit where the trajectory from ``start`` leads; finding none is unknown.

    ``section``, such as ``"x3=0"``, picks the point reported. With a guess at the ``period`` the
    orbit is sought right at ``start``, which finds unstable orbits too.

    >>> from ands_symbolic import Representation
    >>> ring = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
    >>> found = cycle(ring, "0.1,0.2,0", digits=4)
    >>> found.status, found.stable, round(float(found.period), 4)
    ('proved', True, 16.2869)
    """
    mu, budget = as_representation(model), Budget(timeout, progress)
    mu.require_numbers("cycle")
    digits = checked_digits(digits)
    first = np.array(list(map(to_float, points.point(start, mu.n, "the start"))))
    plane = None if section is None else _read_section(section, mu.states)
    if period is not None:
        period = points.number(period, "the period")
        require(period, ">", "the period must be positive, not {}")
    if mu.n == 1:
        reason = "with one state every trajectory is monotone, so none is periodic"
        return Cycle(status="refuted", reason=reason, rests_on=("uniqueness of solutions",))
    try:
        with budget.enforced():
            return apart_if_large(mu.n, partial(_sought, mu, first, plane, period), digits)
    except Undecided as error:
        return Cycle(status="unknown", reason=f"no periodic orbit was proved: {error}", rests_on=())


def _sought(
    mu: Representation,
    start: Any,
    plane: tuple[int, Scalar] | None,
    period: Scalar | None,
    digits: int,
) -> Cycle:
    system, guess, remark = _guess(mu, start, plane, period)
    return _proof(system, guess, digits, remark)


def _read_section(section: str, states: tuple[str, ...]) -> tuple[int, Scalar]:
    name, equals, value = map(str.strip, str(section).partition("="))
    if not equals or name not in states:
        raise BadInput(f"the section must give one state a value, as in {states[-1]}=0")
    return states.index(name), points.number(value, "the section")


class ReturnMap:
    """F(z) = φ^T(x) - x on the section x_j = level, where z is x with T in place of x_j."""

    def __init__(self, field: NetworkField, j: int, level: Scalar, period: float) -> None:
        self.field, self.j, self.level, self.period = field, j, level, period
        self._latest: tuple[BallVector, TaylorOrbit] | None = None

    def point(self, z: BallVector, bits: int) -> BallVector:
        with precision(self.field.working(z, bits)):
            return [*z[: self.j], enclose(self.level), *z[self.j + 1 :]]

    def _orbit(self, z: BallVector, bits: int, jacobian: bool) -> TaylorOrbit:
        if not (z[self.j] > self.period / 2 and z[self.j] < self.period * 2):
            raise Undecided(_NOT_ISOLATED)
        start = self.point(z, bits)
        return TaylorOrbit(self.field, start, bits + _SPARE_BITS, jacobian=jacobian)

    def values(self, z: BallVector, bits: int) -> BallVector:
        end = self._orbit(z, bits, False).state(z[self.j])
        return [y - x for x, y in zip(self.point(z, bits), end, strict=True)]

    def jacobian(self, z: BallVector, bits: int) -> arb_mat:
        try:
            orbit = self._orbit(z, bits, True)
            matrix = arb_mat(orbit.derivative(z[self.j]))
            velocity = self.field.values(orbit.state(z[self.j]), bits)
        except TooWide:
            return arb_mat(len(z), len(z), [arb.nan()] * len(z) ** 2)
        self._latest = z, orbit
        return self._from_monodromy(matrix, velocity)

    def estimate(self, z: BallVector) -> arb_mat:
        """The Jacobian in floating point, which costs far less and proves nothing."""
        f, x = self.field.floats, np.array(list(map(float, self.point(z, _GUESS_BITS))))
        path, monodromy = with_derivative(f, x, float(z[self.j]))
        with precision(_GUESS_BITS):
            return self._from_monodromy(arb_mat(monodromy.tolist()), f(0, path[:, -1]).tolist())

    def _from_monodromy(self, matrix: arb_mat, velocity: BallVector) -> arb_mat:
        for i, v in enumerate(velocity):
            matrix[i, i] -= 1
            matrix[i, self.j] = v
        return matrix

    def orbit_through(self, z: BallVector, bits: int) -> TaylorOrbit:
        """An orbit, with its derivative, from a box that holds z: the last one, if that does."""
        if self._latest is not None and all(map(arb.contains, self._latest[0], z)):
            return self._latest[1]
        return self._orbit(z, bits, True)


def _guess(
    mu: Representation,
    start: Any,
    plane: tuple[int, Scalar] | None,
    period: Scalar | None,
) -> tuple[ReturnMap, BallVector, str]:
    field, remark = NetworkField(mu), ""
    f = field.floats
    if period is None:
        loop, attracted = settle(f, start)
        remark = "" if attracted else "; the trajectory was not seen to settle on it"
    elif (shot := shoot(f, start, to_float(period))) is not None:
        loop = shot
    else:
        raise Undecided("none was found near this start and period")
    path = sketch(f, loop.point, loop.period, steps=10**6, tolerance=1e-12)
    j, level = plane or plain_section(path)
    if (x := rising_through(f, path, j, to_float(level))) is None:
        raise Undecided(f"the orbit seems not to cross {mu.states[j]} = {brief(level)}")
    x[j] = loop.period
    return ReturnMap(field, j, level, loop.period), [arb(float(c)) for c in x], remark


def _proof(system: ReturnMap, z: BallVector, digits: int, remark: str) -> Cycle:
    j, wanted = system.j, places(digits)
    bits = wanted + min(_LOST_BITS + _LOST_PER_STATE * len(z), _MOST_LOST)
    z, orbit, multipliers = _enclosed(system, z, bits)
    x = system.point(z, bits)
    least, divisor = _least(system.field, orbit, x, z[j], j)
    if divisor and (shorter := _shorter(system, z, divisor, digits, remark)) is not None:
        return shorter
    log_radius, before = _log_radius(multipliers), math.inf
    for _ in range(_SHARPENINGS):
        settled = _is_stable(multipliers) is not None and log_radius <= -wanted
        if multipliers and (settled or abs(log_radius - before) < 2):
            break
        bits += (
            int(min(log_radius + wanted + _SPARE_BITS, 2 * bits)) if log_radius > -wanted else bits
        )
        try:
            sharper, _, found = _enclosed(system, z, bits)
        except Undecided:
            break  # the orbit is proved already
        # These are the multipliers of the same orbit, as z holds one zero only.
        if found and inside(sharper, z):
            multipliers = found
        before, log_radius = log_radius, _log_radius(multipliers)
    if not multipliers:
        raise Undecided("its multipliers could not be enclosed")
    stable = _is_stable(multipliers)
    kind = {True: "a stable", False: "an unstable", None: "a"}[stable]
    remark += "; a multiplier is not shown to be off the unit circle" if stable is None else ""
    remark += "; its multipliers have fewer digits than asked" if log_radius > -wanted else ""
    return Cycle(
        status="proved",
        reason=f"{kind} periodic orbit exists{remark}",
        period=Enclosure.of(z[j]),
        least=least,
        point=enclosures(x),
        _section=(system.field.model.states[j], system.level),
        multipliers=tuple(map(Eigenvalue.of, [acb(1), *multipliers])),
        stable=stable,
        digits=digits,
    )


def _enclosed(
    system: ReturnMap, guess: BallVector, bits: int
) -> tuple[BallVector, TaylorOrbit, list[acb]]:
    """A box with exactly one zero, the orbit from there, and its multipliers if they are found."""
    z = isolate_cheaply(system, guess, system.estimate(guess), bits)
    if z is None:
        raise Undecided(_NOT_ISOLATED)
    j, orbit = system.j, system.orbit_through(z, bits)
    velocity = system.field.values(system.point(z, bits), bits)
    # This also shows that the orbit is not constant.
    if not velocity[j] > 0:
        raise Undecided("the orbit is not shown to rise through the section")
    with precision(system.field.working(z, bits)):
        return z, orbit, _multipliers(orbit.derivative(z[j]), velocity, j, bits)


def _log_radius(multipliers: list[acb]) -> float:
    return width([part for m in multipliers for part in (m.real, m.imag)])


def _shorter(
    system: ReturnMap, z: BallVector, divisor: int, digits: int, remark: str
) -> Cycle | None:
    """The proof for a guess that went round several times, made again for fewer rounds."""
    j, period = system.j, system.period / divisor
    with precision(_GUESS_BITS):
        guess = [*z[:j], z[j] / divisor, *z[j + 1 :]]
    try:
        once = ReturnMap(system.field, j, system.level, period)
        return _proof(once, guess, digits, remark)
    except Undecided:
        return None


def _multipliers(monodromy: arb_mat, velocity: BallVector, j: int, bits: int) -> list[acb]:
    """The eigenvalues of the Poincaré map's derivative: the monodromy, projected along the flow."""
    rest = [i for i in range(len(velocity)) if i != j]
    derivative = [
        [monodromy[i, k] - velocity[i] / velocity[j] * monodromy[j, k] for k in rest] for i in rest
    ]
    found = eigenvalues(arb_mat(derivative), bits) or []
    return sorted(found, key=lambda m: (-float(f"{float(abs(m)):.8e}"), -float(m.imag)))


def _is_stable(multipliers: list[acb]) -> bool | None:
    if any(abs(m) > 1 for m in multipliers):
        return False
    return True if multipliers and all(abs(m) < 1 for m in multipliers) else None


def _least(
    field: Field, orbit: TaylorOrbit, x: BallVector, period: arb, j: int
) -> tuple[bool, int | None]:
    """Whether this is the least period, and a prime p for which period/p may be a period too.

    While the orbit stays in a cube where X_j keeps its sign it cannot close, which bounds the least
    period from below. That period divides this one, so only finitely many primes are to be tried.
    """
    depth = int(min(max(0, -width(x)), _SMALLEST_CUBE))
    bits = depth + _GUESS_BITS
    with precision(field.working(x, bits)):
        for k in range(int(max(0, magnitude(x))) + 4, -depth, -1):
            radius = arb((1, k))
            speeds = field.values([c + arb(0, radius) for c in x], bits)
            if speeds[j] > 0 or speeds[j] < 0:
                break
        else:
            return False, None
        most_rounds = period * max(v.abs_upper() for v in speeds) / radius
        for p in range(2, _MOST_ROUNDS):
            spend()
            if p > most_rounds:
                return True, None
            if fmpz(p).is_prime() and overlap(orbit.state(period / p), x):
                return False, p
    return False, None
