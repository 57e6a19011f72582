"""Both kinds of field keep one contract, and each checks the other."""

import pickle

import numpy as np
import pytest
from flint import arb

from ands_symbolic import cycle, equilibria, flow, loads, within
from ands_symbolic.exact.balls import precision
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.fields.network import NetworkField
from ands_symbolic.fields.zeros.search import ZeroSearch
from ands_symbolic.model.activations import ACTIVATIONS
from ands_symbolic.numerics.arrays import BallArray, arithmetic
from ands_symbolic.numerics.jets import exponents

EQUATIONS = "x' = -x + y/2 + 3 {g}(x) - 2 {g}(2x - y + 1/3)\ny' = -2y + {g}(y) + {g}(x + y) + 1/5"
BISTABLE = "x' = -x + 2 atan(x)"


@pytest.fixture(params=[g.function for g in ACTIVATIONS.values()])
def kinds(request):
    text = EQUATIONS.format(g=request.param)
    return NetworkField(loads(text)), ExpressionField.read(text)


@pytest.fixture(params=[1, -1], ids=["network", "expression"])
def field_and_oracle(request, kinds):
    return kinds[:: request.param]


@pytest.mark.parametrize("shape", [(2,), (2, 1), (2, 7)])
def test_floats_agree(kinds, shape):
    x, (f, g) = np.random.default_rng(0).normal(size=shape), (kind.floats for kind in kinds)
    assert f(0, x) == pytest.approx(g(0, x))
    assert f.jacobian(0, x).shape == (*shape[1:], 2, 2)
    assert f.jacobian(0, x) == pytest.approx(g.jacobian(0, x))
    rows = x.reshape(2, -1).T
    assert f.pulled_back(rows, rows + 1) == pytest.approx(g.pulled_back(rows, rows + 1))


@pytest.mark.parametrize("radius", [1e-9, 0.01, 1, 100])
def test_balls_and_relaxations_hold_the_field(field_and_oracle, radius):
    (field, oracle), random = field_and_oracle, np.random.default_rng(1)
    for centre in random.normal(size=(10, 2)):
        box = [arb(c, radius) for c in centre]
        values, slopes = field.values(box, 64), field.jacobian(box, 64)
        with precision(128):
            relaxations = list(field.relaxations(box))
            for offset in np.clip(random.uniform(-2, 2, (10, 2)), -0.999, 0.999):
                x = list(map(arb, centre + radius * offset))
                true = oracle.values(x, 100)
                assert all(map(arb.contains, values, true))
                assert slopes.contains(oracle.jacobian(x, 100))
                for relaxation in relaxations:
                    assert all(map(arb.contains, relaxation.enclosure(x).entries(), true))
        assert all(v.is_finite() for v in values)
        assert all(e.rad() < 50 * radius**2 for e in relaxations[1].errors)


@pytest.mark.parametrize("order", [1, 4])
def test_cells_hold_the_field(field_and_oracle, order):
    (field, oracle), random = field_and_oracle, np.random.default_rng(2)
    cells, centres = pickle.loads(pickle.dumps(field.cells)), random.normal(size=(20, 2))
    radii = np.array([0.05, 0.02])
    with arithmetic():
        models = cells.taylor(BallArray.exact(centres), radii, order)
        slopes = cells.jacobian(BallArray.exact(centres).widened(radii))
    assert models.remainders.max() < 0.5 ** (3 * order) and slopes.rad.max() < 5
    for s in np.clip(random.uniform(-2, 2, (20, 2)), -1, 1):
        x = centres + radii * s
        value = np.tensordot(np.prod(s ** exponents(2, order), 1), models.coefficients.mid, 1)
        assert (abs(value - oracle.floats.at_rows(x)) <= models.remainders + 1e-13).all()
        assert (abs(slopes.mid - oracle.floats.jacobian(0, x.T)) <= slopes.rad).all()


@pytest.mark.parametrize("side", ["1/x", "0*sin(1/x)", "tanh(1/x)", "log(x - 5)", "sqrt(x)"])
def test_no_ball_where_an_expression_is_not_smooth(side):
    field, box = ExpressionField.read(f"x' = {side}"), [arb(0.3, 0.5)]
    assert not field.values(box, 64)[0].is_finite()
    assert not field.jacobian(box, 64)[0, 0].is_finite()


@pytest.mark.parametrize(
    ("text", "zeros"),
    [
        ("x' = y\ny' = -sin(x) - y/2", [-np.pi, 0, np.pi]),
        ("x' = x*y - 2\ny' = x^2 - 2 y^2 - 2", [-2, 2]),
        ("x' = exp(x) - 2\ny' = log(5 + y)^3 - cos(x)/(2 + x^2) - 1", [np.log(2)]),
    ],
)
def test_the_search_for_zeros_takes_any_field(text, zeros):
    search = ZeroSearch(ExpressionField.read(text), [arb(0, 3.5)] * 2, 64)
    assert sorted(float(zero.box[0]) for zero in search.run()) == pytest.approx(zeros)
    assert not search.left


def test_equilibria_of_an_activation_with_no_form_in_tanh():
    found = equilibria(loads(BISTABLE))
    assert found.status == "proved" and [e.unstable for e in found.equilibria] == [0, 1, 0]
    points = [float(e.point[0]) for e in found.equilibria]
    assert points == pytest.approx([-2.3311224, 0, 2.3311224], abs=1e-7)


def test_equilibria_beyond_the_range_of_tanh_are_found_on_a_subspace():
    found = equilibria(loads("x' = -x + atan(25x + 25y)\ny' = -y + atan(25x + 25y)"))
    assert found.status == "proved" and len(found.equilibria) == 3
    x = float(found.equilibria[-1].point[0])
    assert x > 1.5 and x == pytest.approx(np.arctan(50 * x))


@pytest.mark.parametrize(
    ("other", "error", "status"),
    [
        ("x' = -x + 2 atan(1.01x)", "0.01", "proved"),  # the largest gap is 0.00995
        ("x' = -x + 2 atan(1.01x)", "0.0099", "refuted"),
        ("x' = -x + 3 atan(x)", "1.2", "refuted"),  # |g| <= 1 would prove it
        ("x' = -x + 2 tanh(x)", "0.01", "refuted"),
    ],
)
def test_distances_use_the_right_activation(other, error, status):
    assert within(loads(BISTABLE), loads(other), box="-3:3", error=error).status == status


def test_the_integrator_takes_an_activation_with_no_form_in_tanh():
    (x,) = flow(loads("x' = -x + 2 atan(x)"), "0.5", 3).state
    assert abs(x - 1.9023457) < 1e-7
    found = cycle(loads("x' = -x + 2 atan(x) - 3 atan(y)\ny' = -y + 3 atan(x) + 2 atan(y)"), "1,0")
    assert (found.status, found.stable) == ("proved", True)
