"""Zero and sign tests. Every exact verdict rests on this file and those that it imports.

The tests are complete, within ``exact.limits``, on real algebraic numbers (by a root separation
bound) and on rational functions of exp and tanh of those (by the Lindemann-Weierstrass theorem).
Elsewhere a formal cancellation proves zero, a ball proves nonzero, and the rest is ``Undecided``.
"""

from __future__ import annotations

import functools
import math
import zlib
from collections.abc import Callable, Iterable
from typing import TypeVar

from flint import arb
from gmpy2 import mpq

from ..runtime.errors import DependsOnParameters, OutOfTime, TooLarge, Undecided
from .balls import ball_sign, enclose, precision, rising
from .limits import AMPLE_BITS, FINE_BITS, MAX_BITS, MAX_HOPEFUL_BITS, QUICK_BITS, REPORTED_BITS
from .real import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Polynomial,
    Real,
    Scalar,
    atoms,
    from_polynomial,
    parameters,
    parameters_in,
    parts,
    total,
)
from .rewriting import (
    blocks,
    is_algebraic,
    is_exponential,
    is_linear_form,
    replaced,
    with_tails,
    without_tanh,
    without_zero_terms,
)
from .surds import are_surds, bounds, is_surd
from .writing import brief

T = TypeVar("T")
U = TypeVar("U")

_SIGN_BITS = 8
"""Correct bits asked of a ball of which only the sign is wanted."""
_BITS_BEFORE_ALGEBRA = 1024
"""Up to here a ball is cheaper than writing every tanh with exponentials."""
_SAMPLE_SCALES = (1, 8, -1, -8, 1000)
"""Sample values lie below 1; their multiples may lie where log(a - 1) or sqrt(-a) is defined."""


def sign(x: Scalar) -> int:
    """-1, 0 or 1, or ``Undecided``. With parameters, only 0 for all values is an answer.

    >>> from ands_symbolic.exact.reading import scalar
    >>> sign(scalar("tanh(2) - 2*tanh(1)/(1 + tanh(1)^2)")), sign(scalar("tanh(10^9) - 1"))
    (0, -1)
    """
    if not isinstance(x, Real):
        return 1 if x > 0 else -1 if x < 0 else 0
    if is_surd(x):
        low, high = bounds(x)
        if low > 0 or high < 0:
            return 1 if low > 0 else -1
    if parameters(x):
        if vanishes(x):
            return 0
        raise DependsOnParameters(f"the sign of {brief(x)} depends on the parameters")
    ball = accurate(x, _SIGN_BITS)
    if (found := 0 if ball.is_zero() else ball_sign(ball)) is None:
        raise Undecided(f"cannot tell the sign of {brief(x)}")
    return found


def accurate(x: Scalar, accuracy: int = REPORTED_BITS) -> arb:
    """An exact 0 if x is 0; otherwise a ball with about this many correct bits, however small x is.

    >>> from ands_symbolic.exact.reading import scalar
    >>> accurate(scalar("1 - tanh(10^9)")).str(5, radius=False)
    '3.1227e-868588964'
    """
    if (quick := _refine(lambda: enclose(x), AMPLE_BITS + accuracy, accuracy)) is not None:
        return quick
    top, bottom = (_polynomial_ball(p, accuracy + 2) for p in parts(x))
    with precision(QUICK_BITS + accuracy):
        return top / bottom


def is_zero(x: Scalar) -> bool:
    """Whether x is 0, or ``Undecided``. False means proved nonzero."""
    if not isinstance(x, Real):
        return not x
    return not is_surd(x) and sign(from_polynomial(x.num)) == 0


def vanishes(x: Scalar) -> bool:
    """Whether x is *proved* to be 0 wherever it is defined. False proves nothing."""
    if not isinstance(x, Real):
        return not x
    if is_surd(x):
        return False
    with precision(QUICK_BITS):
        if ball_sign(enclose(x, sample(parameters(x)))):
            return False
    try:
        rest = _collected(from_polynomial(x.num))
        return not rest or not _exponential_sum(rest)[0]
    except OutOfTime:
        raise
    except Undecided:
        return False


def first_found(items: Iterable[T], find: Callable[[T], U | None]) -> U | None:
    """The first result that is not None. An ``Undecided`` item matters only if there is none."""
    doubt = None
    for item in items:
        try:
            if (found := find(item)) is not None:
                return found
        except OutOfTime:
            raise
        except Undecided as error:
            doubt = error
    if doubt:
        raise doubt
    return None


def _compare(x: Scalar, y: Scalar) -> int:
    return 0 if x == y else sign(x - y)


by_value = functools.cmp_to_key(_compare)
"""A sort key that orders scalars by value; comparing two may be ``Undecided``."""


def sample(names: Iterable[str]) -> dict[str, arb]:
    """An arbitrary but fixed value for each parameter, between 1/4 and 3/4."""
    return {name: arb(zlib.crc32(name.encode()) | 1) / 2**33 + 0.25 for name in names}


def representatives(values: Iterable[Scalar], *, strict: bool = True) -> dict[Scalar, Scalar]:
    """Map each value to the simplest one proved equal to it, so that dictionaries group by value.

    If ``strict``, distinct representatives without parameters are proved to differ.
    """
    distinct = list(dict.fromkeys(values))
    result = {x: x for x in distinct}
    if are_surds(distinct):
        return result
    with precision(FINE_BITS):
        balls = _sampled(distinct)
        # Balls that are apart hold different values, so only overlapping runs are compared.
        spans = [(b.lower(), b.upper(), x) for x, b in balls.items() if b.is_finite()]
    runs: list[list[Scalar]] = []
    reach = arb.neg_inf()
    for lower, upper, x in sorted(spans, key=lambda span: span[0]):
        if lower > reach:
            runs.append([])
        runs[-1].append(x)
        reach = upper if upper > reach else reach
    for run in runs if len(spans) == len(distinct) else [distinct]:
        if len(run) > 1:
            for group in _equal_groups(run, strict):
                simplest = min(group, key=lambda x: (isinstance(x, Real), len(repr(x)), repr(x)))
                result.update(dict.fromkeys(group, simplest))
    return result


def _sampled(values: list[Scalar]) -> dict[Scalar, arb]:
    """Balls around the values at one point, if possible one where all of them are defined."""
    point = sample(parameters_in(values))
    for scale in _SAMPLE_SCALES if point else (1,):
        scaled = {name: scale * value for name, value in point.items()}
        balls = {x: enclose(x, scaled) for x in values}
        if all(ball.is_finite() for ball in balls.values()):
            break
    return balls


def _equal_groups(run: list[Scalar], strict: bool) -> list[list[Scalar]]:
    groups: list[list[Scalar]] = []
    loose = [x for x in run if parameters(x)]
    try:
        numbers = [x for x in run if not parameters(x)]
        for x in sorted(numbers, key=by_value):
            if groups and is_zero(x - groups[-1][0]):
                groups[-1].append(x)
            else:
                groups.append([x])
    except Undecided as error:
        if strict or isinstance(error, OutOfTime):
            raise
        groups, loose = [], run
    for x in loose:
        if home := next((group for group in groups if vanishes(x - group[0])), None):
            home.append(x)
        else:
            groups.append([x])
    return groups


def _refine(ball: Callable[[], arb], limit: int, accuracy: int) -> arb | None:
    """A ball that excludes 0 and has this many correct bits, if some precision gives one."""
    for bits in rising(limit, QUICK_BITS + accuracy):
        with precision(bits):
            if ball_sign(found := ball()) and found.rel_accuracy_bits() >= accuracy:
                return found
    return None


def _polynomial_ball(p: Polynomial, accuracy: int) -> arb:
    x = _collected(from_polynomial(p))
    if not x:
        return arb(0)
    if isinstance(x, Real) and not is_algebraic(x):
        found = _transcendental_ball(x, accuracy)
    else:
        found = _refine(lambda: enclose(x), MAX_BITS, accuracy)
    if found is None:
        raise Undecided(f"cannot tell whether {brief(x)} is 0: it is extremely close")
    return found


def _transcendental_ball(x: Real, accuracy: int) -> arb | None:
    try:
        unsaturated = with_tails(x)
    except TooLarge:
        unsaturated = x
    if is_linear_form(x):
        return _refine(lambda: enclose(unsaturated), MAX_BITS // 4, accuracy)
    if (
        found := _refine(lambda: enclose(unsaturated), _BITS_BEFORE_ALGEBRA + accuracy, accuracy)
    ) is not None:
        return found
    try:
        terms, multiplier = _exponential_sum(x)
    except TooLarge:
        return _refine(lambda: enclose(unsaturated), MAX_HOPEFUL_BITS, accuracy)
    if not terms:
        return arb(0)

    def ball() -> arb:
        top = sum((enclose(c) * enclose(e).exp() for e, c in terms.items()), arb(0))
        return math.prod((1 / ((2 * enclose(u)).exp() + 1) for u in multiplier), start=top)

    # By Lindemann-Weierstrass an algebraic sum is not 0, so more precision will tell.
    nonzero = all(map(is_algebraic, [*terms, *terms.values()]))
    return _refine(ball, MAX_BITS if nonzero else MAX_HOPEFUL_BITS, accuracy)


@functools.lru_cache(maxsize=256)  # else the time doubles with each level of nested functions
def _collected(x: Scalar) -> Scalar:
    """The polynomial x with equal atoms merged, and without the parts that are plainly 0."""
    kinds: dict[tuple[str, object], list[Atom]] = {}
    for atom in sorted(atoms(x)):
        kinds.setdefault((atom.kind, atom.data), []).append(atom)
    merged: dict[Atom, Scalar] = {}
    for alike in kinds.values():
        if len(alike) > 1 and any(isinstance(atom.arg, Real) for atom in alike):
            mirrored = [-atom.arg for atom in alike if _is_odd(atom)]
            same = representatives([*(atom.arg for atom in alike), *mirrored], strict=False)
            first: dict[Scalar, Scalar] = {}
            for atom in alike:
                merged[atom] = first.setdefault(same[atom.arg], atom.real())
                if _is_odd(atom):
                    first.setdefault(same[-atom.arg], -merged[atom])
    return without_zero_terms(_without_identities(replaced(x, merged)))


def _is_odd(atom: Atom) -> bool:
    return atom.kind == "tanh" or (atom.kind == "opaque" and atom.data.reflection == 0)


def _without_identities(x: Scalar) -> Scalar:
    """x with each block replaced that is constant in its exp's and tanh's.

    One exponential sum for all blocks would have the product of their sizes.
    """
    pieces = blocks(parts(x)[0])
    if len(pieces) == 1:
        return x
    kept = []
    for block in map(from_polynomial, pieces):
        # If it is constant, it has the value that it would have with 0 for every argument.
        at_zero = {a: ZERO if a.kind == "tanh" else ONE for a in atoms(block) if is_exponential(a)}
        constant = replaced(block, at_zero) if len(at_zero) > 1 else None
        kept.append(constant if constant is not None and vanishes(block - constant) else block)
    return total(kept)


def _exponential_sum(x: Scalar) -> tuple[dict[Scalar, Scalar], list[Scalar]]:
    """The polynomial x as Σ c·exp(e) / Π (exp(2u) + 1), returned as {e: c} and the list of u.

    Each tanh u becomes (E - 1)/(E + 1) with E = exp(2u). Exponents proved equal are merged, and
    terms proved 0 are dropped.
    """
    terms: dict[tuple[Monomial, Scalar], mpq] = {}
    for monomial, c in parts(x)[0].items():
        exponent = total(atom.arg * e for atom, e in monomial if atom.kind == "exp")
        key = (tuple(power for power in monomial if power[0].kind != "exp"), exponent)
        terms[key] = terms.get(key, ZERO) + c
    multiplier: list[Scalar] = []
    for atom in sorted(atoms(x)):
        if atom.kind == "tanh":
            degree = max((dict(monomial).get(atom, 0) for monomial, _ in terms), default=0)
            terms = without_tanh(terms, atom, degree)
            multiplier += [atom.arg] * degree
    same = representatives((exponent for _, exponent in terms), strict=False)
    coefficients: dict[Scalar, list[Scalar]] = {}
    for (monomial, exponent), c in terms.items():
        if c:
            coefficients.setdefault(same[exponent], []).append(from_polynomial({monomial: c}))
    collected = {e: without_zero_terms(total(cs)) for e, cs in coefficients.items()}
    return {e: c for e, c in collected.items() if c}, multiplier
