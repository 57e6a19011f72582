"""The tools of exported scripts say no to what is false: a script is a check in its own right."""

from itertools import product

import mpmath
import pytest
from sympy import QQ, Rational, Symbol

from ands_symbolic.checker.exports import script_tools as tools

ZERO, ONE, TWO = map(Rational, range(3))


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    functions = ("tanh", "atan", "exp", "log", "radical", "root")
    monkeypatch.setattr(tools, "BOUNDS", {f: getattr(tools, f"{f}_bounds") for f in functions})
    monkeypatch.setattr(tools, "SYMBOLS", {})
    monkeypatch.setattr(tools, "RELATIONS", {})
    with mpmath.workprec(300):
        yield


def refuses(function, *arguments):
    with pytest.raises(SystemExit, match="NOT PROVED"):
        function(*arguments)


def vector(*xs):
    return list(map(Rational, xs))


def hidden_zero():
    return tools.tanh(TWO) * (1 + tools.tanh(ONE) ** 2) - 2 * tools.tanh(ONE)


def number(q):
    return mpmath.mpf(int(q.numerator)) / int(q.denominator)


FORMULAS = [
    lambda m, one: m.exp(one) * m.atan(-3 * one) + m.log(one / 5),
    lambda m, one: m.tanh(m.sqrt(2 * one) - 2) * m.log(one / 3),
    lambda m, one: m.log(7 * one) ** -3 - m.atan(m.exp(-one)),
    lambda m, one: (m.exp(one / 300) - one * 301 / 300) ** 2,
    lambda m, one: m.sigmoid(m.log(one * 3 / 2)),
    lambda m, one: m.tanh(-40 * one) + m.sqrt(m.exp(3 * one)),
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_bounds_hold_a_formula_even_with_few_bits(formula):
    for bits in (8, 9, 17, 64):
        low, high = map(number, tools.bounds(formula(tools, ONE), bits))
        assert low <= formula(mpmath, mpmath.mpf(1)) <= high


@pytest.mark.parametrize("function", ["exp", "atan", "log", "tanh"])
def test_bounds_hold_near_the_ends_of_each_series(function):
    for u, bits in product([QQ(1, 256), QQ(1, 300), QQ(1, 2), QQ(2), QQ(15, 2)], (2, 4, 7, 15, 23)):
        for x in (u, 1 / u if function == "log" else -u):
            low, high = map(number, getattr(tools, f"{function}_bounds")(x, bits))
            assert low <= getattr(mpmath, function)(number(x)) <= high


def test_roots_are_counted_from_the_least():
    for k, value in ((1, -mpmath.sqrt(2)), (2, mpmath.sqrt(2))):
        low, high = map(number, tools.bounds(tools.root(Rational(k), 1, 0, -2), 20))
        assert low <= value <= high


def test_what_may_be_undefined_has_no_bounds():
    near_zero = tools.sqrt(TWO) - Rational(1414, 1000)
    for e in (1 / near_zero, tools.log(-ONE), tools.log(ZERO), tools.sqrt(-ONE), Symbol("a")):
        refuses(tools.bounds, e, 4)


def test_a_zero_has_no_sign():
    assert [tools.sign(e) for e in (hidden_zero(), ZERO, ONE, -tools.exp(ONE))] == [0, 0, 1, -1]
    assert not tools.is_nonzero([ZERO, ZERO]) and tools.is_nonzero([ZERO, ONE])
    for xs in (vector(0, -1, 1), vector(-1, 1), vector(0, 0)):
        assert not tools.is_positive(xs)


def test_each_entry_is_tested():
    undefined = 1 / (tools.sqrt(TWO) ** 2 - 2 + tools.sqrt(4 * ONE) - 2 * tools.sqrt(ONE))
    tools.BOUNDS["radical"] = lambda u, bits, degree: (QQ(0), QQ(3))  # so that sign gives up soon
    for i, j in product(range(2), repeat=2):
        rows = [vector(0, 0), vector(0, 0)]
        rows[i][j] = undefined
        assert not tools.is_defined(rows)
        assert not tools.equal(tools.entries(rows), vector(0, 0, 0, 0))


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 0], [1, 2]],
        [[1, 2], [1, 0]],
        [[1, 2], [3, 4], [1, 2]],
        [[3, 4], [1, 2], [1, 2]],
        [[1, 2], [-1, -2]],
    ],
)
def test_lemma_4_3_is_refused_where_it_does_not_apply(rows):
    refuses(tools.require_distinct, [vector(*row) for row in rows])


def test_a_singular_matrix_is_not_called_regular():
    e, t = tools.exp(ONE), tools.tanh(ONE)
    for rows in ([[ONE, e], [e, tools.exp(TWO)]], [[e, t], [3 * e, 3 * t]], [[ONE, ONE]] * 2):
        assert not tools.is_nonsingular(rows, 64)
    for k in range(2):
        rows = [vector(1, 0), vector(0, 1)]
        rows[k][k] = tools.exp(TWO) - e * e
        assert not tools.is_nonsingular(rows, 64)
    assert tools.is_nonsingular([[ONE, e], [e, t]], 64)


c, s = Symbol("c"), Symbol("s")
KNOWN = [c - 1, s**2 - 4, s + 1, s - 2, ONE]
FIRST, SQUARE, NEGATIVE, SPEED, ABSURD = ([(k, ONE)] for k in range(5))
END = ("absurd", ABSURD, ONE)


@pytest.mark.parametrize(
    "case",
    [
        ("solved", [[TWO]], [FIRST]),
        ("absurd", FIRST, ONE),
        ("absurd", [], ZERO),
        ("no speed", SQUARE, 2, 4 * ONE),
        ("no speed", SPEED, 1, -ONE),
        ("speed", [], 0, ONE, 3 * ONE, END),
        ("speed", SQUARE, 2, 4 * ONE, -TWO, END),
        ("speed", SQUARE, 2, 4 * ONE, 3 * ONE, END),
    ],
)
def test_a_case_must_follow_from_what_is_known(case):
    assert tools.solutions(("no speed", NEGATIVE, 1, -ONE), None, None, [[c]], s, KNOWN) == []
    refuses(tools.solutions, case, None, None, [[c]], s, KNOWN)


def test_each_case_of_a_unit_is_confirmed():
    form = [vector(0, 0)], [vector(1)], [vector(0, 1)]
    false = ("absurd", [], ONE)
    for cases in ([END, false], [false, END]):
        refuses(tools.solutions, ("unit", 0, cases), form, form, [[c, c]], s, KNOWN)


def test_a_bad_guess_of_the_inverse_proves_nothing(monkeypatch):
    monkeypatch.setattr(tools, "matrix", lambda rows: mpmath.eye(2))
    assert not tools.is_nonsingular([[ONE, ONE]] * 2, 64)
