"""The linear equations that P and q satisfy once s is fixed and some units are matched.

They are written for the one matrix C = [[1, 0], [q, P]]. With M = [[0, 0], [b, L]] they are
M' C = C (s M), and for each matched pair (c', a') C = (c, a) and C (0, s w) = (0, w').
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from flint import fmpq_poly

from ...exact.balls import real_roots, to_fmpq
from ...exact.decide import is_zero, sign
from ...exact.functions import root, sqrt
from ...exact.limits import MAX_ENTRIES, QUICK_BITS
from ...exact.linear import Rows, ZeroTest, echelon, is_rational, null_space, solve
from ...exact.pacing import batches, paced
from ...exact.real import (
    ONE,
    ZERO,
    Polynomial,
    Scalar,
    from_polynomial,
    parameter,
    parameters,
    parts,
)
from ...exact.vectors import Matrix, scaled_rows, transposed
from ...runtime.errors import TooLarge, Undecided
from .forms import ReducedField, agree, minus, product

Pairs: TypeAlias = Sequence[tuple[int, int]]
"""Signed units of the first form, each with its partner in the second."""


def freedom(
    first: ReducedField, second: ReducedField, pairs: Pairs, s: Scalar, is_zero: ZeroTest = is_zero
) -> int | None:
    """The dimension of the solutions (P, q), singular ones too, or None if there is none."""
    size, one = first.n + 1, (ONE, *[ZERO] * first.n)
    ours, theirs = scaled_rows(_affine_part(first), s), _affine_part(second)
    for some in (pairs[: 2 * size], pairs):  # A few rows mostly fix C, and the rest are tested.
        rows = [(*one, *one), *((*second.row(k), *first.row(j)) for j, k in some)]
        if (closed := _closed(rows, theirs, ours, is_zero)) is None:
            return None
        known, C = closed
        if len(known) == size or len(some) == len(pairs):
            break
    for batch in batches(pairs[len(some) :], cost=size):
        pulled = product([second.row(k) for _, k in batch], C)
        if not agree(pulled, [first.row(j) for j, _ in batch], is_zero):
            return None
    hidden = null_space(known, size, is_zero)
    sources = scaled_rows(((ZERO, *first.column(j)) for j, _ in pairs), s)
    targets = [(ZERO, *second.column(k)) for _, k in pairs]
    if not hidden:
        commutes = agree(product(theirs, C), product(C, ours), is_zero)
        sends = commutes and agree(product(sources, transposed(C)), targets, is_zero)
        return 0 if sends else None
    # C is fixed but for multiples of the hidden columns. The matched w_j fix some of those.
    columns = [(*v, *w) for v, w in zip(sources, targets, strict=True)]
    if (closed := _closed(columns, transposed(ours), transposed(theirs), is_zero)) is None:
        return None
    reached, other = closed
    if reached:
        gaps = product(minus(C, transposed(other)), transposed(reached))
        if (amounts := solve(transposed(hidden), gaps, is_zero)) is None:
            return None
        step = _placed(transposed(product(transposed(hidden), amounts)), reached, size)
        C = minus(C, transposed(step))
    # What is left is C + N Z K. M' keeps the columns of N, and M the rows of K, so Z satisfies a
    # smaller equation of the same kind. It is read off where N and K hold an identity matrix.
    unreached = null_space(reached, size, is_zero)
    down, across = _free(known, size), _free(reached, size)
    F, G = product(theirs, transposed(hidden)), product(unreached, ours)
    gaps = minus(product(C, ours), product(theirs, C))
    return _sylvester(
        [F[i] for i in down],
        [[row[j] for j in across] for row in G],
        [[gaps[i][j] for j in across] for i in down],
        is_zero,
    )


def fails_at_every_speed(first: ReducedField, second: ReducedField, pairs: Pairs) -> bool:
    """Whether for each s > 0 the equations of the change, or of its inverse, have no solution.

    An elimination with s as a letter is right for each s at which no pivot is 0.
    """
    backwards, special = [(k, j) for j, k in pairs], set[Scalar]()

    def fails(s: Scalar, test: ZeroTest) -> bool:
        return (
            freedom(first, second, pairs, s, test) is None
            or freedom(second, first, backwards, ONE / s, test) is None
        )

    def is_always_zero(x: Scalar) -> bool:
        if not parameters(x):
            return is_zero(x)
        top, bottom = map(_coefficients, parts(x))
        special.update(s for side in (top, bottom) if side for s in _roots(side))
        return not top

    generic = fails(parameter("s"), is_always_zero)
    return generic and all(fails(s, is_zero) for s in special if sign(s) > 0)


def are_dissimilar(first: ReducedField, second: ReducedField, s: Scalar) -> bool:
    """If s M and M' were similar, A Z = Z B would have as many solutions for any two of them."""
    ours, theirs = scaled_rows(_affine_part(first), s), _affine_part(second)
    zero = scaled_rows(ours, ZERO)
    sides = (ours, ours), (ours, theirs), (theirs, theirs)
    return len({_sylvester(A, B, zero, is_zero) for A, B in sides}) > 1


def is_nilpotent(form: ReducedField) -> bool:
    """Whether a power of M is 0. Then M is similar to s M for each s > 0."""
    power = _affine_part(form)
    for _ in range(form.n.bit_length()):
        power = product(power, power)
    return all(is_zero(x) for row in power for x in row)


def _affine_part(form: ReducedField) -> Matrix:
    """M."""
    return ((ZERO,) * (form.n + 1), *form.affine)


def _closed(
    rows: Rows, left: Matrix, right: Matrix, is_zero: ZeroTest
) -> tuple[Matrix, Matrix] | None:
    """Each row (u, v) says u X = v. With left·X = X·right, so does (u·left, v·right).

    This gives all those u in reduced echelon form and one such X, or None if there is no X.
    """
    size, count = len(left), -1
    while True:
        reduced, pivots = echelon(rows, is_zero)
        if pivots and pivots[-1] >= size:
            return None
        us, vs = tuple(tuple(row[:size]) for row in reduced), [row[size:] for row in reduced]
        if len(pivots) in (count, size):
            return us, _placed(vs, us, size)
        more = zip(product(us, left), product(vs, right), strict=True)
        rows, count = [*reduced, *((*u, *v) for u, v in more)], len(pivots)


def _pivots(reduced: Matrix) -> list[int]:
    return [next(j for j, x in enumerate(row) if x) for row in reduced]


def _free(reduced: Matrix, size: int) -> list[int]:
    return sorted(set(range(size)).difference(_pivots(reduced)))


def _placed(rows: Rows, reduced: Matrix, size: int) -> Matrix:
    """A square X with reduced·X = rows."""
    at = dict(zip(_pivots(reduced), rows, strict=True))
    return tuple(tuple(at.get(j, [ZERO] * size)) for j in range(size))


def _sylvester(F: Rows, G: Rows, right: Rows, is_zero: ZeroTest) -> int | None:
    """The dimension of the solutions of F Z - Z G = right, or None if there is none."""
    height, width = len(F), len(G)
    if not any(x for i, row in enumerate(F) for j, x in enumerate(row) if i != j):
        # The rows of Z are then solved apart, and together where F has the same entry.
        alike: dict[Scalar, list[Sequence[Scalar]]] = {}
        for i, row in enumerate(right):
            alike.setdefault(F[i][i], []).append(row)
        dimension = 0
        for f, sides in alike.items():
            system = [
                [*(f * int(j == k) - G[k][j] for k in range(width)), *(side[j] for side in sides)]
                for j in range(width)
            ]
            if (free := _unknowns_left(system, width, is_zero)) is None:
                return None
            dimension += free * len(sides)
        return dimension
    if (height * width) ** 2 > MAX_ENTRIES:
        raise TooLarge(f"a linear system for P has more than {MAX_ENTRIES:,} entries")
    system = []
    for i in paced(range(height)):
        for j in range(width):
            equation = [*[ZERO] * (height * width), right[i][j]]
            for k in range(height):
                equation[k * width + j] += F[i][k]
            for k in range(width):
                equation[i * width + k] -= G[k][j]
            system.append(equation)
    return _unknowns_left(system, height * width, is_zero)


def _unknowns_left(system: Rows, unknowns: int, is_zero: ZeroTest) -> int | None:
    pivots = echelon(system, is_zero)[1]
    return None if pivots and pivots[-1] >= unknowns else unknowns - len(pivots)


def _coefficients(p: Polynomial) -> dict[int, Scalar]:
    """Of a polynomial in one letter, those that are not 0, by their degrees."""
    found: dict[int, Scalar] = {}
    for monomial, c in p.items():
        degree = sum(e for atom, e in monomial if atom.kind == "parameter")
        rest = tuple(factor for factor in monomial if factor[0].kind != "parameter")
        found[degree] = found.get(degree, ZERO) + from_polynomial({rest: c})
    return {degree: c for degree, c in found.items() if not is_zero(c)}


def _roots(terms: dict[int, Scalar]) -> list[Scalar]:
    """The real roots but 0 of a polynomial that is not 0."""
    rising = [terms.get(k, ZERO) for k in range(min(terms), max(terms) + 1)]
    if is_rational([rising]):
        found = []
        for factor, _ in fmpq_poly(list(map(to_fmpq, rising))).numer().factor()[1]:
            coefficients = tuple(map(int, factor.coeffs()))
            for k, _ in enumerate(real_roots(coefficients, QUICK_BITS), 1):
                found.append(root(ONE * k, *(ONE * c for c in reversed(coefficients))))
        return found
    match rising:
        case [_]:
            return []
        case [c, b]:
            return [-c / b]
        case [c, b, a]:
            square = b * b - 4 * a * c
            return [(e * sqrt(square) - b) / (2 * a) for e in (1, -1) if sign(square) >= 0]
    raise Undecided("it needs the roots of an irrational polynomial in s of degree over 2")
