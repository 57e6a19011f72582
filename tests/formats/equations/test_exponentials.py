"""tanh and the logistic function, spelled with exponentials."""

import re

import mpmath
import pytest
from hypothesis import strategies as st
from oracles.counting import counted

from ands_symbolic import BadInput, equivalent, loads, to_numpy
from ands_symbolic.model.pair import as_representation

TANH = [
    "(exp(2*U) - 1)/(exp(2*U) + 1)",
    "(1 - exp(-2*U))/(1 + exp(-2*U))",
    "-7*(exp(-2*U) - 1)/(7*(exp(-2*U) + 1))",
    "(exp(U) - exp(-U))/(exp(U) + exp(-U))",
    "(e^U - e^-U)/(e^U + e^-U)",
    "(E**(2*U) - 1)/(E**(2*U) + 1)",
    "(exp(U)^2 - 1)*(exp(U)^2 + 1)^-1",
    "sinh(U)/cosh(U)",
    "sinh(2*U)/(1 + cosh(2*U))",
    "1 - 2/(exp(2*U) + 1)",
    "2/(1 + exp(-2*U)) - 1",
    "exp(U)/cosh(U) - 1",
    "exp(2*U)/(exp(2*U) + 1) - 1/(exp(2*U) + 1)",
]
LOGISTIC = [
    "exp(U)/(1 + exp(U))",
    "(1 + exp(-U))^(-1)",
    "1 - 1/(1 + exp(U))",
    "3/(3 + 3*exp(-U))",
    "1/(1 + 1/exp(U))",
    "1/(1 + exp(1)^(-U))",
    "exp(U/2)/(2cosh(U/2))",
]


@pytest.mark.parametrize("argument", ["x", "(2x - y + 1/3)", "(a*(x - b))", "((b - y)/s)"])
@pytest.mark.parametrize(
    ("spelling", "g"), [(x, "tanh") for x in TANH] + [(x, "sigmoid") for x in LOGISTIC]
)
def test_each_spelling_is_the_unit(spelling, g, argument):
    def model(unit):
        return loads(f"x' = -x + w*({unit}) + 1\ny' = -y - ({unit})/4".replace("U", argument))

    spelled, plain = model(spelling), model(f"{g}(U)")
    assert equivalent(spelled, plain).status == "proved"
    assert spelled.assumptions == plain.assumptions


def test_tanh_of_a_state_is_a_visible_unit_however_it_is_spelled():
    spelled = loads("q = exp(-2y)\nx' = 3*(q - 1)/(4*(q + 1))\ny' = sinh(x)/cosh(x)")
    assert spelled == loads("x' = -3/4*tanh(y)\ny' = tanh(x)")


def test_a_factor_of_the_exponential_is_a_bias():
    assert loads("x' = 1/(2 + exp(-x))") == loads("x' = sigmoid(x + log(2))/2")
    assert loads("x' = 1/(1 + exp(b)*exp(-x))") == loads("x' = sigmoid(x - b)")
    assert loads("x' = 1/(1 + 2^-x)") == loads("x' = sigmoid(log(2)*x)")
    mu = loads("assume k > 0\nx' = 1/(1 + k*exp(-x))")
    assert mu.subs({"k": 3}) == loads("x' = sigmoid(x - log(3))")


def test_e_is_eulers_number_also_where_a_function_is_taken_at_a_constant():
    mu = loads("S(u) = 1/(1 + e^(-2(u - 1)))\nx' = S(x) - S(0)")
    assert mu == loads("x' = sigmoid(2x - 2) - sigmoid(-2)")


@pytest.mark.parametrize(
    ("side", "cause"),
    [
        ("1/cosh(x)", "exp of a state"),
        ("exp(x)/(1 + exp(2x))", "exp of a state"),
        ("x*exp(x)/(1 + exp(x))", "exp of a state"),
        ("tanh(exp(x))", "exp of a state"),
        ("1/(1 - exp(-x))", "0 at some states"),
        ("(cosh(2x) - 1)/sinh(2x)", "0 at some states"),
        ("1/(1/(exp(x) - 1)) - exp(x)", "0 at some states"),
        ("1/(1 + k*exp(-x))", "add: assume k > 0"),
        ("1/(exp(x) - exp(x))", "division by zero"),
        ("*".join(f"(1 + exp({2**k}x))" for k in range(40)), "more than 64 exponentials"),
    ],
    ids=lambda text: text[:30],
)
def test_other_exponentials_are_refused(side, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        as_representation(loads(f"x' = {side}"))


small = st.integers(-2, 2)
sums = st.lists(st.tuples(small, small, st.integers(-1, 1)), min_size=1, max_size=2)


@counted(sums, sums, sums, examples=100, at_least={"read": 15, "refused": 15})
def test_whatever_is_read_has_the_values_of_its_text(top, bottom, common):
    def written(terms):
        return "(" + " + ".join(f"{c}*exp({a}*x + {b})" for c, a, b in terms) + ")"

    def value(terms, x):
        return sum(c * mpmath.exp(a * x + b) for c, a, b in terms)

    top = [(c, a, b) for (c, _, b), (_, a, _) in zip(top, bottom, strict=False)]
    try:
        side = f"{written(top)}*{written(common)}/({written(bottom)}*{written(common)})"
        mu = as_representation(loads(f"x' = {side}"))
    except BadInput:
        rates = [[a for c, a, _ in terms] for terms in (bottom, common)]
        is_safe = all(c > 0 for c, _, _ in bottom + common)
        assert not (is_safe and all(len(set(some)) == len(some) for some in rates))
        return "refused"
    for x in (-1.3, 0.2, 2.1):
        expected = float(value(top, x) / value(bottom, x))
        assert to_numpy(mu)(0, [x])[0] == pytest.approx(expected, abs=1e-12)
    return "read"
