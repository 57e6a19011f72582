"""The quick ways with surds agree with the parser, and with balls."""

import itertools
from unittest import mock

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ands_symbolic import BadInput
from ands_symbolic.exact.algebraic import algebraic_sign
from ands_symbolic.exact.balls import enclose, precision
from ands_symbolic.exact.codes import codes
from ands_symbolic.exact.decide import is_zero, sign
from ands_symbolic.exact.plain import plain_number
from ands_symbolic.exact.reading import scalar
from ands_symbolic.exact.real import Real
from ands_symbolic.exact.surds import bounds, is_surd

numbers = st.sampled_from(["0", "1", "10", "010", "5.10", "3/4", "1/0", "0.5", "1.5e-3", "2e1"])
roots = st.sampled_from(
    ["sqrt(2)", "sqrt(8)", "sqrt(4)", "sqrt(0)", "sqrt(6)", "10^(1/3)", "4**(3/2)", "1^(1/1)"]
)
factors = st.just("") | numbers.map("{}*".format) | numbers.map("(-{})*".format) | numbers
terms = numbers | st.tuples(factors, roots, st.sampled_from(["", "", "/3", "/0", "/10"])).map(
    "".join
)
signs = st.sampled_from(
    [" + ", " - ", " + ", " - ", "+", "-", " -", "- ", "--", " ", "*", "", "\n"]
)
texts = st.tuples(
    st.sampled_from(["", "", "-", "+", " - "]),
    terms,
    st.lists(st.tuples(signs, terms).map("".join), max_size=2).map("".join),
).map("".join)


def outcome(text):
    try:
        return scalar(text)
    except BadInput as error:
        return str(error)


@settings(max_examples=1000)
@given(texts)
@example("sqrt(2)sqrt(3)")
@example("sqrt(2) + 10-3")
@example("-4^(1/2)")
def test_plain_numbers_read_as_their_trees_do(text):
    quick = outcome(text)
    with mock.patch("ands_symbolic.exact.reading.plain_number", lambda _: None):
        assert outcome(text) == quick


@pytest.mark.parametrize("text", ["(-3/7)*sqrt(5)", "1/2 - 0.25*sqrt(6)", "-3*2**(1/3)/4"])
def test_what_programs_write_needs_no_tree(text):
    assert plain_number(text) == scalar(sympy.sympify(text, rational=True))


powers = st.tuples(st.integers(1, 12), st.integers(-3, 4), st.sampled_from([1, 2, 3, 4, 6]))
products = st.lists(powers.map("{0[0]}^({0[1]}/{0[2]})".format), min_size=1, max_size=2)
surds = st.lists(products.map("*".join), min_size=1, max_size=3).map(" - ".join).map(scalar)


@given(surds, surds)
def test_surds_of_different_forms_differ_in_value(x, y):
    gap = x - y
    if isinstance(gap, Real):
        assert is_surd(gap)
        assert sign(gap) == algebraic_sign(gap) != 0
        low, high = bounds(gap)
        with precision(500):
            assert enclose(low) < enclose(gap) < enclose(high)


BIG = 2**89 - 1  # a prime too long to be found as a factor


@pytest.mark.parametrize(
    "text",
    [
        f"sqrt({BIG * (2**107 - 1)}) - sqrt({BIG})*sqrt({2**107 - 1})",
        "2^(1/997)*2^(1/991)*2^(990/991) - 2*2^(1/997)",
        "sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3)",
    ],
)
def test_a_hidden_zero_is_no_surd(text):
    x = scalar(text)
    assert not isinstance(x, Real) or not is_surd(x)


def test_a_sign_too_fine_for_the_bounds():
    assert sign(scalar("(sqrt(2) - 1)^200")) == 1
    assert not is_zero(scalar("(sqrt(2) - 1)^200"))


@given(st.lists(surds, min_size=1, max_size=3))
def test_labels_by_form_agree_with_labels_by_value(values):
    row = (*values, *(-x for x in values), *(x * 2 - x for x in values), scalar(1), scalar("2^0.5"))
    [quick], [general] = codes([row]), codes([(*row, scalar("pi"))])
    for j, k in itertools.product(range(len(row)), repeat=2):
        for side in (1, -1):
            assert (quick[j] == side * quick[k]) == (general[j] == side * general[k])


def test_codes_of_surds():
    row = tuple(map(scalar, ["sqrt(8)", "-2*sqrt(2)", "4/sqrt(2)", "sqrt(3)", "-1", "0"]))
    [(a, b, c, d, *rationals)] = codes([row])
    assert (a == -b == c, abs(d) in (abs(a), 0, 1), rationals) == (True, False, [-1, 0])
