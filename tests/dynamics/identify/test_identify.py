import pickle
import random

import mpmath
import pytest
from oracles.identify import EXAMPLE_11, EXAMPLE_12, HIDDEN_ZERO, dense, ladder, scattered, stored

from ands_symbolic.algebra.equivalence import equivalent
from ands_symbolic.checker.identify import check
from ands_symbolic.dynamics.derivatives import Residues
from ands_symbolic.dynamics.flow import flow
from ands_symbolic.dynamics.identify.question import identify
from ands_symbolic.exact.balls import enclose, precision
from ands_symbolic.formats.matrices import from_json
from ands_symbolic.model.representation import Representation
from ands_symbolic.runtime.errors import BadInput

PLANE = Representation([[0, 0, 0], [0, 0, 0]])
PAIRED = Representation([[0, 1, 0, 2, 0], [0, 0, 1, 0, 2], [1, 3, -1, 0, 1], [1, 0, 2, 1, 0]])
UNLEAKY = Representation([[1, 0, 1], [1, 1, 0]], tau="inf")
TWELVE = "3,0 3,3 0,3 -3,3 -3,0 -3,-3 0,-3 3,-3 2.5,1.5 -1,2.5 -2.5,-1.5 1,-2.5"

TRAJECTORIES = [
    (EXAMPLE_11, ["0,0"], 1),
    *((EXAMPLE_11, [p], 2 + (k >= 8)) for k, p in enumerate(TWELVE.split())),
    (EXAMPLE_11, ["3,0", "-3,0"], 2),
    (EXAMPLE_11, ["3,0", "3,3"], 3),
    (EXAMPLE_11, ["1, 1 + 1e-200"], 3),
    (EXAMPLE_11, ["10^9, 10^9 + 1"], 3),
    (EXAMPLE_11, ["sqrt(2), sqrt(2) + 1e-200"], 3),
    (EXAMPLE_11, ["sqrt(2) + sqrt(3), -sqrt(5 + 2*sqrt(6))"], 2),
    (EXAMPLE_11, [f"pi, {HIDDEN_ZERO}"], 2),
    (EXAMPLE_11, ["1, tanh(201) - tanh(200)"], 3),
    (EXAMPLE_12, ["-3.5,0.5,3.2"], 4),
    (EXAMPLE_12, ["0.1,0.2,0"], 4),
    (EXAMPLE_12, ["0.7,-0.7,0.7"], 2),
    (EXAMPLE_12, ["0,0,0"], 1),
    (Representation([[0, 2]]), ["1/2"], 2),
    (Representation([[0, 2]]), ["0"], 1),
    (Representation([["1 - 2*tanh(1)", 2]]), ["1"], 1),
    (Representation([[-1, 2]], activation="logistic"), ["0"], 1),
    (Representation([[-1, 2, 0], [-1, 0, 2]], activation="logistic"), ["1,-1"], 2),
    (Representation([[0, 2, 0], [0, 0, 2]], activation="logistic"), ["1,-1"], 3),
    *((ladder(m), [[0] * m], m + 1) for m in (2, 4, 6, 8)),
    (PAIRED, ["1,1,2,2"], 3),
    (PAIRED, ["1,1,2,3"], 5),
    (Representation([[0] * 4] * 2, [[0, 3, -1]]), ["1,2"], 3),
    (Representation([[0, 0, 0]], [[0, 1]]), ["1"], 2),
    (Representation([[0] * 3] * 2, tau=[1, 2]), ["1,1"], 3),
    (Representation([[0] * 3] * 2, L=[[0, 1], [1, 0]]), ["1,1"], 2),
    (Representation([[0] * 3] * 2, L=[[0, 1], [0, 0]]), ["0,1"], 2),
    (Representation([[0] * 4] * 3, L=[[0, 1, 0], [0, 0, 1], [0, 0, 0]]), ["0,0,1"], 3),
    # x1 - x2 stays 1, which only the hidden unit can show.
    (Representation([[1, 0, 0, 1], [0, 0, 0, 1]], [[0, 1, -1]]), ["1,0"], 3),
    (dense(12, 8), [[1] * 12], 21),
    (dense(3, 2, activation="logistic", tau=[1, "sqrt(2)", "inf"]), ["pi,0,1"], 6),
]
VALUES = [
    (PLANE, ["-3,-3", "-2,-1", "-1,1"], 2),
    (PLANE, ["-3,-3", "-2,-1", "-1,1 + 1e-200"], 3),
    (PLANE, ["1,2", "-1,-2", "0,0", "1,2"], 2),
    (PLANE, ["1000,0", "1001,0", "0,1"], 3),
    (dense(4, 1), ["1,2,3,4", "0,1,0,2", "2,2,1,0"], 3),
    (dense(2, 2, activation="logistic"), ["1,2", "sqrt(2),0"], 2),
]


def assert_same_flow(mu, twin, start):
    assert equivalent(mu, twin).status == "refuted"
    ends = [flow(m, start, "3/2", digits=30).enclosures for m in (mu, twin)]
    assert all(x.overlaps(y) for x, y in zip(*ends, strict=True))


def confirmed(verdict, dimension):
    assert verdict.dimension == dimension, verdict
    assert verdict.status == ("proved" if dimension == verdict.needed else "refuted")
    assert verdict.weights_determined == (dimension == verdict.size)
    assert verdict.complement_is_basis
    assert (verdict.twin is not None) == (verdict.status == "refuted")
    assert check(stored(verdict)).statement.startswith(f"dim V is {dimension},")


@pytest.mark.parametrize(("mu", "starts", "dimension"), TRAJECTORIES)
def test_dimension_from_trajectories(mu, starts, dimension):
    confirmed(identify(mu, starts), dimension)


@pytest.mark.parametrize(("mu", "points", "dimension"), VALUES)
def test_dimension_from_values_of_the_field(mu, points, dimension):
    verdict = identify(mu, at=points)
    confirmed(verdict, dimension)
    for seen in verdict.observations if verdict.twin else ():
        with precision(300):
            x = list(map(enclose, seen._point))
            assert mu.field_ball(x)[0].overlaps(verdict.twin.field_ball(x)[0])


@pytest.mark.parametrize(("m", "order"), [(2, 3), (4, 12), (6, 39), (8, 120)])
def test_a_plateau_in_the_rank_is_waited_out(m, order):
    assert identify(ladder(m), [[0] * m])._minor.rows[-1] == (0, order)


def test_balls_wait_out_a_plateau_too(monkeypatch):
    monkeypatch.setattr(Residues, "covering", lambda *_: [])
    verdict = identify(ladder(6), [[0] * 6])
    assert verdict._minor.rows[-1] == (0, 39)
    confirmed(verdict, 7)


def test_a_prime_that_divides_a_denominator_is_passed_over():
    confirmed(identify(Representation([[0, "1/16776899/16775723"]]), ["1"]), 2)


def test_the_field_can_be_determined_while_the_weights_are_not():
    verdict = identify(Representation([[0, 0, 0]], [[0, 1]]), ["1"])
    assert (verdict.status, verdict.weights_determined) == ("proved", False)
    assert verdict.complement == ((0, -1, 1),)


@pytest.mark.parametrize(
    ("mu", "starts", "dimension"),
    [
        (UNLEAKY, ["0,atanh(1/2)"], 2),
        (UNLEAKY, ["0,1"], 2),
        (UNLEAKY, ["0,1", "0,1 + 1e-200"], 3),
        (Representation([[1, 0, 1], [-1, 1, 0]], tau="inf"), ["-1,2"], 2),
        (Representation([[0, 0, 1], [0, 1, 0]], tau="inf", activation="logistic"), ["0,1"], 2),
        (Representation([[1, 0, 1, 0], [1, 1, 0, 0]], [[0, 2, 0]], tau="inf"), ["0,1"], 3),
        (Representation([["1 + 1e-200", 0, 1], [1, 1, 0]], tau="inf"), ["0,atanh(1/2)"], 3),
    ],
)
def test_relations_that_no_lumping_explains(mu, starts, dimension, monkeypatch):
    monkeypatch.setattr("ands_symbolic.dynamics.identify.lower_bound.MAX_ORDER", 100)
    verdict = identify(mu, starts)
    confirmed(verdict, dimension)
    if verdict.twin:
        assert_same_flow(mu, verdict.twin, starts[0])


@pytest.mark.counted_time(0.001)
def test_past_the_time_limit_the_bounds_reached_are_given():
    verdict = identify(ladder(18), [[0] * 18], timeout=0.1)
    assert (verdict.status, verdict.upper) == ("unknown", 19)
    assert verdict.lower < 19 and "time limit" in verdict.reason
    assert verdict.dimension is verdict.weights_determined is verdict.twin is None


def test_many_values_of_the_field_are_counted_without_a_basis():
    chance = random.Random(0)
    points = [[chance.randint(-300, 300) / 100 for _ in range(20)] for _ in range(12)]
    verdict = identify(dense(20), at=[*points, points[0]])
    assert (verdict.status, verdict.dimension) == ("refuted", 12)
    assert "too long to write exactly: 9" in repr(verdict)
    check(stored(verdict))
    assert len(verdict.complement_enclosures) == 9
    with mpmath.workdps(40):
        for x in points:
            outputs = [1, *(mpmath.tanh(mpmath.mpf(str(c))) for c in x)]
            for v in verdict.complement_enclosures:
                assert abs(mpmath.fdot(outputs, [c.mid for c in v])) < 1e-30


@pytest.mark.parametrize(
    ("mu", "starts", "more"),
    [
        (dense(8), [], []),
        (dense(2, 9, activation="logistic"), [], []),
        (Representation([[0] * 11] * 10), [[1, 1] + [0] * 8], []),
        (dense(1, 10), [], [[1], ["1 + 1e-120"]]),
        # With these the bias cannot change, and no determinant may stand for that 0.
        (dense(9), [], [[0] * 9]),
        (dense(9), [], [[-x for x in scattered(1, 9)[0]]]),
    ],
)
def test_many_values_of_the_field_have_an_exact_twin(mu, starts, more):
    verdict = identify(mu, starts, at=scattered(7, mu.n) + more)
    twin = from_json(verdict.to_json()["twin"])
    assert verdict._cofactors and equivalent(mu, twin).status == "refuted"
    check(stored(verdict))
    assert twin.w[0] == mu.w[0] or not (starts or len(more) == 1)
    with precision(2000):
        for x in ([*map(enclose, seen._point)] for seen in verdict.observations):
            assert abs(mu.field_ball(x)[0] - twin.field_ball(x)[0]) < 1e-280
    for start in starts:
        assert_same_flow(mu, twin, start)


@pytest.mark.parametrize(
    ("mu", "kind", "count"),
    [
        (EXAMPLE_12, "starts", 1),
        (EXAMPLE_12, "at", 3),
        (Representation([[0] * 4] * 3, tau="inf"), "starts", 3),
        (Representation([[0] * 6] * 3, [[0, 0, 0, "pi"], [1, 0, 0, 0]]), "at", 4),
    ],
)
def test_suggested_points_complete_the_identification(mu, kind, count):
    verdict = identify(mu, **{kind: [[0, 0, 0]]}, suggest=True)
    assert len(verdict.suggestion) == count
    assert "suggested they do" in check(stored(verdict)).statement
    assert identify(mu, **{kind: [[0, 0, 0], *verdict.suggestion]}).status == "proved"
    assert pickle.loads(pickle.dumps(verdict)).to_json() == verdict.to_json()


@pytest.mark.parametrize(
    ("mu", "starts", "message"),
    [
        (PLANE, [], "nothing was observed"),
        (PLANE, "1,2", "must be a list of points"),
        (PLANE, ["1,2,3"], "initial point 1 has 3 coordinates"),
        (Representation([[0, "w"]]), ["1"], "needs a value for each parameter"),
    ],
)
def test_bad_input(mu, starts, message):
    with pytest.raises(BadInput, match=message):
        identify(mu, starts)


def small_case(chance):
    n, r = chance.choice([(2, 0), (2, 1), (3, 0), (1, 2)])

    def rows(count, width, zeros):
        return [chance.choices([0] * zeros + [1, -1], k=width) for _ in range(count)]

    leak = chance.choice([{}, {}, {"tau": chance.choices([1, 2], k=n)}, {"L": rows(n, n, 2)}])
    activation = chance.choice(["tanh", "tanh", "logistic"])
    mu = Representation(rows(n, 1 + n + r, 6), rows(r, 1 + n, 1), activation=activation, **leak)
    return mu, rows(1, n, 1)[0]


def sampled_rank(mu, start):
    """The numerical rank of the outputs at points of the certified flow."""
    g = mpmath.tanh if mu.activation == "tanh" else mpmath.sigmoid
    with mpmath.workdps(50):
        rows = [
            [1, *(g(int(a[0]) + mpmath.fdot(map(int, a[1:]), x.state)) for a in mu.arguments)]
            for x in flow(mu, start, 1, digits=40).samples(7)
        ]
        return sum(s > 1e-30 for s in mpmath.svd_r(mpmath.matrix(rows), compute_uv=False))


def test_dimensions_and_twins_agree_with_the_certified_flow():
    chance, twins = random.Random(2), 0
    for _ in range(50):
        mu, start = small_case(chance)
        verdict = identify(mu, [start])
        confirmed(verdict, sampled_rank(mu, start))
        if verdict.twin:
            twins += 1
            assert_same_flow(mu, verdict.twin, start)
    assert twins >= 15


def test_residues_and_balls_agree(monkeypatch):
    chance = random.Random(3)
    cases = [small_case(chance) for _ in range(60)]
    by_residues = [identify(mu, [start]) for mu, start in cases]
    monkeypatch.setattr(Residues, "covering", lambda *_: [])
    for (mu, start), first in zip(cases, by_residues, strict=True):
        second = identify(mu, [start])
        assert second._minor.rows == first._minor.rows
        confirmed(second, first.dimension)
