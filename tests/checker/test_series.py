"""The checker's own Taylor coefficients, against Lie derivatives that SymPy takes."""

import math

import pytest
import sympy
from flint import arb
from gmpy2 import mpq

from ands_symbolic import Representation
from ands_symbolic.checker.claim import Rejected
from ands_symbolic.checker.taylor import Modulus, series
from ands_symbolic.exact.balls import precision
from ands_symbolic.exact.reading import scalar

ORDER, START = 3, (mpq(1), mpq(-2))
PRIME, RESIDUE = 1009, 11
MODULUS = Modulus(PRIME, RESIDUE, 2)
E = sympy.Symbol("E")
"""exp(1/2), which ``MODULUS`` sends to ``RESIDUE``."""
INPUTS = (1, -2, -4)
"""Of the three units at the start."""
UNITS = {
    "tanh": (lambda u, y: 1 - y**2, lambda u: (E ** (4 * u) - 1) / (E ** (4 * u) + 1)),
    "logistic": (lambda u, y: y * (1 - y), lambda u: 1 / (1 + E ** (-2 * u))),
    "atan": (lambda u, y: 1 / (1 + u**2), sympy.atan),
}
"""The slope of each, from its input and its value; and its value."""


def model(g):
    weights = [[1, 2, -1, 3], [-2, 1, 4, -1]]
    return Representation(weights, [[1, -1, 2]], L=[[-1, 2], [1, -3]], activation=g)


def coefficients(g, values):
    """For each order, those of x1, x2 and the three units, if the units start at these values."""
    x1, x2, y1, y2, y3 = names = sympy.symbols("x1 x2 y1 y2 y3")
    v1, v2 = -x1 + 2 * x2 + 1 + 2 * y1 - y2 + 3 * y3, x1 - 3 * x2 - 2 + y1 + 4 * y2 - y3
    slope = UNITS[g][0]
    rates = (
        v1,
        v2,
        slope(x1, y1) * v1,
        slope(x2, y2) * v2,
        slope(1 - x1 + 2 * x2, y3) * (2 * v2 - v1),
    )
    at, row = dict(zip(names, (1, -2, *values), strict=True)), names
    for k in range(ORDER + 1):
        yield [f.xreplace(at) / sympy.Integer(math.factorial(k)) for f in row]
        if k < ORDER:
            row = [sum(f.diff(x) * v for x, v in zip(names, rates, strict=True)) for f in row]


def computed(g, modulus):
    [(x, out)] = series(model(g), [(START, ORDER)], modulus)
    assert out[:, 0].tolist() == [1] + [0] * ORDER
    return [[*x[k], *out[k, 1:]] for k in range(ORDER + 1)]


@pytest.mark.parametrize("g", UNITS)
def test_balls(g):
    values = [UNITS[g][1](u).subs(E, sympy.exp(sympy.S.Half)).evalf(40) for u in INPUTS]
    with precision(200):
        for balls, truths in zip(computed(g, None), coefficients(g, values), strict=True):
            assert all(abs(x - arb(str(y))) < 1e-30 for x, y in zip(balls, truths, strict=True))


@pytest.mark.parametrize("g", ["tanh", "logistic"])
def test_residues(g):
    rows = coefficients(g, [UNITS[g][1](u).subs(E, RESIDUE) for u in INPUTS])
    assert computed(g, MODULUS) == [
        [x.p * pow(x.q, -1, PRIME) % PRIME for x in row] for row in rows
    ]


def test_a_large_exponent_keeps_its_residue():
    assert MODULUS.of(scalar("exp(2000)")) == pow(RESIDUE, 4000, PRIME)


@pytest.mark.parametrize("number", ["log(2)", "sqrt(2)", "exp(1/3)", "exp(sqrt(2))"])
def test_other_numbers_have_no_residue(number):
    with pytest.raises(Rejected):
        MODULUS.of(scalar(number))


def test_an_activation_without_a_form_in_tanh_has_no_residues():
    with pytest.raises(Rejected):
        computed("atan", MODULUS)


def test_roots_and_their_exponentials_keep_their_identities():
    """Modulo 47 both 2 and 3 are squares, and a square has one root of each degree but 23."""
    modulus = Modulus(47, 5, 1, has_roots=True)
    two, three, e = (modulus.of(scalar(x)) for x in ("sqrt(2)", "3^(1/3)", "exp(sqrt(2))"))
    assert (two**2 % 47, three**3 % 47) == (2, 3)
    assert modulus.of(scalar("exp(2*sqrt(2) + 1)")) == e**2 * 5 % 47
    assert e == pow(5, two, 47)
    for number in ("sqrt(5)", "2^(1/23)", "exp(exp(1))", "sqrt(1 + sqrt(2))"):
        with pytest.raises(Rejected):
            modulus.of(scalar(number))


def test_roots_have_no_residue_unless_the_claim_says_what_that_rests_on():
    with pytest.raises(Rejected):
        Modulus(47, 5, 1).of(scalar("sqrt(2)"))
