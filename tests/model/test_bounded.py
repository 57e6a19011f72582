"""atan, erf and isru in pairs, nds, identify and fits, with no theorem of independence."""

import mpmath
import numpy as np
import pytest
from scipy.integrate import solve_ivp

import ands_symbolic as ands
from ands_symbolic import Pair, Representation, loads

FUNCTIONS = {"atan": mpmath.atan, "erf": mpmath.erf, "isru": lambda u: u / mpmath.sqrt(1 + u * u)}
pytestmark = pytest.mark.parametrize("g", FUNCTIONS)


def checked(answer):
    assert ands.check(answer.certificate()).status == "proved"
    assert "Lemma 4.3" not in " ".join(answer.rests_on + ands.check(answer.certificate()).rests_on)
    return answer.status


def test_a_lifted_pair_is_a_member_and_a_system(g):
    lifted = Pair.lift(Representation([[0, 1, 2]], [[1, 3]], activation=g))
    assert checked(ands.member(lifted)) == checked(ands.nds(lifted)) == "proved"
    twins = Pair([[0, 0, 1, -1], [1, 0, 0, 0], [1, 0, 0, 0]], [[0, 2], [0, 2]], activation=g)
    assert (checked(ands.member(twins)), checked(ands.nds(twins))) == ("refuted", "proved")


def test_a_failure_has_the_derivative_that_calculus_gives(g):
    # G = g(h(x)) - g(u), and d = u - h(x) has d' = -1 at the start, so G' = g'(h(x)).
    answer = ands.nds(Pair([[0, 0, 1], [0, 0, 2]], [[1, 2]], activation=g))
    assert checked(answer) == "refuted" and answer.witness.order == 1
    slope = mpmath.diff(FUNCTIONS[g], 1 + 2 * float(answer.witness.point[0]))
    assert float(answer.witness.derivative) == pytest.approx(float(slope))
    later = ands.nds(Pair([[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]], h=[0, 0], activation=g))
    assert checked(later) == "refuted" and later.witness.order == 2


def test_one_trajectory_determines_a_model(g):
    mu = Representation([[0, 2, -1, 1], [1, 1, 2, -3]], [[1, 3, -2]], activation=g)
    answer = ands.identify(mu, [[1, "1/2"]])
    assert checked(answer) == "proved" and answer.dimension == 4


def test_a_refutation_needs_points_that_show_more(g):
    mu = loads(f"x' = -x + 2 {g}(x) + {g}(3x)")
    answer = ands.identify(mu, [[0]])
    assert checked(answer) == "refuted" and answer.suggestion
    assert ands.equivalent(mu, answer.twin).status == "refuted"
    bare = {key: value for key, value in answer.certificate().items() if key != "suggestion"}
    assert f"we have none for {g}" in ands.check(bare).reason


def test_residues_of_tanh_prove_nothing(g):
    certificate = ands.identify(Representation([[0, 2]]), [["1/2"]]).certificate()
    certificate["model"]["activation"] = g
    assert "no residues" in ands.check(certificate).reason


def test_a_target_is_approximated_with_these_units(g):
    answer = ands.approximate("x' = -x^3", box="-1:1", time=1, error="1e-2", activation=g)
    assert checked(answer) == "proved" and answer.model.activation == g
    end = solve_ivp(ands.to_numpy(answer.model), (0, 1), [1], rtol=1e-9).y[0, -1]
    assert abs(end - 3**-0.5) <= answer.bound


def test_the_weights_are_learnt(g):
    mu, t = loads(f"x' = -x + 2 {g}(x) - 1.5 {g}(2x - 1)"), np.linspace(0, 3, 30)
    runs = (
        solve_ivp(ands.to_numpy(mu), (0, 3), [x], "DOP853", t, rtol=1e-13, atol=1e-13).y.T
        for x in (-3, -0.5, 0.4, 3)
    )
    fitted = ands.learn([(t, x) for x in runs], hidden=1, activation=g, states="x")
    assert ands.equivalent(fitted.model, mu).status == "proved"
