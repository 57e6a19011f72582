"""The quick reader of plain sums agrees with the parser, on what it accepts and what it refuses."""

import warnings
from unittest import mock

from hypothesis import example, given, settings
from hypothesis import strategies as st

from ands_symbolic import BadInput, loads
from ands_symbolic.formats.equations.terms import Terms
from ands_symbolic.formats.matrices import to_json

rationals = ["0", "1", "2", "10", "010", "103", "1/2", "1/10", "0.5", "1.5e-3", "2e1"]
surds = ["sqrt(2)", "sqrt(0)", "1/2*sqrt(8)", "(-3)*sqrt(10)", "(1 - sqrt(4))", "(-sqrt(3) + 10)"]
numbers = st.sampled_from(rationals + surds)
names = st.sampled_from(["x", "y", "x10", "u", "h", "w", "a", "X", "e", "D", "pi", "t", "tanh"])
signs = st.sampled_from([" + ", " - ", "+", "-", " -", "- ", "--", "  + ", "\n+ ", " ", "*", "−"])


def sums(atoms):
    terms = atoms | numbers | st.tuples(numbers, atoms).map("*".join)
    rest = st.lists(st.tuples(signs, terms).map("".join), max_size=3).map("".join)
    return st.tuples(st.sampled_from(["", "", "-"]), terms, rest).map("".join)


units = st.tuples(st.sampled_from(["tanh", "sigmoid"]), sums(names)).map("{0[0]}({0[1]})".format)


def outcome(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            return to_json(loads(text))
    except BadInput as error:
        return str(error)


@settings(max_examples=600)
@given(sums(names | units), sums(names | units))
@example("tanh((1 + sqrt(2))*x) + tanh((1+sqrt(2))*x)", "tanh(tanh(x)) + sqrt(2)*sqrt(3)*y")
@example("10-2", "x")
@example("x + 10 -2", "2*10-2*x")
@example("tanh(2*x) + tanh(2x) + tanh(x + x)", "tanh(u) + sigmoid(1*x) + tanh(w)")
def test_plain_sums_read_as_their_trees_do(first, second):
    text = f"w = 1\nu = 2*x + w\nh = tanh(u)\nx' = {first}\ny' = {second}\nx10' = h"
    quick = outcome(text)
    with mock.patch.object(Terms, "_plain", lambda *_: None):
        assert outcome(text) == quick


def test_what_saving_writes_needs_no_tree():
    with mock.patch("ands_symbolic.formats.equations.lines.parse", side_effect=AssertionError):
        assert loads("u1 = 2*x - 1/3\nx' = -x + 0.5*tanh(u1) - 10*tanh(x) + 10\n").r == 1
