import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

from ands_symbolic import BadInput, Pair, Representation, Verdict, equivalent

Wv, A = [[1, 3, -1, 2]], [[1, 2], [-1, 3]]


def test_the_lift_and_the_field_use_the_callers_symbols():
    tau = sympy.Symbol("tau", positive=True)
    mu = Representation(Wv, A, tau)
    expected = sympy.Matrix([[1, 3, -1, 2], [2 + 1 / tau, 6, -2, 4], [3 - 1 / tau, 9, -3, 6]])
    assert (mu.W - expected).expand().is_zero_matrix
    (x,), tanh = mu.x, sympy.tanh
    assert (
        mu.vector_field()[0] == -x / tau + 3 * tanh(x) - tanh(2 * x + 1) + 2 * tanh(3 * x - 1) + 1
    )
    assert mu.tau == tau
    assert Pair.lift(mu).representation() == mu


@pytest.mark.parametrize(
    ("leak", "L", "tau"),
    [
        ({}, [[-1, 0], [0, -1]], 1),
        ({"tau": "inf"}, [[0, 0], [0, 0]], sympy.oo),
        ({"tau": [2, float("inf")]}, [["-1/2", 0], [0, 0]], (2, sympy.oo)),
        ({"tau": np.array([2.0, 4.0])}, [["-1/2", 0], [0, "-1/4"]], (2, 4)),
        ({"L": [[0, 1], [-1, 0]]}, [[0, 1], [-1, 0]], None),
        ({"L": [[1, 0], [0, 1]]}, [[1, 0], [0, 1]], None),
    ],
)
def test_linear_parts(leak, L, tau):
    mu = Representation([[0, 1, 0], [0, 0, 1]], **leak)
    assert (mu.L, mu.tau) == (sympy.Matrix(L), tau)


def test_the_lift_needs_a_single_tau():
    with pytest.raises(BadInput, match="single tau"):
        _ = Representation([[0, 1, 0], [0, 0, 1]], tau=[1, 2]).W


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Representation([[0, 1], [0]]), "row 2 has 1 entries"),
        (lambda: Representation([0, 1]), "Wv, row 1 must be a list"),
        (lambda: Representation([]), "no rows"),
        (lambda: Representation([[0, 1, 2]]), "A has r = 0 rows"),
        (lambda: Representation([[0, 1, 2]], [[1]]), "each row of A"),
        (lambda: Representation([[0, "1/0"]]), "Wv, row 1, entry 2"),
        (lambda: Representation(np.array([[0, np.nan]])), "Wv, row 1, entry 2"),
        (lambda: Representation([[0, 1]], tau=0), "tau must be positive"),
        (lambda: Representation([[0, 1]], tau="tanh(1000) - 1"), "tau must be positive"),
        (lambda: Representation([[0, 1]], tau=[1, 2]), "tau has 2 entries"),
        (lambda: Representation([[0, 1]], tau=1, L=[[1]]), "both tau and L"),
        (lambda: Representation([[0, 1]], activation="relu"), "activation"),
        (lambda: Representation([[0, "y"]], states=["y"]), "both a state and a parameter"),
        (lambda: Representation([[0, "1/a"]]).subs({"a": 0}), "a != 0"),
        (lambda: Representation([[0, 1]], tau="t").subs({"t": -1}), "t > 0"),
        (lambda: Representation([[0, "a"]]).subs({"b": 0}), "no parameter b"),
        (lambda: Pair([[0, 0, 1], [0, 0, 2]]), "either A or h"),
        (lambda: Pair([[0, 0, 1], [0, 0, 2]], h=["x2"]), "only x1 to x1"),
        (lambda: Pair([[0, 0, 1], [0, 0, 2]], [[1, 2]]).representation(), r"w\[2,0\] is 0"),
        (lambda: Pair([[0, 0, 1], [0, 0, 2]], h=["x1^2"]).representation(), "affine"),
    ],
)
def test_bad_models_are_refused(make, message):
    with pytest.raises(BadInput, match=message):
        make()


def test_parameters_are_fixed_all_at_once():
    swapped = Representation([["a", "b"]]).subs({"a": "b", "b": "a"})
    assert swapped == Representation([["b", "a"]])


def test_equality_and_hash_go_by_value():
    mu = Representation([[0, "sqrt(3 + 2sqrt(2)) - sqrt(2)"]])
    assert len({mu, Representation([[0, 1]])}) == 1
    assert mu != Representation([[0, "1 + 1e-300"]])


def test_an_h_with_a_hole_is_not_affine():
    assert Pair([[0, 0, 1], [0, 0, 1]], h=["x1^2/x1"]).A is None


def test_models_and_verdicts_pickle_and_display():
    mu = Representation([[0, "sqrt(2)", "a"]], [["tanh(1)", 2]], activation="logistic")
    for thing in (mu, Pair.lift(mu), equivalent(mu, Representation([[0, 1]]))):
        copy = pickle.loads(pickle.dumps(thing))
        assert repr(copy) == repr(thing)
        assert copy._repr_latex_().startswith("$")


def test_a_verdict_is_no_boolean_and_its_text_stays_text():
    verdict = Verdict(status="unknown", reason=r"}\input{x} $ <b>")
    with pytest.raises(TypeError):
        bool(verdict)
    assert r"\input" not in verdict._repr_latex_()
    assert "<" not in verdict._repr_latex_()


def test_a_tau_of_many_digits():
    assert Representation([[0, 1]], tau=Fraction(10**5000 + 1, 3)).taus[0] * 3 == 10**5000 + 1
