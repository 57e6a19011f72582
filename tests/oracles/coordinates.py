"""Equivalence up to coordinates by brute force: every matching, and one unknown for each entry."""

import itertools
import random
from fractions import Fraction
from typing import NamedTuple

import mpmath
import sympy

from ands_symbolic import Representation


class Network(NamedTuple):
    """x' = L x + b + Σ w g(c + a·x), with ``units`` a list of ((c, *a), w)."""

    L: list
    b: list
    units: list

    def model(self, activation="tanh"):
        n = len(self.b)
        Wv = [[self.b[i], *[0] * n, *(w[i] for _, w in self.units)] for i in range(n)]
        return Representation(Wv, [a for a, _ in self.units], L=self.L, activation=activation)


def graph(n, edges, biases=None):
    """x' = -x + b + W tanh(x), where W has a 1 for each directed edge."""
    edges = set(edges)
    Wv = [[biases[i] if biases else 0, *(int((i, j) in edges) for j in range(n))] for i in range(n)]
    return Representation(Wv)


def rings(*sizes):
    """The edges, in both directions, of separate rings."""
    starts = itertools.accumulate(sizes, initial=0)
    edges = [
        (k + i, k + (i + 1) % m) for k, m in zip(starts, sizes, strict=False) for i in range(m)
    ]
    return edges + [(j, i) for i, j in edges]


def has_change(first, second, s=1):
    """For networks whose units are not constant, not dead, and not equal up to sign."""
    r = len(first.units)
    return r == len(second.units) and any(
        _has_invertible_solution(len(first.b), _equations(first, second, s, order, signs))
        for order in itertools.permutations(second.units)
        for signs in itertools.product((1, -1), repeat=r)
    )


def _equations(first, second, s, order, signs):
    """Each as ({unknown: coefficient}, right side). P[i][j] is (i, j), and q[i] is (i, n)."""
    n = len(first.b)
    for i, j in itertools.product(range(n), range(n + 1)):
        terms = {(k, j): Fraction(second.L[i][k]) for k in range(n)}
        for k in range(n):
            terms[i, k] = terms.get((i, k), 0) - s * (first.L[k][j] if j < n else first.b[k])
        yield terms, 0 if j < n else -second.b[i]
    for ((c, *a), w), ((d, *other), v), sign in zip(first.units, order, signs, strict=True):
        for j, right in enumerate([*(sign * x for x in a), sign * c - d]):
            yield {(k, j): other[k] for k in range(n)}, right
        for i in range(n):
            yield {(i, k): sign * s * w[k] for k in range(n)}, v[i]


def _has_invertible_solution(n, equations):
    solved = []
    for terms, right in equations:
        row = {key: Fraction(x) for key, x in [*terms.items(), (None, -right)] if x}
        for pivot, earlier in solved:
            if factor := row.get(pivot):
                row = {k: row.get(k, 0) - factor * earlier.get(k, 0) for k in {*row, *earlier}}
                row = {k: x for k, x in row.items() if x}
        if list(row) == [None]:
            return False
        if row:
            pivot = min(filter(None, row))
            solved.append((pivot, {k: x / row[pivot] for k, x in row.items()}))
    # A determinant that is not identically 0 is not 0 at a random point of a huge grid.
    rng = random.Random(1)
    values = {(i, j): rng.getrandbits(60) for i in range(n) for j in range(n + 1)} | {None: 1}
    for pivot, row in reversed(solved):
        values[pivot] = -sum(x * values[k] for k, x in row.items() if k != pivot)
    return sympy.Matrix(n, n, lambda i, j: sympy.Rational(values[i, j])).det() != 0


def carries(change, first, second):
    """Whether P is invertible, s > 0 and Y(P x + q) = s P X(x) at a point, to 40 digits."""

    def numbers(matrix):
        return mpmath.matrix(matrix.evalf(70).tolist())

    def field(mu, x):
        g = {"tanh": mpmath.tanh, "logistic": mpmath.sigmoid, "atan": mpmath.atan}[mu.activation]
        hidden = list(numbers(mu.A) * mpmath.matrix([1, *x])) if mu.r else []
        return numbers(mu.L) * x + numbers(mu.Wv) * mpmath.matrix([1, *map(g, [*x, *hidden])])

    with mpmath.workdps(70):
        P, q, s = numbers(change.P), numbers(change.q), mpmath.mpf(change.s.evalf(70))
        x = mpmath.matrix([mpmath.sin(k + 1) / 3 for k in range(first.n)])
        gap = mpmath.norm(field(second, P * x + q) - s * P * field(first, x))
        return s > 0 and abs(mpmath.det(P)) > 1e-30 and gap < 1e-45
