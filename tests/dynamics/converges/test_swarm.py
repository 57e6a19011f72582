"""Each step of a swarm holds a later point of every trajectory from its ellipse."""

import numpy as np
import pytest

from ands_symbolic import loads
from ands_symbolic.dynamics.converges.basins import CELLS, UNPROVED, Basins, _BasinSearch
from ands_symbolic.fields.of_model import field_of
from ands_symbolic.flows.limits.swarm import Ellipses, TiledField
from ands_symbolic.flows.sketch import bundle
from ands_symbolic.numerics.arrays import BallArray

WINDOW = BallArray(np.array([0.25, -0.5]), np.array([2.0, 3.0]))
DUFFING = "x' = y; y' = x - x^3 - y/2"


def stepped(field, sets):
    with np.errstate(all="ignore"):
        return TiledField.of(field.cells, WINDOW).step(sets)


@pytest.mark.parametrize(
    "equations",
    [DUFFING, "x' = -x + 2 tanh(5x - y); y' = -y + tanh(3x + 1)", "x' = -9y; y' = 4x"],
)
def test_the_rim_of_an_ellipse_lands_in_the_next(equations):
    field, rng, count = field_of(loads(equations)), np.random.default_rng(0), 3000
    centres = rng.uniform(-1.2, 1.2, (2, count)) * 10 ** rng.uniform(-1.5, 0, count)
    axes = rng.normal(size=(2, 2, count)) * 10 ** rng.uniform(-3.5, -1.5, count)
    new, times = stepped(field, Ellipses(centres, np.einsum("ikn,jkn->ijn", axes, axes)))
    held = np.flatnonzero(np.isfinite(new.centres[0]))
    assert len(held) > 0.9 * count
    angles = np.arange(12) * np.pi / 6
    rim = (centres.T[:, :, None] + axes.transpose(2, 0, 1) @ [np.cos(angles), np.sin(angles)])[held]
    starts = WINDOW.mid + WINDOW.rad * rim.mT.reshape(-1, 2)
    ends = bundle(field.floats, starts, times[held].repeat(12), 1, rtol=1e-12, atol=1e-14)[-1]
    offsets = ((ends - WINDOW.mid) / WINDOW.rad).reshape(-1, 12, 2) - new.centres.T[held, None]
    depths = (offsets @ np.linalg.inv(new.forms.T[held]) * offsets).sum(2).max(1)
    assert depths.max() <= 1 and np.median(depths) > 0.4


def test_an_ellipse_is_lost_off_the_tiles_and_off_the_domain():
    centres = np.array([[0.5, -0.5, 2.5, np.nan], [0, 0, 0, 0]])
    new, _ = stepped(field_of(loads("x' = -log(x); y' = -y")), Ellipses.around(centres, 2**-7))
    assert np.isfinite(new.centres[0]).tolist() == [True, False, False, False]


def test_the_intertwined_basins_of_two_spirals(monkeypatch):
    monkeypatch.setattr(_BasinSearch, "_carry_blocks", lambda *_: None)
    field, window = field_of(loads(DUFFING)), np.array([[-2.0, 2], [-2, 2]])
    basins = Basins.of(field, window)
    proved = np.argwhere(basins.cells != UNPROVED)
    assert len(proved) > 0.7 * CELLS**2
    corners = proved + np.random.default_rng(0).integers(2, size=proved.shape)
    times = np.full(len(proved), 30)
    ends = bundle(field.floats, corners * 4 / CELLS - 2, times, 1, rtol=1e-7, atol=1e-7)[-1]
    limits = np.array([x.point.mid for x in basins.attractors])[basins.cells[tuple(proved.T)]]
    assert abs(ends - limits).max() < 0.1
