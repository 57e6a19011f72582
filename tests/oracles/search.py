"""An oracle that shares nothing with the algebra: mpmath on the public SymPy matrices."""

import mpmath
import sympy

DIGITS = 300
"""Enough to see a gap of 1e-200. Values that differ by less than 1e-250 count as equal."""

_FUNCTIONS = {
    sympy.Add: lambda *terms: mpmath.fsum(terms),
    sympy.Mul: lambda *factors: mpmath.fprod(factors),
    sympy.Pow: mpmath.power,
    sympy.tanh: mpmath.tanh,
    sympy.exp: mpmath.exp,
    sympy.log: mpmath.log,
}


def value(x):
    """A SymPy number at the current precision. Unlike evalf, this copes with a hidden zero."""
    if x.is_Rational:
        return mpmath.mpf(int(x.p)) / int(x.q)
    if x.func in _FUNCTIONS:
        return _FUNCTIONS[x.func](*map(value, x.args))
    return mpmath.mpmathify(x.evalf(mpmath.mp.dps))


def rows(matrix):
    return [list(map(value, row)) for row in matrix.tolist()]


def probes(n, count=3):
    """Fixed points of R^n in general position, small enough that no unit saturates."""
    return [[mpmath.sin(7 * k + 3 * j * j + 1) for j in range(n)] for k in range(count)]


def field(model, points=None, digits=DIGITS):
    """X at each point (by default the probes), as lists of mpmath numbers.

    A coordinate is an mpmath number or a rational.
    """
    with mpmath.workdps(digits):
        L, Wv, A = rows(model.L), rows(model.Wv), rows(model.A)
        g = mpmath.tanh if model.activation == "tanh" else mpmath.sigmoid
        values = []
        for point in probes(model.n) if points is None else points:
            x = list(map(_coordinate, point))
            units = [1, *map(g, x), *(g(mpmath.fdot(a, [1, *x])) for a in A)]
            values.append([mpmath.fdot(leak + w, x + units) for leak, w in zip(L, Wv, strict=True)])
        return values


def gap(first, second, points=None, digits=DIGITS):
    """The largest difference between two fields at the points."""
    with mpmath.workdps(digits):
        both = zip(field(first, points, digits), field(second, points, digits), strict=True)
        return max(abs(x - y) for xs, ys in both for x, y in zip(xs, ys, strict=True))


def is_tiny(x, digits=DIGITS):
    return abs(x) < mpmath.mpf(10) ** -(digits * 5 // 6)


def same_field(first, second, digits=DIGITS):
    return first.n == second.n and is_tiny(gap(first, second, digits=digits), digits)


def keeps_graph(pair, digits=DIGITS):
    """Whether the network's field is tangent to the graph of the affine h, as (3.8) says."""
    with mpmath.workdps(digits):
        A, n = rows(pair.A), pair.n
        lifted = [x + [mpmath.fdot(a, [1, *x]) for a in A] for x in probes(n)]
        return all(
            is_tiny(mpmath.fdot(a[1:], v[:n]) - v[n + k], digits)
            for v in field(pair.network, lifted, digits)
            for k, a in enumerate(A)
        )


def _coordinate(x):
    if hasattr(x, "denominator"):
        return mpmath.mpf(int(x.numerator)) / int(x.denominator)
    return mpmath.mpf(x)
