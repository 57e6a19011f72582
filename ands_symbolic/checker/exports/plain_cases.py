"""All changes between two models, as cases that need nothing but polynomial arithmetic.

The tree in a certificate is short because its checker knows invariants, colours and symmetries.
An export proves less in general and more by hand: a unit goes to some unit with some sign, and each
case ends in a sum of multiples of its equations that cannot be 0, or in sums that fix P and q.
Nothing here is trusted, since SymPy or Rocq confirms each sum.

The unknowns are s, C = (q P) and its inverse D = (p Q). The equations are numbered in this order:
D undoes C, C undoes D, the linear parts, and for each assumed pair its row and then its column.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeAlias

from ...exact.decide import is_zero, sign
from ...exact.functions import power
from ...exact.linear import Rows, identity, null_space, rank, solve, trace
from ...exact.pacing import paced
from ...exact.real import (
    ONE,
    ZERO,
    Real,
    Scalar,
    atoms,
    dot,
    from_polynomial,
    parameter,
    parts,
    total,
)
from ...exact.vectors import Matrix, Vector, scaled_rows, transposed
from ...model.change import Change
from ...runtime.budget import spend
from ...runtime.errors import TooLarge, Undecided
from ..changes.forms import ReducedField, applied, induced, is_nought, minus, product
from .notation import CodeFile

MOST_STATES, MOST_CASES = 12, 2000
"""Rocq needs minutes for this many cases, and each has 2n² unknowns."""

_D_UNDOES_C, _C_UNDOES_D, _LINEAR_PARTS, _PAIRS = range(4)
"""The blocks of equations, in order. Each of the first three has n(n + 1)."""

_S = "s'"
SPEED = parameter(_S)
Terms: TypeAlias = list[tuple[int, Scalar]]
"""Numbers of equations, each with its multiple."""
Assumed: TypeAlias = tuple[tuple[int, int], ...]
Linear: TypeAlias = dict[frozenset[str], Scalar]
"""An equation as the coefficient of each product of unknowns."""


@dataclass(frozen=True)
class Absurd:
    """The terms add up to a number that is not 0."""

    terms: Terms
    value: Scalar


@dataclass(frozen=True)
class Speed:
    """The terms add up to s^degree - power. If that allows an s > 0, the proof goes on with it."""

    terms: Terms
    degree: int
    power: Scalar
    rest: tuple[Scalar, PlainCase] | None


@dataclass(frozen=True)
class UnitCases:
    """One case for each signed unit to which this unit may go."""

    unit: int
    cases: list[PlainCase]


@dataclass(frozen=True)
class Solved:
    """For each entry of C, terms that add up to its difference from the entry of these rows.
    They are those of the change at this place in ``CaseFinder.found``."""

    place: int
    rows: Matrix
    sums: list[Terms]


PlainCase: TypeAlias = Solved | Absurd | Speed | UnitCases


class _Consequence(NamedTuple):
    """The terms add up to theirs - s^degree·ours."""

    terms: Terms
    degree: int
    ours: Scalar
    theirs: Scalar


def unknowns(letter: str, n: int) -> Matrix:
    """No user's name has a prime."""
    return tuple(tuple(parameter(f"{letter}'{i}'{j}") for j in range(n + 1)) for i in range(n))


def inverted(change: Change) -> Change:
    """Quotients cancel, so with parameters too its only new divisors are factors of det P."""
    if (rows := solve(change.matrix, identity(change.n), is_nought)) is None:
        raise Undecided("the inverse of P was not found")
    return Change.of(rows, [-dot(row, change.shift) for row in rows])


class CaseFinder:
    """For two normal forms of one size, with finitely many changes between them."""

    def __init__(self, first: ReducedField, second: ReducedField, moves_states: bool) -> None:
        if first.n > MOST_STATES:
            raise TooLarge(f"an export rules out changes of at most {MOST_STATES} states")
        self.forms, self.n, self.moves_states = (first, second), first.n, moves_states
        self.block, self.count = self.n * (self.n + 1), 0
        self.still = Change.identity(self.n).rows
        self.C = unknowns("C", self.n) if moves_states else self.still
        self.D = unknowns("D", self.n)
        self.Q = tuple(row[1:] for row in self.D)
        self.powers = tuple(_powers(form) for form in self.forms)
        self.found: list[Change] = []

    def name_unknowns(self, document: CodeFile, *patterns: str) -> None:
        """The patterns are for q_i, P_ij, p_i, Q_ij and s."""
        document.atoms |= dict.fromkeys(atoms(SPEED), patterns[4])
        for rows, (shift, matrix) in ((self.C, patterns[:2]), (self.D, patterns[2:4])):
            for i, row in enumerate(rows):
                for j, x in enumerate(row):
                    name = (matrix if j else shift).format(i=i, j=j - 1, place=j)
                    document.atoms |= dict.fromkeys(atoms(x), name)

    def case(self, pairs: Assumed, s: Scalar) -> PlainCase:
        """Cases for all changes that match these signed units. An open ``s`` is ``SPEED``."""
        self.count += 1
        spend()
        if self.count > MOST_CASES:
            raise TooLarge(f"an export holds at most {MOST_CASES:,} cases of matched units")
        if found := self._conclusion(self._invariants(pairs, s), pairs, s):
            return found
        waiting = sorted(set(range(self.forms[0].r)) - {j // 2 for j, _ in pairs})
        partners = {j: self._count_partners(2 * j, pairs, s) for j in paced(waiting)}
        if all(partners.values()):
            system = [_linear(e) for e in self.equations(pairs, s)]
            if found := self._conclusion(self._eliminations(system, s), pairs, s):
                return found
            if solved := self._solved(system, s):
                return solved
            if not waiting:
                raise Undecided("it needs more than sums of multiples of the equations for P")
            waiting = self._telling(waiting, pairs, system, s)
        j = min(waiting, key=partners.__getitem__)
        return UnitCases(
            j, [self.case((*pairs, (2 * j, k)), s) for k in range(2 * self.forms[1].r)]
        )

    def equations(self, pairs: Assumed, s: Scalar) -> list[Scalar]:
        """All but the first two blocks."""
        first, second = self.forms
        sent = product(scaled_rows((row[1:] for row in self.C), s), first.affine)
        found = _differences(product(second.affine, _lifted(self.C)), sent)
        return found + [e for j, k in pairs for e in self._of_pair(self.C, j, k, s)]

    def inverse_equations(self) -> list[Scalar]:
        products = product(self.D, _lifted(self.C)) + product(self.C, _lifted(self.D))
        return _differences(products, self.still * 2)

    def _of_pair(self, C: Matrix, j: int, k: int, s: Scalar) -> list[Scalar]:
        (first, second), e = self.forms, (-1) ** k
        row = _differences(
            product([second.rows[k // 2]], _lifted(C)), scaled_rows([first.row(j)], e)
        )
        sent = tuple(e * s * dot(c[1:], first.column(j)) for c in C)
        return row + _differences((second.columns[k // 2],), (sent,))

    def _conclusion(
        self, consequences: Iterator[_Consequence], pairs: Assumed, s: Scalar
    ) -> PlainCase | None:
        for terms, degree, ours, theirs in consequences:
            if s is not SPEED or is_zero(ours):
                gap = theirs if s is SPEED else theirs - s**degree * ours
                if not is_zero(gap):
                    return Absurd(_merged(terms, ONE), gap)
                continue
            ratio, rest = theirs / ours, None
            if sign(ratio) > 0:
                speed = power(ratio, ONE / degree)
                rest = speed, self.case(pairs, speed)
            return Speed(_merged(terms, -ONE / ours), degree, ratio, rest)
        return None

    def _invariants(self, pairs: Assumed, s: Scalar) -> Iterator[_Consequence]:
        """Those that the last pair brings, or the traces if there is none."""
        if not self.moves_states:  # Each equation is then linear in s alone.
            for k, e in enumerate(
                map(_linear, self.equations(pairs, SPEED)), _LINEAR_PARTS * self.block
            ):
                ours, theirs = -e.get(frozenset([_S]), ZERO), e.get(frozenset(), ZERO)
                yield _Consequence([(k, ONE)], 1, ours, theirs)
        elif not pairs:
            for degree in range(1, self.n + 1):
                ours, theirs = (trace(powers[degree]) for powers in self.powers)
                if _tells(s, degree, ours, theirs):
                    yield _Consequence(self._trace_terms(degree, s), degree, ours, theirs)
        else:
            last = len(pairs) - 1
            places = {(p, q) for k in range(last + 1) for p, q in ((k, last), (last, k))}
            for m in range(self.n if s is SPEED else 1):
                for p, q in sorted(places, reverse=True):
                    ours, theirs = self._couplings(pairs[p], pairs[q], m)
                    if _tells(s, m + 1, ours, theirs):
                        terms = self._coupling_terms(pairs, p, q, m, s)
                        yield _Consequence(terms, m + 1, ours, theirs)

    def _couplings(self, row: tuple[int, int], column: tuple[int, int], m: int) -> Vector:
        """a_j L^m w_k in each form."""
        found = []
        for form, powers, j, k in zip(self.forms, self.powers, row, column, strict=True):
            w = form.column(k)
            found.append(dot(form.row(j)[1:], applied(powers[m], w) if m else w))
        return tuple(found)

    def _commuting(self, left: Matrix, right: Matrix, m: int, s: Scalar) -> Terms:
        """Terms for the trace of left·(L'^m P - s^m P L^m)·right."""
        terms: Terms = []
        for t in range(m):
            ours = scaled_rows(product(self.powers[0][t], right), s**t)
            weights = product(ours, product(left, self.powers[1][m - 1 - t]))
            terms += self._traced(_LINEAR_PARTS, weights)
        return terms

    def _traced(self, block: int, weights: Matrix) -> Terms:
        """Terms for the trace of weights·E, with E a block of equations less its first column."""
        start, n = block * self.block + 1, self.n
        return [(start + i * (n + 1) + j, weights[j][i]) for i in range(n) for j in range(n)]

    def _trace_terms(self, degree: int, s: Scalar) -> Terms:
        ours, theirs = (powers[degree] for powers in self.powers)
        return [
            *self._commuting(identity(self.n), self.Q, degree, s),
            *self._traced(_D_UNDOES_C, scaled_rows(ours, s**degree)),
            *self._traced(_C_UNDOES_D, scaled_rows(theirs, -ONE)),
        ]

    def _coupling_terms(self, pairs: Assumed, p: int, q: int, m: int, s: Scalar) -> Terms:
        (first, second), n = self.forms, self.n
        a, w = second.row(pairs[p][1])[1:], first.column(pairs[q][0])
        rows, columns = (_PAIRS * self.block + place * (2 * n + 1) for place in (p, q))
        e, f = (-1) ** pairs[p][1], (-1) ** pairs[q][1]
        (left,), right = product([a], self.powers[1][m]), applied(self.powers[0][m], w)
        return [
            *((columns + n + 1 + i, f * x) for i, x in enumerate(left)),
            *((rows + 1 + i, e * s ** (m + 1) * x) for i, x in enumerate(right)),
            *self._commuting(scaled_rows([a], s), transposed([w]), m, s),
        ]

    def _count_partners(self, j: int, pairs: Assumed, s: Scalar) -> int:
        """How many cases for this unit would not end at once."""

        def may_go(k: int) -> bool:
            if not self.moves_states:
                return all(map(is_zero, self._of_pair(self.C, j, k, ONE)[: self.n + 1]))
            new = j, k
            sides = chain([(new, new)], *(((new, old), (old, new)) for old in pairs))
            return not any(
                sign(x) != sign(y) if s is SPEED else not is_zero(y - s * x)
                for x, y in (self._couplings(*side, 0) for side in sides)
            )

        return sum(map(may_go, range(2 * self.forms[1].r)))

    def _eliminations(self, system: list[Linear], s: Scalar) -> Iterator[_Consequence]:
        """A sum that is 1; or else sums that give P v = 0 or v P = 0, which Q refutes."""
        keys, n, start = self._keys(s), self.n, _LINEAR_PARTS * self.block
        rows = [[e.get(key, ZERO) for key in keys] for e in system]

        def terms_for(wanted: list[Linear], multiples: Vector) -> Terms:
            right = [[e.get(key, ZERO) for e in wanted] for key in keys]
            found = solve(transposed(rows), right)
            return [(k, dot(xs, multiples)) for k, xs in enumerate(found or [], start)]

        if terms := terms_for([{frozenset(): ONE}], (ONE,)):
            yield _Consequence(terms, 1, ZERO, ONE)
        solutions = null_space(rows, len(keys)) if self.moves_states else []
        for degree in range(1 + (s is SPEED)) if solutions else ():
            places = [1 + degree * self.block + i * (n + 1) + 1 for i in range(n)]
            matrices = [[x[k : k + n] for k in places] for x in solutions]
            P = scaled_rows((row[1:] for row in self.C), s**degree)
            turns: list[Callable[[Rows], Matrix]] = [partial(scaled_rows, factor=ONE), transposed]
            for block, turn in enumerate(turns):
                for v in null_space([row for X in matrices for row in turn(X)], n)[:1]:
                    i = next(i for i, x in enumerate(v) if not is_zero(x))
                    wanted = [_linear(dot(row, v)) for row in turn(P)]
                    weights = product(transposed([v]), [identity(n)[i]])
                    terms = self._traced(block, scaled_rows(turn(weights), -(s**degree)))
                    terms += terms_for(wanted, turn(self.Q)[i])
                    values = (-v[i], ZERO) if degree else (ZERO, v[i])
                    yield _Consequence(terms, 1, *values)

    def _solved(self, system: list[Linear], s: Scalar) -> Solved | None:
        """If the equations have one solution, and that is a change between the forms."""
        if s is SPEED or not self.moves_states:
            return None
        rows = [[e.get(key, ZERO) for key in self._keys(s)] for e in system]
        multiples = solve(transposed([row[1:] for row in rows]), identity(self.block))
        if multiples is None:
            return None
        sums, constants = transposed(multiples), [-row[0] for row in rows]
        C = self._in_rows(tuple(dot(xs, constants) for xs in sums))
        change = Change.of_rows(C, s)
        if induced(*self.forms, change) is None:
            return None
        self.found.append(change)
        terms = [_merged(list(enumerate(xs, _LINEAR_PARTS * self.block)), ONE) for xs in sums]
        return Solved(len(self.found) - 1, C, terms)

    def _in_rows(self, entries: Vector) -> Matrix:
        return tuple(entries[k : k + self.n + 1] for k in range(0, self.block, self.n + 1))

    def _keys(self, s: Scalar) -> list[frozenset[str]]:
        """1, the entries of C, and s times those if s is open."""
        entries = [key for x in chain(*self.C) if x for key in _linear(x)]
        faster = [key | {_S} for key in entries if s is SPEED]
        return [frozenset(), *entries, *faster]

    def _telling(
        self, waiting: list[int], pairs: Assumed, system: list[Linear], s: Scalar
    ) -> list[int]:
        """The units to split on: those whose rows say something new of C, or else those that
        a solution C sends to no unit."""
        first, second = self.forms
        known = [first.row(j)[1:] for j, _ in pairs]
        if new := [j for j in waiting if rank([*known, first.rows[j][1:]]) > rank(known)]:
            return new
        if s is SPEED or not self.moves_states:
            return waiting
        rows = [[e.get(key, ZERO) for key in self._keys(s)] for e in system]
        (x,) = transposed(solve([row[1:] for row in rows], [[-row[0]] for row in rows]) or [])
        C = self._in_rows(x)
        for j in paced(waiting):
            if not any(
                all(map(is_zero, self._of_pair(C, 2 * j, k, s))) for k in range(2 * second.r)
            ):
                return [j]
        return waiting


def _tells(s: Scalar, degree: int, ours: Scalar, theirs: Scalar) -> bool:
    """Whether theirs = s^degree·ours is more than 0 = 0."""
    if s is SPEED:
        return not (is_zero(ours) and is_zero(theirs))
    return not is_zero(theirs - s**degree * ours)


def _powers(form: ReducedField) -> list[Matrix]:
    """L^0, ..., L^n."""
    found = [identity(form.n)]
    for _ in range(form.n):
        found.append(product(found[-1], form.linear))
    return found


def _lifted(C: Matrix) -> Matrix:
    return ((ONE, *[ZERO] * len(C)), *C)


def _differences(left: Matrix, right: Matrix) -> list[Scalar]:
    return list(chain(*minus(left, right)))


def _linear(equation: Scalar) -> Linear:
    if not isinstance(equation, Real):
        return {frozenset(): equation}
    (top, bottom), found = parts(equation), Linear()
    for monomial, c in top.items():
        key = frozenset(atom.data for atom, _ in monomial if atom.kind == "parameter")
        rest = tuple(factor for factor in monomial if factor[0].kind != "parameter")
        found[key] = found.get(key, ZERO) + from_polynomial({rest: c}) / from_polynomial(bottom)
    return found


def _merged(terms: Terms, factor: Scalar) -> Terms:
    multiples: dict[int, list[Scalar]] = {}
    for k, x in terms:
        multiples.setdefault(k, []).append(x)
    return [(k, x * factor) for k in sorted(multiples) if (x := total(multiples[k]))]
