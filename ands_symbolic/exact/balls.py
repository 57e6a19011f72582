"""Scalars as Arb balls. The one contract: the ball contains the true value.

A comparison of balls means "certainly", so never negate one. Where a value is undefined, or the
precision is too low to tell, the ball is not finite and every comparison is False.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, assert_never

from flint import arb, arb_mat, ctx, fmpq, fmpz_poly
from gmpy2 import mpq

from ..runtime.budget import spend
from ..runtime.errors import DependsOnParameters, TooLarge
from ..runtime.turn import exclusive
from .fold import Fold
from .limits import MAX_BITS, QUICK_BITS
from .real import Atom, Real, Scalar

BITS_LOST_PER_ROW = 8
"""About what Gaussian elimination on balls loses."""

_GUARD_BITS = 32
"""In a first try at a ball of a given radius, which is then checked."""

_MOST_HELD = 4 * MAX_BITS
"""Bits of any number that we ask for. GMP ends the process when it cannot hold one."""


def precision(bits: int) -> AbstractContextManager[None]:
    """Work at this many bits inside a ``with`` block, whatever the caller or other threads use."""
    if bits > _MOST_HELD:
        raise TooLarge(f"this needs a precision of more than {_MOST_HELD:,} bits")
    return exclusive(lambda: ctx.workprec(bits))


def series_length(length: int) -> AbstractContextManager[None]:
    """Likewise for the number of terms after which FLINT cuts every series."""

    @contextmanager
    def setting() -> Iterator[None]:
        before, ctx.cap = ctx.cap, length
        try:
            yield
        finally:
            ctx.cap = before

    return exclusive(setting)


def rising(limit: int, start: int = QUICK_BITS) -> Iterator[int]:
    """Precisions to try in turn, ending with ``limit``."""
    while start < limit:
        yield start
        spend()
        start *= 4
    yield limit


def to_fmpq(x: mpq) -> fmpq:
    return fmpq(int(x.numerator), int(x.denominator))


def to_mpq(x: arb) -> mpq:
    """The exact value of a ball's midpoint."""
    mantissa, exponent = x.mid().man_exp()
    if abs(exponent) > _MOST_HELD:
        size = "close to 0" if exponent < 0 else "large"
        raise TooLarge(f"a number is too {size} to be written as a fraction")
    return int(mantissa) * mpq(2) ** int(exponent)


def two_to(exponent: int) -> arb:
    return arb((1, exponent))


def ball_sign(x: arb) -> int | None:
    """1 or -1 if the ball excludes 0, else None."""
    return 1 if x > 0 else -1 if x < 0 else None


def ball_power(x: arb, exponent: int) -> arb:
    """x^exponent for exponent >= 1. FLINT's own ``**`` is NaN on a ball around 0."""
    if exponent == 1:
        return x
    half = ball_power(x, exponent // 2)
    return half * half * x if exponent % 2 else half * half


def enclose(x: Scalar, values: Mapping[str, arb] | None = None) -> arb:
    """A ball around x at the current precision, with its parameters anywhere in ``values``.

    >>> with precision(64):
    ...     enclose(mpq(1, 3)) * 3 > 0.999
    True
    """
    if not isinstance(x, Real):
        return _rational(x)
    return Fold(_rational, functools.partial(_atom, values or {}), ball_power)(x)


def tight_ball(x: Scalar, bits: int) -> arb:
    """A ball around x with a radius below 2^-bits."""
    for working in rising(MAX_BITS, bits + _GUARD_BITS):
        with precision(working):
            ball = enclose(x)
        if ball.is_finite() and ball.rad() < two_to(-bits):
            return ball
        if abs(ball) > two_to(MAX_BITS):
            break
    raise TooLarge(f"a number could not be evaluated to {bits} bits")


def rational_ends(x: Scalar, bits: int) -> tuple[mpq, mpq]:
    """Of an interval around x: x itself if that is rational, and otherwise 2^-bits to each side."""
    if not isinstance(x, Real):
        return x, x
    middle, radius = to_mpq(tight_ball(x, bits)), mpq(1, 1 << bits)
    return middle - radius, middle + radius


def _rational(x: mpq) -> arb:
    return arb(int(x.numerator)) / int(x.denominator)


def _atom(values: Mapping[str, arb], atom: Atom, fold: Fold[arb]) -> Any:
    if not (arg := fold(atom.arg)).is_finite():
        return arb.nan()  # Arb would bound tanh of an undefined value by 1
    spend()
    match atom.kind:
        case "parameter":
            if atom.data not in values:
                raise DependsOnParameters(f"the parameter {atom.data} has no value")
            return values[atom.data]
        case "pi":
            return arb.pi()
        case "radical":
            return arg if arg.is_zero() else arg.root(atom.data) if arg > 0 else arb.nan()
        case "root":
            return real_roots(atom.data[1], ctx.prec)[atom.data[0] - 1]
        case "det":
            return _determinant(atom, ctx.prec)
        case "exp":
            return arg.exp()
        case "log":
            return arg.log()
        case "tanh":
            return arg.tanh()
        case "tail":
            decay = (-2 * arg).exp()
            return 2 * decay / (1 + decay)
        case "opaque":
            return atom.data.ball(arg)
    assert_never(atom.kind)


@functools.lru_cache(maxsize=256)
def _determinant(atom: Atom, bits: int) -> arb:
    with precision(bits + BITS_LOST_PER_ROW * len(atom.data)):
        return arb_mat([[enclose(x) for x in row] for row in atom.data]).det()


@functools.lru_cache(maxsize=64)
def real_roots(coefficients: tuple[int, ...], bits: int) -> list[arb]:
    """Disjoint balls around the real roots of a squarefree polynomial (constant first), rising."""
    with precision(bits):
        roots: Any = fmpz_poly(list(map(int, coefficients))).complex_roots()
        return sorted((z.real for z, _ in roots if z.imag.is_zero()), key=arb.mid)
