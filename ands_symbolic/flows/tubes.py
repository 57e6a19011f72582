"""A region that the trajectories do not leave, and how much they amplify an error of the field.

The start box is covered by balls. Each ball's centre follows a cubic spline p, chosen in floating
point. If d bounds its defect |p' - Y(p)| and m the logarithmic norm of Y's Jacobian nearby, the
radius obeys ρ' <= m·ρ + d. The *gain* obeys g' <= m·g + 1: by Gronwall's inequality, the flow of
a field that is within δ of Y stays within δ·g of Y's. For a constant m that is
δ·(e^(mt) - 1)/m, the constant of Theorem 3.6 with its slip repaired.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..exact.decide import sign
from ..exact.pacing import paced
from ..exact.real import Scalar
from ..fields.field import Field
from ..numerics.arrays import BallArray, arithmetic
from ..numerics.gronwall import grown, logarithmic_norm
from ..numerics.jets import Jet
from ..numerics.rounding import Floats
from ..runtime.budget import spend
from ..runtime.errors import TooLarge, Undecided
from ..runtime.workers import Workers

MAX_STATES = 8
"""Of a target. Covering a box takes time exponential in their number."""

MAX_BALLS = 400_000
"""That cover the states at one time."""

_SHORTEST = 2.0**-30
"""Steps are multiples of this fraction of a slice, so that floats add them exactly."""

_MAX_STEPS = 20_000
"""In one slice."""
_LARGEST = 20
"""Radius in cell widths past which a ball is not worth covering with cells."""

_BATCH = 1_024
"""Balls in one task."""
_MAX_MEETINGS = 20 * MAX_BALLS
"""Of a ball with a cell, before the cells are merged."""
_MAX_INDEX = 2.0**20
"""Of a grid cell. Below it, rounding moves a distance in cell widths by far less than _PAD."""
_PAD = 2.0**-20
"""Added to a radius in cell widths, for that rounding."""

_WIDENING, _LEAST_WIDENING = 1.25, 1 / 64
"""A step supposes that a radius stays below this multiple of itself plus this share of a cell."""
_MAX_GAIN = 1e100
"""Keeps the gains far from overflow."""
_AIMED_EXPONENT = 0.18
"""For the growth in one step: e to this power leaves room for the defect below _WIDENING."""
_MOST_STRAIN = 1.5
"""A step that is this many times longer than we aim for is taken again."""
_DEFECT_PER_RADIUS, _DEFECT_PER_CELL = 1 / 64, 1 / 4096
"""The defect that a step aims at. It grows like the fourth power of the step's length."""
_FIRST_LENGTH, _SAFETY = 0.25, 0.9
"""Of a step: as a share of its slice, and of the length that seems possible."""
_LEAST_FACTOR, _MOST_AFTER_FAILURE, _MOST_FACTOR = 0.1, 0.7, 2.0
"""From one step's length to the next."""


class TooCoarse(Undecided):
    """The balls grew until nothing could be proved. Smaller ones may succeed."""


@dataclass(frozen=True, eq=False)
class TubePlan:
    """The choices that a search makes. They decide whether the proof succeeds, never its truth."""

    scales: Floats
    """Balls are round in the coordinates x/scales. The least scale is 1."""
    width: float
    """Of the grid's cells, in those coordinates."""
    slices: int
    """Parts of each direction of time. After each, the balls are exchanged for the grid's."""
    margin: float
    """How far a second flow may stray from the target's."""


@dataclass(frozen=True, eq=False)
class Reach:
    """Trajectories stay in the box from ``low`` to ``high``. So do those of any smooth field that
    is within δ of the target there, if δ·gain <= margin, and they stay within δ·gain of the
    target's."""

    low: Floats
    high: Floats
    gain: float
    work: int = 0
    """Steps of single balls taken."""

    def __or__(self, other: Reach) -> Reach:
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return Reach(low, high, max(self.gain, other.gain), self.work + other.work)


class _Cover(NamedTuple):
    """Balls in the scaled coordinates, each with a gain that holds for the trajectories in it."""

    centres: Floats
    radii: Floats
    gains: Floats


def end_times(interval: tuple[Scalar, Scalar]) -> list[float]:
    """The times to which to go from 0, backward and forward, to pass through all of J."""
    with arithmetic():
        ends = BallArray.of_scalars(interval)
        backward = [float(ends.lower()[0])] if sign(interval[0]) < 0 else []
        return backward + ([float(ends.upper()[1])] if sign(interval[1]) > 0 else [])


def reach(
    target: Field,
    box: BallArray,
    times: Sequence[float],
    plan: TubePlan,
    workers: Workers,
    *,
    max_work: float = math.inf,
) -> Reach:
    """Follow all of the box from time 0 to each of ``times``, in at most ``max_work`` steps."""
    with arithmetic():
        start = box * BallArray.exact(plan.scales).inverse()
        found = Reach(start.lower(), start.upper(), 0.0)
        for time in times:
            share = BallArray.exact(float(plan.slices)).inverse() * time
            span = math.copysign(share.magnitude(), time)
            cover = _tiles(start, plan.width)
            for part in range(1, plan.slices + 1):
                last = part == plan.slices
                task = functools.partial(_slice, target, plan, span, last)
                starts = range(0, len(cover.radii), _BATCH)
                batches = (_Cover(*(x[k : k + _BATCH] for x in cover)) for k in starts)
                reached = []
                for swept, cells in workers.map(task, batches):
                    found |= swept
                    reached.append(cells)
                    if found.work > max_work or sum(map(len, reached)) > _MAX_MEETINGS:
                        raise TooLarge("following the trajectories takes too many steps")
                if not last:
                    cover = _grid_balls(_merged(np.vstack(reached)), plan.width)
        low, high = (
            BallArray.exact(found.low) * plan.scales,
            BallArray.exact(found.high) * plan.scales,
        )
        gain = BallArray.exact(found.gain) * plan.scales.max()
        return Reach(low.lower(), high.upper(), float(gain.upper()), found.work)


def scaled_jacobian(target: Field, boxes: BallArray, scales: Floats) -> BallArray:
    """On each box of states, in the coordinates x/scales."""
    ratios = BallArray.exact(scales).inverse()[:, None] * scales[None]
    return target.cells.jacobian(boxes) * ratios


def _tiles(box: BallArray, width: float) -> _Cover:
    counts = np.maximum(1, np.ceil(2 * box.rad / width - _PAD))
    if not counts.prod() <= MAX_BALLS:
        raise TooLarge("the box needs too many balls")
    half = BallArray.exact(counts).inverse() * box.rad
    odd = 2 * np.indices(tuple(counts.astype(int)), np.float64).reshape(len(box), -1).T + 1 - counts
    return _around((half * odd + box.mid).widened(half.upper()), np.zeros(len(odd)))


def _grid_balls(cells: Floats, width: float) -> _Cover:
    if len(cells) > MAX_BALLS:
        raise TooLarge("the trajectories fill too many cells")
    return _around((BallArray.exact(cells[:, :-1]) * width).widened(width / 2), cells[:, -1])


def _around(boxes: BallArray, gains: Floats) -> _Cover:
    return _Cover(boxes.mid.copy(), BallArray.exact(boxes.rad).norm(1), gains.copy())


def _cells_met(cover: _Cover, width: float) -> Floats:
    """A row for each grid cell that meets a ball: its indices, and the largest such ball's gain.

    The cell with indices k has the centre k·width.
    """
    centres, radii = cover.centres / width, cover.radii / width + _PAD
    if not np.abs(centres).max() + radii.max() < _MAX_INDEX:
        raise TooCoarse("the trajectories spread too far")
    # Axis by axis, keeping the cells that are still in reach, and whose ball each belongs to.
    owners, left, cells = np.arange(len(radii)), np.square(radii), np.empty((len(radii), 0))
    for centre in paced(centres.T):
        side = math.ceil(radii.max()) + 1
        if len(owners) * (2 * side + 1) > _MAX_MEETINGS:
            raise TooCoarse("the balls grow too fast")
        indices = np.rint(centre[owners])[:, None] + np.arange(-side, side + 1)
        apart = np.maximum(np.abs(indices - centre[owners, None]) - 0.5, 0)
        remaining = left[:, None] - np.square(apart)
        rows, columns = np.nonzero(remaining >= 0)
        owners, left = owners[rows], remaining[rows, columns]
        cells = np.column_stack([cells[rows], indices[rows, columns]])
    return _merged(np.column_stack([cells, cover.gains[owners]]))


def _merged(cells: Floats) -> Floats:
    """Each cell once, with its largest gain."""
    spend()
    cells = cells[np.lexsort(cells.T[::-1])]
    last = np.append((cells[1:, :-1] != cells[:-1, :-1]).any(1), True)
    merged: Floats = cells[last]
    return merged


def _slice(
    target: Field, plan: TubePlan, span: float, last: bool, cover: _Cover
) -> tuple[Reach, Floats]:
    """Carry balls for the time ``span``, each with steps of its own. Returns what they swept, and
    the cells where they end."""
    centres, radii, gains = cover = _Cover(*map(np.copy, cover))
    left, lengths = np.ones(len(radii)), np.full(len(radii), _FIRST_LENGTH)
    swept = Reach(centres[0].copy(), centres[0].copy(), 0.0)
    with arithmetic():
        for _ in range(_MAX_STEPS):
            spend()
            active = np.flatnonzero(left)
            if not len(active):
                return swept, np.empty(0) if last else _cells_met(cover, plan.width)
            h = np.minimum(np.floor(lengths[active] / _SHORTEST) * _SHORTEST, left[active])
            if not h.min() > 0 or (not last and radii.max() > _LARGEST * plan.width):
                break
            before = _Cover(centres[active], radii[active], gains[active])
            after, tube, valid, factor = _step(target, plan, BallArray.exact(h) * span, before)
            lengths[active] = h * factor
            moved = active[valid]
            centres[moved], radii[moved], gains[moved] = (x[valid] for x in after)
            left[moved] -= h[valid]
            low, high = tube[valid].lower(), tube[valid].upper()
            extent = low.min(0, initial=np.inf), high.max(0, initial=-np.inf)
            swept |= Reach(*extent, float(gains.max()), len(active) + _BATCH // 4)
    raise TooCoarse("the balls around the trajectories grow too fast, or meet a singularity")


def _step(
    target: Field, plan: TubePlan, time: BallArray, before: _Cover
) -> tuple[_Cover, BallArray, np.ndarray, Floats]:
    """One step of each ball: where it ends, a box around its way, whether those are proved, and a
    factor for the length of its next step."""
    duration = BallArray(np.abs(time.mid), time.rad)
    end, path, defect = _spline(target, plan.scales, time, before.centres)
    # The radius is assumed to stay below this, which is then confirmed.
    allowed = _WIDENING * before.radii + _LEAST_WIDENING * plan.width
    # A distance is no longer in the scaled coordinates than in the original ones.
    tube = path.widened(allowed[:, None]).widened(plan.margin)
    jacobian = scaled_jacobian(target, tube * plan.scales, plan.scales)
    jacobian *= np.sign(time.mid)[:, None, None]
    exponent = (duration * logarithmic_norm(jacobian)).upper()
    radii = grown(before.radii, exponent, defect)
    gains = grown(before.gains, exponent, duration.upper())
    valid = (radii < allowed) & (gains < _MAX_GAIN)
    # The rest only steers: short steps keep the defect small and the Jacobian's range narrow.
    stride = max(plan.width / 2, 2 * plan.margin)
    pace = np.linalg.norm(path.rad, axis=1) / np.maximum(before.radii, stride)
    rough = (defect / (before.radii * _DEFECT_PER_RADIUS + plan.width * _DEFECT_PER_CELL)) ** 0.25
    strain = np.nan_to_num(np.maximum.reduce([exponent / _AIMED_EXPONENT, pace, rough]), nan=4.0)
    valid &= strain < _MOST_STRAIN
    most = np.where(valid, _MOST_FACTOR, _MOST_AFTER_FAILURE)
    factor = np.clip(_SAFETY / strain, _LEAST_FACTOR, most)
    return _Cover(end, radii, gains), tube, valid, factor


def _spline(
    target: Field, scales: Floats, time: BallArray, start: Floats
) -> tuple[Floats, BallArray, Floats]:
    """A cubic p(s), for s from -1 to 1, that leaves ``start`` nearly along the scaled field.

    Returns p(1), a box around p, and the step's duration times a bound on its defect.
    """

    def velocity(z: Floats) -> Floats:
        return target.floats.at_rows(z * scales) / scales * (time.mid[:, None] / 2)

    k1 = velocity(start)
    k2 = velocity(start + k1)
    k3 = velocity(start + k2)
    end = start + (k1 + 2 * k2 + 2 * k3 + velocity(start + 2 * k3)) / 3
    k4 = velocity(end)
    even, odd = (k4 - k1) / 4, (k1 + k4 - end + start) / 4
    # Whatever those floats are, p(-1) = start and p(1) = end exactly.
    middle, chord = (BallArray.exact(end) + start) * 0.5, (BallArray.exact(end) - start) * 0.5
    cubic = [middle - even, chord - odd, BallArray.exact(even), BallArray.exact(odd)]
    # Its Taylor coefficients at s = 0, and then anywhere in [-1, 1], for Lagrange's remainder.
    sizes = [BallArray.exact(c.magnitude()) for c in cubic]
    anywhere = [
        cubic[0].widened((sizes[1] + sizes[2] + sizes[3]).upper()),
        cubic[1].widened((sizes[2] * 2 + sizes[3] * 3).upper()),
        cubic[2].widened((sizes[3] * 3).upper()),
        cubic[3],
    ]
    both = BallArray.joined(
        [BallArray.joined(pair)[None] for pair in zip(cubic, anywhere, strict=True)]
    )
    scaled = both * scales
    field = target.cells.series([Jet(scaled[:, :, j], 1, 3) for j in range(len(scales))])
    rate = time[:, None] * BallArray.exact(scales).inverse()
    count = len(start)
    # In time t = s·duration/2, duration·(dp/dt - Y(p)) is 2·dp/ds - duration·Y(p).
    terms = both[1:, :count] * np.array([2.0, 4.0, 6.0])[:, None, None] - field[:3, :count] * rate
    defect = BallArray.joined([terms, field[3:, count:] * rate]).total(0)
    return end, anywhere[0], BallArray.exact(defect).norm(1)
