"""What is proved of a periodic orbit once it is enclosed."""

from __future__ import annotations

from flint import acb, arb, fmpz
from gmpy2 import mpq

from ...exact.balls import enclose, precision, to_mpq
from ...exact.real import dot, parameter
from ...exact.writing import brief
from ...fields.field import Field
from ...fields.restriction import InvariantSubspace
from ...model.result import shortened
from ...numerics.boxes import BallVector, finite, magnitude, overlap, width
from ...runtime.budget import spend
from ..taylor.orbit import TaylorOrbit
from .maps import GUESS_BITS

_SMALLEST_CUBE = 1024
"""Cubes in which the orbit cannot close are sought down to a radius of 2^-this."""

_MOST_ROUNDS = 100_000
"""Of a shorter orbit within the period, up to which they are ruled out."""

_MANY_ROUNDS = 1024
"""Beyond this, as on a stiff model, the orbit itself is asked for a better bound."""


def is_stable(multipliers: list[acb]) -> bool | None:
    if any(abs(m) > 1 for m in multipliers):
        return False
    return True if multipliers and all(abs(m) < 1 for m in multipliers) else None


def least_period(
    field: Field, orbit: TaylorOrbit, x: BallVector, period: arb, n: int
) -> tuple[bool, int | None]:
    """Whether this is the least period, and a prime p for which period/p may be a period too.

    Only the first n states are to return. While the orbit stays in a cube where the velocity of one
    of them keeps its sign, it cannot close, which bounds the least period from below. That period
    divides this one, so only finitely many primes are to be tried.
    """
    depth = int(min(max(0, -width(x)), _SMALLEST_CUBE))
    bits = depth + GUESS_BITS
    with precision(field.working(x, bits)):
        for k in range(int(max(0, magnitude(x))) + 4, -depth, -1):
            radius = arb((1, k))
            speeds = field.values([c + arb(0, radius) for c in x], bits)
            if finite(speeds) and any(v > 0 or v < 0 for v in speeds[:n]):
                break
        else:
            return False, None
        most_rounds = period * max(v.abs_upper() for v in speeds) / radius
        if most_rounds > _MANY_ROUNDS and (span := _monotone_time(field, orbit, period, n, bits)):
            most_rounds = most_rounds.min(period / enclose(span))
        for p in range(2, _MOST_ROUNDS):
            spend()
            if p > most_rounds:
                return True, None
            if fmpz(p).is_prime() and overlap(orbit.state(period / p)[:n], x[:n]):
                return False, p
    return False, None


def _monotone_time(field: Field, orbit: TaylorOrbit, period: arb, n: int, bits: int) -> mpq:
    """A length of time in which one of the first n states only rises or only falls; or 0."""
    span = to_mpq(period) / 2
    for _ in range(_MANY_ROUNDS.bit_length()):
        span /= 2
        speeds = field.values(orbit.state_between(span, 2 * span), bits)
        if finite(speeds) and any(v > 0 or v < 0 for v in speeds[:n]):
            return span
    return mpq(0)


def conserved(space: InvariantSubspace, states: tuple[str, ...]) -> list[str]:
    """The equations of a level set, as text."""
    names = list(map(parameter, states))
    return [f"{brief(dot(form, names))} = {brief(value)}" for form, value in space.equations()]


def on_level_set(equations: list[str]) -> str:
    """The clause that says where an orbit is stable or not."""
    return f" within the conserved {' and '.join(shortened(equations, 3))}" if equations else ""
