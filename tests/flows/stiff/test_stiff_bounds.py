"""Each bound of an implicit step, on inputs that are rough enough for it to matter."""

import numpy as np
import pytest
from flint import acb, arb, arb_mat
from numpy.polynomial import chebyshev
from scipy.linalg import expm

from ands_symbolic import loads
from ands_symbolic.fields.layered import LayeredField
from ands_symbolic.fields.of_model import field_of, program_of
from ands_symbolic.flows.stiff import residual
from ands_symbolic.flows.stiff.chebyshev import on_cells
from ands_symbolic.flows.stiff.errors import image
from ands_symbolic.flows.stiff.transport import StepBasis, Transport, derivatives
from ands_symbolic.flows.taylor.spread import Spread
from ands_symbolic.numerics.arrays import BallArray, arithmetic


@pytest.fixture(autouse=True)
def _in_arithmetic():
    with arithmetic():
        yield


def layered(text):
    return LayeredField(program_of(field_of(loads(text))))


SLOPES = {
    "tanh": lambda z: z.sech() ** 2,
    "sigmoid": lambda z: (z / 2).sech() ** 2 / 4,
    "softplus": lambda z: 1 / (1 + (-z).exp()),
    "atan": lambda z: 1 / (1 + z * z),
    "isru": lambda z: (1 + z * z).rsqrt() ** 3,
    "erf": lambda z: 2 * (-z * z).exp() / arb.pi().sqrt(),
    "exp": acb.exp,
    "sin": acb.cos,
    "cos": acb.sin,
    "inv": lambda z: 1 / (z * z),
    "log": lambda z: 1 / z,
}


@pytest.mark.parametrize("name", residual._SLOPE_BOUNDS)
def test_slopes_off_the_real_line(name):
    draw, bounded = np.random.default_rng(1), 0
    for mid, rad, height in draw.uniform((-3, 0, 0), (3, 1, 3.5), (60, 3)):
        bound = residual._SLOPE_BOUNDS[name](arb(mid, rad), arb(height))
        bounded += bound.is_finite()
        for a in np.linspace(mid - rad, mid + rad, 5):
            for b in np.linspace(0, height, 6):
                assert not abs(SLOPES[name](acb(a, b))) > bound * (1 + 1e-9)
    assert bounded > 20


@pytest.mark.parametrize(
    ("function", "pole"), [("tanh", 1.5708), ("atan", 1.0), ("sigmoid", 3.1416)]
)
def test_an_ellipse_around_a_pole_has_no_bound(function, pole):
    field, line = layered(f"x' = x*{function}(x)"), BallArray.exact(np.array([[0.0], [1.0]]))
    reaching = pole + np.hypot(pole, 1)
    assert residual._field_bound(field.cells, line, 0.0, reaching) == np.inf
    assert residual._field_bound(field.cells, line, 0.0, 0.8 * reaching) < np.inf


@pytest.mark.parametrize("seed", range(6))
def test_the_defect_and_the_derivative_along_any_polynomial(seed):
    draw = np.random.default_rng(seed)
    field = layered("x' = x*tanh(x - y) + sin(x y)\ny' = exp(x)/(3 + y^2) - y")
    x = draw.normal(size=(20, 2)) * 0.3 ** np.arange(20)[:, None] / 2
    basis = StepBasis.of(np.outer(*draw.normal(size=(2, 2))) * 1e6 * (seed % 2))
    ellipse = residual.Ellipse.of_field(field.cells, BallArray.exact(x), 0.0, 1.5, arb(1))
    forcing = residual.Forcing.of(
        arb_mat(x.tolist()), lambda _, p: residual.velocities(field, p), ellipse, basis.forward, -9
    )
    s = np.linspace(-1, 1, 1601)
    points = chebyshev.chebval(s, x)
    defect = chebyshev.chebval(s, chebyshev.chebder(x)) - field.floats(0, points)
    largest, bound = abs(basis.forward @ defect).max(axis=1), forcing.sizes * float(forcing.unit)
    assert (largest <= bound).all() and (bound < 6 * largest).all()

    around = np.exp(1j * np.linspace(0, 2 * np.pi, 200)) * ellipse.rho
    a, b = chebyshev.chebval((around + 1 / around) / 2, x)
    values = a * np.tanh(a - b) + np.sin(a * b), np.exp(a) / (3 + b * b) - b
    assert abs(np.array(values)).max() <= float(ellipse.bound)

    cell = np.minimum((s + 1) * 8, 15).astype(int)
    ranges = on_cells(BallArray.exact(x), 16)[cell]
    assert (abs(points.T - ranges.mid) <= ranges.rad).all()
    slopes = derivatives(field.cells, BallArray.exact(x), 0.1, basis, 16)[cell]
    moved = points + draw.choice([-0.1, 0.1], points.shape)
    true = basis.forward @ field.floats.jacobian(0, moved) @ np.linalg.inv(basis.forward)
    assert (abs(true - slopes.mid) <= slopes.rad).all()


@pytest.mark.parametrize("seed", range(8))
def test_transport_holds_matrices_that_jump_about_in_their_balls(seed):
    draw, n, cells, parts = np.random.default_rng(seed), 3, 4, 6
    rates = np.array([1, 1, 10.0 ** draw.integers(0, 6)])[:, None]
    mid = (draw.normal(size=(cells, n, n)) / 2 - np.diag([0, 0, 3])) * rates
    rad, forcing = draw.uniform(0, 0.05, mid.shape) * rates * (seed % 2), draw.uniform(size=n)
    lengths, basis = BallArray.exact(np.full(cells, 0.5)), StepBasis.of(np.eye(n))
    found = Transport.of(BallArray(mid, rad), forcing, basis, lengths)
    assert found.matrix.rad.max() < (3 if seed % 2 else 2e-3)
    for steady in (True, False) * 4:
        whole, signs = np.eye(n + 1), draw.choice([-1, 1], (n, n + 1))
        for k in np.repeat(range(cells), parts):
            signs = signs if steady else draw.choice([-1, 1], (n, n + 1))
            a = np.zeros((n + 1, n + 1))
            a[:n] = np.c_[mid[k], np.zeros(n)] + np.c_[rad[k], forcing] * signs
            whole = expm(a * 0.5 / parts) @ whole
            assert (abs(whole[:n]) <= np.c_[found.most, found.most_drift] + 1e-9).all()
        assert (abs(whole[:n, :n] - found.matrix.mid) <= found.matrix.rad + 1e-9).all()
        assert (abs(whole[:n, n]) <= found.drift).all()


@pytest.mark.parametrize("seed", range(8))
def test_the_image_of_a_set_of_errors_reaches_as_far_in_every_direction(seed):
    draw, n = np.random.default_rng(seed), 3
    root, frame = draw.normal(size=(2, n, n))
    before = Spread(root @ root.T, frame if seed % 2 else None, -7)
    matrix = BallArray(draw.normal(size=(n, n)), draw.uniform(0, 0.2 * (seed % 3), (n, n)))
    extra = draw.uniform(0, 2.0 ** (seed - 12), n)
    after = image(matrix, before, list(map(arb, extra)))

    def support(spread, d):
        linear = 0 if spread.frame is None else abs(d @ spread.frame).sum()
        return (np.sqrt(d @ spread.shape @ d) + linear) * 2.0**spread.exponent

    for d in draw.normal(size=(300, n)):
        member = matrix.mid + matrix.rad * np.outer(np.sign(d), draw.choice([-1, 1], n))
        assert support(before, d @ member) + abs(d) @ extra <= support(after, d)
