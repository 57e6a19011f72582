"""The steps of the zero test and of the normal form that near misses alone do not pin down."""

import itertools
import math

import mpmath
import pytest
import sympy
from gmpy2 import mpq

from ands_symbolic import BadInput, Enclosure
from ands_symbolic.exact.algebraic import _heights, algebraic_sign
from ands_symbolic.exact.balls import enclose, precision
from ands_symbolic.exact.decide import accurate, representatives, sign
from ands_symbolic.exact.functions import domain_of, substitute
from ands_symbolic.exact.reading import Reader, scalar
from ands_symbolic.exact.real import Atom, factors, parameter, total
from ands_symbolic.exact.symbolic import latex, to_sympy
from ands_symbolic.exact.writing import text
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import OutOfTime, TooLarge

HIDDEN_ZERO = "(tanh(2) - 2tanh(1)/(1 + tanh(1)^2))"


@pytest.mark.parametrize(
    "number",
    [
        "1/7 + 1000*sqrt(2)",
        "7 + 7sqrt(2) + 7sqrt(3) + 7sqrt(6)",
        "sqrt(10^9/3 + sqrt(2))",
        "(1/1000 + sqrt(2))^(2/3)",
        "root(1, 1000, 0, 1, -1)^2 + root(1, 1000, 0, 1, -1)",
        "root(1, 1, -1000, 0, -1)^2",
    ],
)
def test_heights_bound_the_denominator_and_every_conjugate(number):
    x = scalar(number)
    multiple, size = _heights(x)
    polynomial = sympy.minimal_polynomial(to_sympy(x), sympy.Symbol("t"), polys=True)
    coefficients = [mpq(int(c), int(polynomial.LC())) for c in polynomial.all_coeffs()]
    assert all(abs(z) <= 2**size for z in polynomial.nroots(maxsteps=500))
    # M·x is an algebraic integer exactly when M^k clears the k-th coefficient, for each k.
    powers = {}
    for k, c in enumerate(coefficients[1:], 1):
        for p, e in sympy.factorint(int(c.denominator)).items():
            powers[p] = max(powers.get(p, 0), -(-e // k))
    assert math.prod(p**e for p, e in powers.items()) <= 2**multiple


@pytest.mark.parametrize(
    "unit", ["sqrt(2) - 1", "2^(1/5) - 1", "root(1, 1, 0, 0, -2) - 1", "1 - sqrt(sqrt(2) - 1)"]
)
def test_powers_of_small_units_are_not_taken_for_zero(unit):
    for k in range(10, 400, 13):
        assert algebraic_sign(scalar(f"({unit})^{k}")) == 1


def test_a_zero_among_too_many_radicals_is_unknown():
    zeros = (
        f"sqrt({2 * k + 1} + 2sqrt({k * k + k})) - sqrt({k}) - sqrt({k + 1})" for k in range(2, 16)
    )
    with pytest.raises(TooLarge, match="degree or height"):
        sign(scalar(" + ".join(zeros)))


def test_a_tiny_remainder_beside_an_identity_has_the_right_size():
    found = Enclosure.of(accurate(scalar(f"{HIDDEN_ZERO} + tanh(3)*exp(-5000)")))
    with mpmath.workdps(60):
        true = mpmath.tanh(3) * mpmath.exp(-5000)
        assert abs(found.mid - true) <= found.rad < true * 1e-20


def test_only_tanh_is_saturated():
    assert sign(scalar(f"{HIDDEN_ZERO} + 1e-200*(log(23) - 2)")) == 1


def test_a_value_without_a_ball_is_still_compared():
    tiny = "sqrt(10^100 + 1) - 10^50"
    x, y = scalar(f"1/({tiny} + tanh(1) - tanh(1 + {tiny}))"), scalar("2")
    twin = x * scalar(f"1 + {HIDDEN_ZERO}")
    same = representatives([x, y, twin])
    assert same[x] == same[twin] != same[y] == 2
    assert representatives([scalar(f"2 + {HIDDEN_ZERO}"), y]).popitem() == (2, 2)


@pytest.mark.parametrize(
    ("number", "written"),
    [
        ("1/(sqrt(2) + sqrt(3))", "sqrt(3) - sqrt(2)"),
        ("sqrt(sqrt(6))^(2/3)", "2^(1/6)*3^(1/6)"),
        ("2^(1/3)*2^(1/6)*3^(2/3)*3^(5/6)*3^(1/2)", "9*sqrt(2)"),
        ("1/exp(2)", "exp(-2)"),
        ("1/2^(1/3)", "1/2*2^(2/3)"),
        ("1/(sqrt(2) + sqrt(3 + 2sqrt(2)) - 1)", "1/(sqrt(2) + sqrt(2*sqrt(2) + 3) - 1)"),
        ("(a^2 - b^2)/(a - b)", "a + b"),
        ("(a + b)^2", "a^2 + 2*a*b + b^2"),
        ("a^0 + 0^(1/5000)", "1"),
        ("sqrt(tanh(1)/(tanh(2) + 1))", "sqrt(tanh(1))/sqrt(tanh(2) + 1)"),
        ("sqrt(tanh(-1)/(tanh(2) - 1))", "sqrt(tanh(1))/sqrt(1 - tanh(2))"),
        ("root(1, 3, 5, -1)", "-1/6*sqrt(37) - 5/6"),
        ("root(2, -3, -5, 1)", "1/6*sqrt(37) - 5/6"),
        ("tanh(log(2)/2000)", "(2^(1/1000) - 1)/(2^(1/1000) + 1)"),
    ],
)
def test_normal_forms(number, written):
    assert text(scalar(number)) == written


def test_a_long_sum_keeps_the_value_of_each_quotient():
    divisors = ["1 + exp(1)", "2 + exp(3)", "1 + tanh(2)^2", "2 + tanh(1)^2", "1 + tanh(3)"]
    written = " + ".join(f"1/({d})" for d in divisors)
    true = sympy.sympify(written).evalf(20)
    assert abs(float(accurate(scalar(written))) - true) < 1e-14


def test_factors_are_monic():
    assert set(map(text, factors(scalar("(2a + 3)*(5b - 1)")))) == {"a + 3/2", "b - 1/5"}


def test_a_value_and_a_symbol_bring_their_conditions():
    x = scalar("sqrt(a) + log(b) + tanh(1/c) + 1/d")
    assert sorted(map(str, domain_of(x))) == ["a >= 0", "b > 0", "c != 0", "d != 0"]
    reader = Reader()
    for name in ("positive", "nonnegative", "negative", "nonpositive", "nonzero", "real"):
        reader.scalar(sympy.Symbol("s", **{name: True}))
    assert list(map(str, reader.domain)) == ["s > 0", "s >= 0", "s < 0", "s <= 0", "s != 0"]


def test_sympy_floats_are_the_decimals_that_they_came_from():
    assert scalar(sympy.Float(0.1 + 0.2)) == scalar("0.30000000000000004")
    assert scalar(sympy.Float("0." + "3" * 30)) == scalar("0." + "3" * 30)


@pytest.mark.parametrize("number", ["root(1, 0, 0)", "root(1, a, 1)", "root(sqrt(2), 1, 1)"])
def test_root_needs_a_rational_polynomial(number):
    with pytest.raises(BadInput, match="rational polynomial"):
        scalar(number)


def test_a_product_past_the_limit_is_not_started():
    x = total(parameter(f"a{k}") for k in range(501))
    with pytest.raises(TooLarge):
        x * x


def test_a_budget_is_not_mistaken_for_a_failed_proof(monkeypatch):
    values = [scalar(f"17 + {k}*{HIDDEN_ZERO}") for k in (1, 2)]
    for allowed in range(0, 40, 3):
        ticks, budget = itertools.count(), Budget(None)

        def check(ticks=ticks, allowed=allowed):
            if next(ticks) == allowed:
                raise OutOfTime

        monkeypatch.setattr(budget, "check", check)
        with pytest.raises(OutOfTime), budget.enforced():
            representatives(values, strict=False)


@pytest.mark.parametrize(
    "zero",
    [
        "(2^(1/3)*exp(1))^(1/5) - 2^(1/15)*exp(1/5)",
        "tanh(sqrt(3 + 2sqrt(2)) - 3) + tanh(2 - sqrt(2))",
        "tanh(3)*(1 + 3tanh(1)^2) - 3tanh(1) - tanh(1)^3",
        "atanh(tanh(1)^2) - log((1 + tanh(1)^2)/(1 - tanh(1)^2))/2",
        "0^0 + (-1)^0 - 2",
        "det(1, 2, 3, 5) + 1",
    ],
)
def test_more_hidden_zeros(zero):
    assert sign(scalar(zero)) == 0


def test_tails_are_accurate_on_both_sides():
    x = scalar(f"tanh(tanh(1) - 22) - tanh(22 - tanh(1)) + 2 + 10^300*{HIDDEN_ZERO}")
    found = Enclosure.of(accurate(x))
    with mpmath.workdps(80):
        assert abs(found.mid - 2 * (1 - mpmath.tanh(22 - mpmath.tanh(1)))) <= found.rad < 1e-40
    with precision(128):
        assert (enclose(Atom("tail", mpq(1)).real()) + enclose(scalar("tanh(1)"))).contains(1)
    assert sign(scalar("tanh(tanh(1) - 10^9) + 1")) == 1


def test_substitution_divides():
    assert substitute(scalar("(a + 1)/b"), {"a": mpq(5), "b": mpq(3)}) == 2
    with pytest.raises(BadInput, match="division by zero"):
        substitute(scalar("1/b"), {"b": scalar(HIDDEN_ZERO)})


def test_a_subscript_ends_a_name():
    assert scalar("w₁₂x₁ + τᵢtanh(1)") == scalar("w12*x1 + τi*tanh(1)")


@pytest.mark.parametrize("written", ["⒈x", "⑴", "a^99*a^991", "det(1, 2)", "det(a)"])
def test_what_would_not_read_back_is_refused(written):
    with pytest.raises(BadInput):
        scalar(written)


def test_a_determinant_stays_one_atom():
    x = scalar("det(tanh(1), 2, sqrt(2), pi)")
    assert scalar(text(x)) == scalar(to_sympy(x)) == x
    assert abs(float(accurate(x)) - (math.tanh(1) * math.pi - 2 * math.sqrt(2))) < 1e-14


def test_names_stay_text_in_latex():
    written = [latex(scalar(name)) for name in ("xdot", "x__y", "w_12", "tau1", "tau_h")]
    assert written == [r"\mathit{xdot}", r"\mathit{x\_\_y}", "w_{12}", r"\tau_{1}", r"\tau_{h}"]
