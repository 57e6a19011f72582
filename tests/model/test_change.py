import json
import pickle

import numpy
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from ands_symbolic import BadInput, Change, Representation, disguise, equivalent, falsify, loads
from ands_symbolic.model.activations import ACTIVATIONS
from ands_symbolic.model.change import kinds_of_change
from ands_symbolic.search import strategies as S

SEEDED = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def carries(change, mu, nu):
    """Y(P x + q) = s P X(x) at a point, by SymPy alone."""
    x = sympy.Matrix([sympy.Rational(3 + 2 * i, 7) for i in range(mu.n)])
    before = mu.vector_field().subs(dict(zip(mu.x, x, strict=True)))
    after = nu.vector_field().xreplace(dict(zip(nu.x, change.P * x + change.q, strict=True)))
    return all(
        abs(gap.evalf(40, chop=True)) < 1e-30 for gap in after - change.s * change.P * before
    )


@SEEDED
@given(S.changed_representations((1, 3), (0, 2), activation=S.ACTIVATIONS, linear=S.LINEAR_PARTS))
def test_a_change_carries_the_field(case):
    mu, nu, change = case
    assert carries(change, mu, nu)
    assert equivalent(nu.transformed(change.inverse()), mu).status == "proved"


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_units_stay_visible_where_they_can(activation):
    mu = Representation([[1, 2, 3, 4], [5, 6, 7, 8]], [[1, 2, 3]], activation=activation)
    turn = Change([[0, -1], [1, 0]], s=2)
    assert mu.transformed() == mu
    assert mu.transformed(turn).r == (2 if mu.g.reflection is None else 1)
    assert carries(turn, mu, mu.transformed(turn))
    assert mu.transformed(q=[0, 1]).r == 2 and mu.transformed(P=2).r == 3
    assert Representation([[0, 0]]).transformed(P=2).r == 0


@SEEDED
@given(st.tuples(*[S.changes(2)] * 2))
def test_changes_form_a_group(pair):
    f, g = pair
    assert (f * f.inverse()).is_identity and (f * g).inverse() == g.inverse() * f.inverse()
    assert (f * g)([1, "1/3"]) == f(g([1, "1/3"])) and (f * g).s == f.s * g.s
    assert Change(**json.loads(json.dumps(f.to_json()))) == f
    assert pickle.loads(pickle.dumps(f)) == Change(f.P, f.q, f.s)


def test_arrays_and_other_spellings_are_one_change():
    change = Change([[2, 0], [0, 2]], [1, 0])
    assert Change(2 * numpy.eye(2), numpy.array([1.0, 0])) == change == Change(2, [1, 0])
    hidden = Change("sqrt(3 + 2*sqrt(2)) + 1 - sqrt(2)", [1, 0])
    assert hidden == change and hash(hidden) == hash(change)
    assert str(Change(2, 1, 3)) == "y = 2*x + 1, s = 3"
    assert Change(2, 1).latex() == r"\begin{array}{l}y = 2 x + 1\end{array}"
    assert "too long" in str(Change.identity(300))


def test_parameters_need_only_what_makes_a_change():
    mu = loads("x' = -x + tanh(y)\ny' = -y + tanh(x)")
    unimodular = Change([["k", "k + 1"], ["k - 1", "k"]])
    at_zero = mu.transformed(unimodular).subs({"k": 0})
    assert equivalent(at_zero, mu.transformed([[0, 1], [-1, 0]])).status == "proved"
    scaled = mu.assuming("k > 1").transformed(P="k", s="k^2 + 1")
    assert equivalent(scaled.subs({"k": 2}), mu.transformed(P=2, s=5)).status == "proved"
    with pytest.raises(BadInput, match="break the condition"):
        mu.transformed(Change("k", n=2, assume="k != 0")).subs({"k": 0})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"P": [[1, 2], [2, 4]]}, "P is singular"),
        ({"P": [["k", "k"], [1, 1]]}, "P is singular"),
        ({"P": [["sqrt(2)", 2], [1, "sqrt(2)"]]}, "P is singular"),
        ({"P": [[1, 2]]}, "P is 1 by 2; it must be 2 by 2"),
        ({"P": []}, "P is 0 by 0"),
        ({"q": [1]}, "one entry for each state, 2"),
        ({"q": []}, "one entry for each state, 2"),
        ({"s": 0}, "must be positive"),
        ({"s": -1}, "must be positive"),
        ({"s": "k"}, 'depends on the parameters; assume "k > 0"'),
        ({"P": [["k", 0], [0, 1]]}, 'invertible depends on the parameters; assume "k != 0"'),
        ({"q": ["x1", 0]}, "both a state and a parameter"),
        ({"P": Change(1, n=3)}, "3 in this change, and 2"),
        ({"P": Change(1, n=2), "s": 2}, "its own q and s"),
    ],
)
def test_what_is_no_change_is_refused(options, message):
    with pytest.raises(BadInput, match=message):
        Representation([[0, 1, 0], [0, 0, 1]]).transformed(**options)


def test_the_kinds_of_change_are_read_in_each_spelling():
    for both in ("time,coordinates", "Coordinates and time", {"time", "coordinates"}):
        assert kinds_of_change(both) == ("coordinates", "time")
    for wrong in ("space", "", True, ["time", 3]):
        with pytest.raises(BadInput, match="no kind of change"):
            kinds_of_change(wrong)


def test_changes_shrink_to_the_least_that_matters():
    assert falsify(lambda c: c.speed == 1, S.changes(2)).witness == Change(s=2, n=2)
    mu, _, change = falsify(lambda t: equivalent(*t[:2]), S.changed_representations()).witness
    assert (mu.n, mu.r) == (1, 0)
    assert change in (Change(q=[1]), Change(s=2, n=1))


def test_a_disguise_up_to_time_only_scales_the_field():
    mu = Representation([[1, 2, 3]], [[1, 2]])
    nu = disguise(mu, seed=3, up_to="time")
    assert nu.tau != 1 and equivalent(mu.transformed(s=1 / nu.tau), nu).status == "proved"
