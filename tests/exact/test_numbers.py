import pickle
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

from ands_symbolic import BadInput, Enclosure, Undecided
from ands_symbolic.exact.balls import enclose, precision
from ands_symbolic.exact.decide import accurate, is_zero, sign, vanishes
from ands_symbolic.exact.errors import DependsOnParameters
from ands_symbolic.exact.functions import derivative, substitute
from ands_symbolic.exact.points import box, point
from ands_symbolic.exact.reading import Reader, scalar
from ands_symbolic.exact.symbolic import to_sympy
from ands_symbolic.exact.writing import text

ZEROS = [
    "sqrt(2) + sqrt(3) - sqrt(5 + 2*sqrt(6))",
    "2^(1/3)*2^(1/6) - sqrt(2)",
    "(7 + 5sqrt(2))^(1/3) - 1 - sqrt(2)",
    "root(1, 1, 0, 0, -2) - 2^(1/3)",
    "root(4, 1, 0, -10, 0, 1) - sqrt(2) - sqrt(3)",
    "sqrt(1/(3 + 2sqrt(2))) - sqrt(2) + 1",
    "sqrt((10^30 + 57)*(10^31 + 33)) - sqrt(10^30 + 57)*sqrt(10^31 + 33)",
    "tanh(2) - 2*tanh(1)/(1 + tanh(1)^2)",
    "tanh(sqrt(2) + 1/3)*(1 + tanh(sqrt(2))*tanh(1/3)) - tanh(sqrt(2)) - tanh(1/3)",
    "tanh(1/1000003) - (exp(2/1000003) - 1)/(exp(2/1000003) + 1)",
    "tanh(sqrt(2) + sqrt(3)) + tanh(-sqrt(5 + 2sqrt(6)))",
    "(sqrt(3 + 2sqrt(2)) - sqrt(2))*tanh(5) - tanh(5)",
    "exp(sqrt(3 + 2sqrt(2))) - exp(1)*exp(sqrt(2))",
    "tanh(tanh(2)) - tanh(2*tanh(1)/(1 + tanh(1)^2))",
    "tanh(log(2)) - 3/5",
    "tanh(1 + log(3)/2) - (3exp(2) - 1)/(3exp(2) + 1)",
    "sigmoid(1) - 1/(1 + exp(-1))",
    "atanh(tanh(-3)) + 3",
    "log(12) - 2log(2) - log(3)",
    "log(sqrt(8)*exp(2)) - 2 - 3/2*log(2)",
    "sqrt(4exp(2)) - 2exp(1)",
    "pi*(pi + 1) - pi^2 - pi",
]


@pytest.mark.parametrize("zero", ZEROS)
def test_hidden_zeros_and_their_near_misses(zero):
    assert sign(scalar(zero)) == 0
    assert vanishes(scalar(zero))
    for gap, expected in (("+ 1e-400", 1), ("- 1e-400", -1)):
        assert sign(scalar(f"{zero} {gap}")) == expected
        assert not vanishes(scalar(f"{zero} {gap}"))


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("sqrt(2) - 2", -1),
        ("tanh(1000) - 1", -1),
        ("tanh(-10^9) + 1", 1),
        ("tanh(10^9 + 1) - tanh(10^9)", 1),
        ("1/(tanh(10^9) - 1)", -1),
        ("tanh(tanh(201) - tanh(200))", 1),
        ("log(tanh(20)) + log(tanh(21))", -1),
        ("exp(10^100) - exp(10^100 + 1e-50)", -1),
        ("sqrt(10^200 + 1) + sqrt(10^200 - 1) - 2*10^100", -1),
        ("root(1, 1, 0, 0, -2 - 1e-300) - 2^(1/3)", 1),
        (" + ".join(f"tanh(10^9 + {k})" for k in range(40)) + " - 40", -1),
        ("pi - 355/113", -1),
    ],
)
def test_signs(number, expected):
    assert sign(scalar(number)) == expected


def test_a_tiny_number_gets_relative_accuracy():
    with mpmath.workdps(80):
        true = 2 / (mpmath.exp(2 * 10**9) + 1)
        found = Enclosure.of(accurate(scalar("1 - tanh(10^9)")))
        assert abs(found.mid - true) <= found.rad < true * 1e-20


def test_an_identity_beyond_the_decidable_class_is_unknown():
    with pytest.raises(Undecided, match="cannot tell"):
        sign(scalar("2*log(1 + sqrt(2)) - log(3 + 2*sqrt(2))"))


def test_parameters_never_get_the_generic_answer():
    assert is_zero(scalar("tanh(2a) - 2tanh(a)/(1 + tanh(a)^2)"))
    assert not is_zero(scalar("1/a"))
    for number in ("a", "a - b", "tanh(a) - tanh(b)", "sqrt(a^2) - a"):
        assert not vanishes(scalar(number))
        with pytest.raises(DependsOnParameters):
            is_zero(scalar(number))


def test_a_cancelled_divisor_stays_as_a_condition():
    reader = Reader()
    assert reader.scalar("a/a + 0*log(b) + sqrt(c)^2 - c") == 1
    assert list(map(str, reader.domain)) == ["a != 0", "b > 0", "c >= 0"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("0.1", mpq(1, 10)),
        ("1e-3", mpq(1, 1000)),
        ("2^3^2", 512),
        ("sqrt(30)^2", 30),
        ("-2**2", -4),
        ("2^-1", mpq(1, 2)),
        ("1 − 3 × 2²", -11),
        ("2(1 + 1)(3)", 12),
        ("1/2/4", mpq(1, 8)),
        ("(-1)^(10^50 + 1)", -1),
        (0.1, mpq(1, 10)),
        (np.float64(0.1), mpq(3602879701896397, 2**55)),
        (np.float32(0.1), mpq(13421773, 2**27)),
        (np.int8(3), 3),
        (mpmath.mpf(-0.375), mpq(-3, 8)),
        (Decimal("1.50"), mpq(3, 2)),
        (Fraction(-2, 6), mpq(-1, 3)),
        (sympy.Float(0.1), mpq(1, 10)),
        (sympy.Rational(3, 7), mpq(3, 7)),
    ],
)
def test_values_are_exact(value, expected):
    assert scalar(value) == expected


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1/(tanh(2) - 2*tanh(1)/(1 + tanh(1)^2))", "column 4: division by zero"),
        ("1/(a - a)", "division by zero"),
        ("sqrt(-1)", "not real"),
        ("log(0)", "positive"),
        ("atanh(1)", "between -1 and 1"),
        ("nan", "not a real number"),
        (float("inf"), "not a real number"),
        (np.float64("nan"), "not a real number"),
        (True, "not a real number"),
        (1j, "not a real number"),
        (None, "not a real number"),
        (sympy.I, "not an exact real"),
        (sympy.sin(1), "not an exact real"),
        ("9^9^9", "limit"),
        ("1e999999999", "limit"),
        ("(a + b)^100000", "limit"),
        ("(a + b + c + d + e)^100", "limit"),
        pytest.param("(" * 1000 + "1" + ")" * 1000, "limit", id="deep"),
        ("thanh(x)", "did you mean tanh"),
        ('__import__("os")', "column 1"),
        ("1,5", "with a point"),
        ("1_000", "unexpected"),
        ("1 000", "operator is missing"),
        ("1/2x", "ambiguous"),
        ("tanh 1", "brackets"),
        ("(1", "never closed"),
        ("", "ends too soon"),
        ("root(2, 1, 0, 0, -2)", "1 real roots"),
    ],
)
def test_bad_numbers_are_refused(value, message):
    with pytest.raises(BadInput, match=message):
        scalar(value)


def test_names_that_sympy_reserves_are_parameters():
    x = to_sympy(scalar("E + I + N + beta + lambda"))
    assert {s.name for s in x.free_symbols} == {"E", "I", "N", "beta", "lambda"}


def test_sympy_algebraic_numbers_come_in_and_go_out():
    x = sympy.Symbol("x")
    root = sympy.CRootOf(x**5 - x - 1, 0)
    assert is_zero(scalar(root**5 - root - 1))
    assert to_sympy(scalar(root)) == root


def expressions(leaves):
    """Pairs of a text and a function of a that evaluates it with mpmath alone."""

    def extend(inner):
        binary = st.sampled_from(
            [
                ("({} + {})", lambda x, y: x + y),
                ("({} - {})", lambda x, y: x - y),
                ("({})*({})", lambda x, y: x * y),
                ("({})/(1 + ({})^2)", lambda x, y: x / (1 + y * y)),
                (
                    "tanh({}) + sqrt(2 + tanh({}))",
                    lambda x, y: mpmath.tanh(x) + mpmath.sqrt(2 + mpmath.tanh(y)),
                ),
                (
                    "exp(tanh({}))*log(2 + sigmoid({}))",
                    lambda x, y: (
                        mpmath.exp(mpmath.tanh(x)) * mpmath.log(2 + 1 / (1 + mpmath.exp(-y)))
                    ),
                ),
            ]
        )
        return st.builds(
            lambda op, p, q: (op[0].format(p[0], q[0]), lambda a: op[1](p[1](a), q[1](a))),
            binary,
            inner,
            inner,
        )

    return st.recursive(st.sampled_from(leaves), extend, max_leaves=5)


LEAVES = [
    ("1", lambda a: mpmath.mpf(1)),
    ("(-3/7)", lambda a: mpmath.mpf(-3) / 7),
    ("sqrt(6)", lambda a: mpmath.sqrt(6)),
    ("(4/3)^(2/3)", lambda a: mpmath.cbrt(mpmath.mpf(16) / 9)),
    ("exp(-1/2)", lambda a: mpmath.exp(-0.5)),
    ("log(3/2)", lambda a: mpmath.log(1.5)),
    ("a", lambda a: a),
]


@settings(max_examples=150)
@given(expressions(LEAVES))
def test_arithmetic_agrees_with_mpmath_and_survives_writing(expression):
    written, true = expression
    x = scalar(written)
    assert vanishes(scalar(text(x)) - x)
    assert pickle.loads(pickle.dumps(x)) == x
    with mpmath.workdps(60), precision(300):
        a = mpmath.mpf(5) / 4
        value = Enclosure.of(enclose(substitute(x, {"a": mpq(5, 4)})))
        slope = Enclosure.of(enclose(derivative(x, "a"), {"a": flint.arb(1.25)}))
        assert abs(value.mid - true(a)) < 1e-50
        assert abs(slope.mid - mpmath.diff(true, a)) < 1e-40
        in_sympy = to_sympy(x).subs(sympy.Symbol("a"), sympy.Rational(5, 4)).evalf(60)
        assert abs(mpmath.mpf(str(in_sympy)) - true(a)) < 1e-40


@given(st.fractions(), st.integers(0, 40), st.integers(0, 40))
def test_rationals_read_back(x, twos, fives):
    value = mpq(x) / (2**twos * 5**fives)
    assert scalar(text(value)) == value == Fraction(text(value))


@given(st.fractions(), st.integers(-300, 300), st.integers(2, 200), st.none() | st.integers(1, 40))
def test_a_printed_enclosure_contains_the_value(x, exponent, bits, digits):
    value = x * Fraction(10) ** exponent
    with precision(bits):
        enclosure = Enclosure.of(enclose(mpq(value)))
    data = enclosure.to_json(digits)
    assert abs(Fraction(data["mid"]) - value) <= Fraction(data["rad"])
    assert Enclosure.from_json(data).overlaps(enclosure)


def test_a_short_midpoint_keeps_its_tiny_radius():
    enclosure = Enclosure.of(flint.arb(1, 2.0**-170))
    for digits in (None, 32):
        assert Fraction(enclosure.to_json(digits)["rad"]) < Fraction(1, 10**49)


def test_points_and_boxes():
    assert point("-3.5, root(1, 1, -2),", 2) == point([-3.5, 2], 2) == point("[-7/2, 2]", 2)
    assert box("-1:1,0:2", 2) == box([(-1, 1), (0, 2)], 2)
    for bad in (lambda: point("1,2", 3), lambda: point("a", 1), lambda: box("1:0", 1)):
        with pytest.raises(BadInput):
            bad()


def test_the_callers_precision_is_kept():
    before = flint.ctx.prec, mpmath.mp.dps
    sign(scalar("tanh(201) - tanh(200)"))
    assert (flint.ctx.prec, mpmath.mp.dps) == before
