"""Taylor models contain their fields, and subdivision brackets the true maximum."""

import numpy as np
import pytest
from oracles.approximation import field_distance, low_rank

from ands_symbolic import BadInput, Representation, loads
from ands_symbolic.exact.points import box
from ands_symbolic.fields.distance import Gap, difference
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.fields.matrices import Matrices
from ands_symbolic.fields.merging import Merge, coarse_bounds, merged_bound
from ands_symbolic.fields.network import NetworkField
from ands_symbolic.fields.of_model import to_numpy
from ands_symbolic.numerics.arrays import BallArray, arithmetic, hull
from ands_symbolic.numerics.jets import exponents
from ands_symbolic.numerics.subdivision import supremum
from ands_symbolic.runtime.workers import Workers

TEXT = """
u = x*y - 1/3
x' = sin(u)^2/(2 + cos(y)) + exp(-x^2) + sqrt(5 + x) + 2^y + (3 + x)^-2 + y^0
y' = atanh(x/4) * sigmoid(3y) - log(4 + u) * tanh(x + pi) + sin(1)
"""


def written_out(x, y):
    u = x * y - 1 / 3
    first = np.sin(u) ** 2 / (2 + np.cos(y)) + np.exp(-(x**2)) + np.sqrt(5 + x) + 2**y
    second = np.arctanh(x / 4) / (1 + np.exp(-3 * y)) - np.log(4 + u) * np.tanh(x + np.pi)
    return np.array([first + (3 + x) ** -2 + 1, second + np.sin(1)])


@pytest.fixture(autouse=True)
def quiet():
    with arithmetic():
        yield


def worst_ratio(field, true, n, radius, order):
    """How much of its remainder a Taylor model uses, at most."""
    random = np.random.default_rng(order)
    centres, radii = random.uniform(-1, 1, (60, n)), radius * random.uniform(0.5, 1, n)
    models = field.taylor(BallArray.exact(centres), radii, order)
    assert np.isfinite(models.remainders).all()
    ratios = []
    for s in np.clip(random.uniform(-2, 2, (30, n)), -1, 1):
        value = np.tensordot(np.prod(s ** exponents(n, order), 1), models.coefficients.mid, 1)
        missed = np.abs(value - true((centres + radii * s).T).T)
        ratios.append((missed / (models.remainders + 1e-13)).max())
    return max(ratios)


@pytest.mark.parametrize("order", [1, 2, 5, 10])
@pytest.mark.parametrize("steepness", [0.2, 3, 300])
@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_network_models_contain_the_field(order, steepness, activation):
    random = np.random.default_rng(0)
    for n, r in [(1, 1), (3, 4)]:
        Wv, A = random.normal(size=(n, 1 + n + r)), steepness * random.normal(size=(r, n + 1))
        mu = Representation(Wv, A, L=random.normal(size=(n, n)), activation=activation)
        true = to_numpy(mu)
        assert worst_ratio(NetworkField(mu).cells, lambda x, f=true: f(0, x), n, 0.4, order) <= 1


def test_the_remainder_of_one_unit_is_nearly_sharp():
    mu = Representation([[0, 1]], tau="inf")
    assert 0.5 < worst_ratio(NetworkField(mu).cells, np.tanh, 1, 0.1, 4) <= 1


@pytest.mark.parametrize("order", [1, 3, 6])
def test_target_models_contain_the_field(order):
    assert (
        1e-3
        < worst_ratio(ExpressionField.read(TEXT).cells, lambda x: written_out(*x), 2, 0.05, order)
        <= 1
    )


def test_floats_and_jacobians_agree_with_the_formula():
    field, random = ExpressionField.read(TEXT), np.random.default_rng(0)
    centres = random.uniform(-1, 1, (100, 2))
    assert np.allclose(field.floats.at_rows(centres), written_out(*centres.T).T)
    jacobians = field.cells.jacobian(BallArray(centres, np.full((100, 2), 0.05)))
    for corner in ([1, 1], [1, -1], [-1, 0], [0, 0]):
        x = centres + 0.05 * np.array(corner)
        columns = [written_out(*(x + 1e-30j * e).T).imag.T * 1e30 for e in np.eye(2)]
        assert (np.abs(np.stack(columns, 2) - jacobians.mid) <= jacobians.rad).all()


@pytest.mark.parametrize(
    "side", ["1/x", "0*sin(1/x)", "tanh(1/x)", "(1/x)^0", "log(x - 5)", "sqrt(x)"]
)
def test_no_bound_where_the_target_is_not_smooth(side):
    field = ExpressionField.read(f"x' = {side}")
    assert not np.isfinite(
        field.cells.jacobian(BallArray(np.array([[0.3]]), np.array([[0.5]]))).rad
    ).any()
    gap = Gap.of(Representation([[0, 0]]), field)
    found = supremum(gap, hull(box("-1:2", 1)), 1e300, Workers())
    assert found.obstacle and found.bound == np.inf


@pytest.mark.parametrize("text", ["x' = a*x", "x' = x/0", "x' = root(1, x, 1)", "x' = x^5000"])
def test_bad_targets(text):
    with pytest.raises(BadInput):
        ExpressionField.read(text)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_subdivision_brackets_the_maximum(n):
    first, second, sides = low_rank(n, 12), low_rank(n, 12, seed=1), box("-1:1.5", n)
    sampled = field_distance(first, second, sides, {1: 2001, 2: 151, 3: 41}[n])
    gap = Gap.of(difference(first, second))
    found = supremum(gap, hull(sides), 0, Workers(), stretch=1.01)
    assert not found.obstacle and sampled <= found.bound < 1.02 * sampled
    assert supremum(gap, hull(sides), 0.999 * sampled, Workers()).obstacle


def test_difference_cancels_what_is_shared():
    first = loads("x' = -x + tanh(sqrt(2)*x + sqrt(3)*x) + tanh(2) + tanh(x) + tanh(3x)")
    second = loads("x' = -x - tanh(-sqrt(5 + 2*sqrt(6))*x) + tanh(2) + 2*sigmoid(2x) - 1")
    assert str(difference(first, second)) == "x' = tanh(3*x)"


@pytest.mark.parametrize("seed", range(20))
def test_any_merges_give_a_true_bound(seed):
    chance = np.random.default_rng(seed)
    rows, weights = chance.uniform(-1, 1, (2, 3)), chance.uniform(-1, 1, (2, 2))
    A = np.vstack([rows, -rows + chance.uniform(-0.01, 0.01, (2, 3))])
    Wv = np.hstack([[[0.001, 0, 0], [0, 0, 0]], weights, weights + 0.001])
    mu, sides = Representation(Wv, A, L=[[0, 0.002], [0, 0]]), hull(box("-1:2", 2))
    x = np.stack(np.meshgrid(*[np.linspace(-1, 2, 40)] * 2), -1).reshape(-1, 2)
    sampled = np.linalg.norm(to_numpy(mu).at_rows(x), axis=1).max()
    field = Matrices.for_proofs(mu)
    with arithmetic():
        assert sampled <= min(coarse_bounds(field, sides)) < 0.12
        for merges in ([], [Merge(2, 0, 1)], [Merge(1, 0, -1), Merge(3, 0, 1)]):
            assert sampled <= merged_bound(field, sides, merges)


@pytest.mark.parametrize(
    ("side", "largest"),
    [
        ("tanh(x/100 + 1/50) + tanh(x/100 - 1/100) - 2tanh(x/100)", 0.07),
        ("3tanh(x + 1/10) + 3tanh(-x)", 0.3),
        ("tanh(1.01x) - tanh(x)", 0.02),
        ("2tanh(x) - 1.5tanh(x + 1/100) - x/4 + 1", 0.5 + 0.015 + 1.25),
    ],
)
def test_the_bound_after_merging_has_each_of_its_terms(side, largest):
    field = Matrices.for_proofs(loads(f"x' = {side}"))
    with arithmetic():
        assert next(coarse_bounds(field, hull(box("-1:2", 1)))) == pytest.approx(largest)
