"""Regions and gains against closed forms, and against an independent integration."""

import math

import numpy as np
import pytest
from oracles.approximation import grid, paths

from ands_symbolic import Undecided
from ands_symbolic.exact.points import box
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.flows.tubes import TubePlan, _cells_met, _Cover, _spline, reach
from ands_symbolic.numerics.arrays import BallArray, arithmetic, hull
from ands_symbolic.runtime.workers import Workers


def reached(text, sides, times, width, slices=1, scales=None, margin=1e-3):
    field = ExpressionField.read(text)
    plan = TubePlan(np.array(scales or [1.0] * field.n), width, slices, margin)
    return reach(field, hull(box(sides, field.n)), times, plan, Workers())


@pytest.mark.parametrize("slices", [1, 3])
def test_the_gain_is_the_repaired_constant(slices):
    """Backward along x' = -x, an error δ of the field becomes δ(e - 1): the thesis' δ·e^0 fails."""
    found = reached("x' = -x", "-1:2", [-1.0], 0.01, slices)
    assert math.e - 1 <= found.gain < 1.01 * (math.e - 1)
    assert -math.e - 0.1 < found.low[0] <= -math.e - 1e-3
    assert 2 * math.e + 1e-3 <= found.high[0] < 2 * math.e + 0.1


def test_contraction_keeps_the_gain_small_for_long():
    assert 1 <= reached("x' = -x - x^3", "-1:1", [200.0], 0.05).gain < 2


@pytest.mark.parametrize(("slices", "scales"), [(1, [1.0, 2.0]), (3, [1.0, 2.0]), (2, [1.0, 1.0])])
def test_flows_of_nearby_fields_stay_inside_and_near(slices, scales):
    def pendulum(push):
        return lambda _, x: np.array([x[1], -4 * np.sin(x[0])]) + push(x)

    text, sides, margin = "x' = y\ny' = -4*sin(x)", "0:1,-1:0", 0.02
    found = reached(text, sides, [-0.5, 1.0], 0.08, slices, scales, margin)
    delta, starts = margin / found.gain, grid(box(sides, 2), 7)
    for time in (-0.5, 1.0):
        true = paths(pendulum(lambda x: 0), starts, time)
        for angle in (0, 1, 2):
            turning = lambda x, a=angle: delta * np.array([np.cos(a + x[0]), np.sin(a + x[0])])  # noqa: E731
            pushed = paths(pendulum(turning), starts, time)
            assert np.linalg.norm(pushed - true, axis=0).max() <= margin
            assert (found.low <= pushed.min((1, 2))).all() and (
                pushed.max((1, 2)) <= found.high
            ).all()


def test_a_long_step_has_a_defect_that_covers_its_error():
    """On x' = -y, y' = x distances are kept, so the defect bounds the error of the end."""
    field, start = ExpressionField.read("x' = -y\ny' = x"), np.array([[1.0, 0.0]])
    for h in (0.1, -0.5, 1.5):
        with arithmetic():
            end, path, defect = _spline(field, np.ones(2), BallArray.exact(np.array([h])), start)
        assert 0 < np.linalg.norm(end[0] - [np.cos(h), np.sin(h)]) <= defect[0] < abs(h) ** 4
        assert (np.abs(np.vstack([start, end]) - path.mid) <= path.rad).all()


def test_cells_cover_the_balls_with_their_gains():
    random = np.random.default_rng(0)
    cover = _Cover(random.normal(size=(20, 3)), random.uniform(0, 0.8, 20), random.random(20))
    gains = {tuple(row[:3]): row[3] for row in _cells_met(cover, 0.3)}
    for centre, radius, gain in zip(*cover, strict=True):
        directions = random.normal(size=(200, 3))
        surface = centre + radius * directions / np.linalg.norm(directions, axis=1)[:, None]
        assert all(gains[tuple(cell)] >= gain for cell in np.rint(surface / 0.3))


@pytest.mark.parametrize(
    ("side", "sides"),
    [("(x^2 - 1)*(x^2 - 4)", "2.9:3"), ("-1/x", "0.5:1"), ("-1 + 0*log(x)", "0.5:1")],
)
def test_no_region_past_a_blow_up_or_a_singularity(side, sides):
    with pytest.raises(Undecided):
        reached(f"x' = {side}", sides, [1.0], 0.05)
