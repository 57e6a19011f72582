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
from ands_symbolic.exact.functions import derivative, substitute
from ands_symbolic.exact.points import box, point
from ands_symbolic.exact.reading import Reader, scalar
from ands_symbolic.exact.symbolic import to_sympy
from ands_symbolic.exact.writing import combination, text
from ands_symbolic.runtime.errors import DependsOnParameters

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


def terms(pattern, count):
    return " + ".join(pattern.format(k=k) for k in range(1, count + 1))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("tanh(2*{k})", "2tanh({k})/(1 + tanh({k})^2)"),
        ("tanh(2/{k})*(1 + tanh(1/{k})^2)", "2tanh(1/{k})"),
        ("sigmoid({k}/7)", "1/(1 + exp(-{k}/7))"),
        ("tanh(sqrt({k}))", "(exp(2sqrt({k})) - 1)/(exp(2sqrt({k})) + 1)"),
        ("tanh(2a/{k})", "2tanh(a/{k})/(1 + tanh(a/{k})^2)"),
    ],
)
def test_long_sums_of_identities(left, right):
    gap = scalar(terms(left, 25)) - scalar(terms(right, 25))
    assert sign(gap) == 0
    assert not vanishes(gap + scalar("1e-90*tanh(2)^2"))
    assert not vanishes(gap + scalar("1e-90"))


def test_identities_with_other_divisors_cancel_in_one_sum():
    identity = "tanh({k} + pi) - (tanh({k}) + tanh(pi))/(1 + tanh({k})*tanh(pi))"
    assert scalar(terms(identity, 20) + " + 1/3") == mpq(1, 3)


def test_a_deeply_nested_identity():
    left, right = ("tanh(1 + " * 25 + x + ")" * 25 for x in ("tanh(2)", "2tanh(1)/(1+tanh(1)^2)"))
    assert sign(scalar(f"{left} - {right}")) == 0


def test_a_long_linear_form_with_a_tiny_value():
    assert sign(scalar(terms("tanh({k}/7 + 1e-3000) - tanh({k}/7)", 20))) == 1


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1/(sqrt(a^2) - a) + 1/(sqrt(a^2) + a)", "division by zero"),
        ("eˣ", "raised letter"),
        ("sin x", "unknown function sin"),
        (Decimal("sNaN"), "not a real number"),
        pytest.param([10**5000], "a very long list", id="digits"),
        pytest.param("*".join(f"(1 + exp(1/{k}))" for k in range(2, 40)), "limit", id="exps"),
        pytest.param("sqrt(1 + " * 20 + "2" + ")" * 20 + "^1000", "limit", id="radicals"),
        pytest.param("root(1, 1, " + "0, " * 96 + "1e9000, 1)", "limit", id="root"),
    ],
)
def test_slips_and_blow_ups_are_refused(value, message):
    with pytest.raises(BadInput, match=message):
        scalar(value)


@pytest.mark.parametrize("assume", ["a > 1 or a < -1", "not a > 0", "a > 0 | b > 0"])
def test_a_connective_is_not_read_as_a_parameter(assume):
    with pytest.raises(BadInput, match="cannot stand in an assumption"):
        Reader().conditions(assume)


def test_a_sympy_float_outside_the_doubles_keeps_its_value():
    assert scalar(sympy.Float("1e-400")) == mpq(1, 10**400)
    assert scalar(sympy.Float("-1e400")) == -(10**400)


@pytest.mark.parametrize("number", ["2^0.12345", "tanh(0.12345*log(2))", "tanh(10^7*log(2)) - 1/2"])
def test_exponents_too_fine_or_large_for_radicals(number):
    true = sympy.sympify(number, rational=True, evaluate=False).evalf(30)
    assert abs(float(accurate(scalar(number))) - float(true)) < 1e-14


def test_roots_of_different_multiplicity_keep_their_order():
    e = mpq(1, 10**60)
    cubic = f"1, {-3 - e}, {3 + 2 * e}, {-1 - e}"  # (x - 1)^2 (x - 1 - e)
    assert [scalar(f"root({k}, {cubic})") for k in (1, 2)] == [1, 1 + e]


def test_sympy_cannot_guess_a_sign_from_a_few_digits():
    x = scalar("3*a*sqrt(tanh(tanh(201) - tanh(200))^2)")
    assert scalar(2 * to_sympy(x)) == 2 * x


@pytest.mark.parametrize("number", ["exp(10^5000)", "tanh(10^2000) - 1"])
def test_enclosures_with_long_exponents(number):
    enclosure = Enclosure.of(accurate(scalar(number)))
    read = Enclosure.from_json(enclosure.to_json(20)).ball()
    assert read.contains(enclosure.ball())
    assert read.rel_accuracy_bits() > 50


@pytest.mark.parametrize(
    ("coefficient", "alone", "times_x"),
    [
        ("-1/tau", "-1/tau", "-x/tau"),
        ("a/2/b", "a/(2*b)", "a*x/(2*b)"),
        ("(1 - 2tau)/tau", "-2 + 1/tau", "(-2 + 1/tau)*x"),
        ("(a + 1)/(b - 1/3)", "(3*a + 3)/(3*b - 1)", "(3*a + 3)*x/(3*b - 1)"),
        ("1/1001/a^2", "(1/1001)/a^2", "1/1001*x/a^2"),
        ("sqrt(1/b)^2", "sqrt(1/b)^2", "sqrt(1/b)^2*x"),
    ],
)
def test_how_quotients_print(coefficient, alone, times_x):
    c = scalar(coefficient)
    assert (text(c), combination([(c, "x")])) == (alone, times_x)
    assert (scalar(alone), scalar(times_x)) == (c, c * scalar("x"))
