"""First guesses at the times at which two planar curves cross, in floating point."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...fields.field import FloatField
from ...flows.sketch import Sketch, saturation, sketch, time_scales
from ...numerics.rounding import Floats
from ...runtime.budget import spend

_BLOCK, _MOST_HITS = 64, 4
"""Segments that share a box, and the crossings that are tried for two such blocks."""
_LEAST_SINE = 1e-7
"""Below this angle floating point cannot tell a crossing from two curves that draw together."""

_SPAN, _ESCAPED, _TOLERANCE = 100, 1e4, 1e-11
"""A curve is followed for so many slow time scales, to so many times its size, this closely."""
_OVERHANG = 1e-3
"""Of a segment, at each end, so that rounding loses no crossing at a corner."""
_NEWTON_STEPS, _CONVERGED, _NO_TIME = 8, 1e-9, 1e-12
"""Polishing ends at a step of this relative or absolute size, near the curves' own error."""
_SAME = 1e-6
"""Times that agree to this, well above the polishing's error, are one crossing."""


@dataclass(frozen=True, eq=False)
class Curve:
    """The visible part of a trajectory, on both sides of time 0."""

    f: FloatField
    past: Sketch
    future: Sketch
    times: Floats
    points: Floats

    @classmethod
    def of(cls, f: FloatField, start: Floats, span: float | None) -> Curve:
        slow = time_scales(f)[1]
        reach = _ESCAPED * (1 + abs(start).max() + saturation(f))
        past, future = (
            sketch(f, start, side * (span or _SPAN * slow), reach=reach, tolerance=_TOLERANCE)
            for side in (-1, 1)
        )
        times = np.concatenate([past.times[:0:-1], future.times])
        points = np.concatenate([past.points[:0:-1], future.points])[:, :2]
        return cls(f, past, future, times, points)

    def motion(self, t: float) -> tuple[Floats, Floats]:
        """The visible point and velocity."""
        u = (self.past if t < 0 else self.future).at(t)
        return u[:2], self.f(t, u)[:2]


def guesses(first: Curve, second: Curve) -> Iterator[tuple[float, float]]:
    """Times (s, t) with first(s) near second(t): those after time 0 first, and early ones first."""
    margin = time_scales(first.f)[0] / 100
    seen: list[tuple[float, float]] = []
    for forward in (True, False):
        for s, t in _meetings(first, second, -margin if forward else -np.inf):
            spend()
            found = _polished(first, second, s, t)
            if found and not any(np.allclose(found, old, rtol=_SAME) for old in seen):
                seen.append(found)
                yield found


def _meetings(first: Curve, second: Curve, earliest: float) -> Iterator[tuple[float, float]]:
    """Where the two polygons cross. Only blocks of segments whose boxes meet are compared."""
    ours, theirs = (_blocks(curve, earliest) for curve in (first, second))
    if not ours or not theirs:
        return
    (low, high), (other_low, other_high) = _corners(first, ours), _corners(second, theirs)
    meet = ((low[:, None] <= other_high) & (other_low <= high[:, None])).all(axis=2)
    pairs = [
        (ours[i], theirs[k]) for i, k in np.argwhere(np.triu(meet) if first is second else meet)
    ]
    pairs.sort(key=lambda ab: max(abs(first.times[ab[0]]).min(), abs(second.times[ab[1]]).min()))
    for a, b in pairs:
        spend()
        p, q = first.points[a], second.points[b]
        along, other = np.diff(p, axis=0)[:, None], np.diff(q, axis=0)[None]
        gap = q[None, :-1] - p[:-1, None]
        with np.errstate(all="ignore"):
            u, v = (_cross(gap, d) / _cross(along, other) for d in (other, along))
        hits = (abs(u - 0.5) <= 0.5 + _OVERHANG) & (abs(v - 0.5) <= 0.5 + _OVERHANG)
        i, k = np.nonzero(np.triu(hits, a.start - b.start + 2) if first is second else hits)
        s, t = _between(first.times[a], i + u[i, k]), _between(second.times[b], k + v[i, k])
        for early in np.argsort(np.maximum(abs(s), abs(t)), kind="stable")[:_MOST_HITS]:
            yield float(s[early]), float(t[early])


def _corners(curve: Curve, blocks: list[slice]) -> list[Floats]:
    return [np.array([end(curve.points[b], axis=0) for b in blocks]) for end in (np.min, np.max)]


def _blocks(curve: Curve, earliest: float) -> list[slice]:
    """Runs of points, but for those that move by no more than rounding errors do."""
    begin = max(0, int(np.searchsorted(curve.times, earliest)) - 1)
    blocks = (slice(k, k + _BLOCK + 1) for k in range(begin, len(curve.times) - 1, _BLOCK))
    return [b for b in blocks if np.ptp(curve.points[b], axis=0).max() > _TOLERANCE]


def _between(times: Floats, indices: Floats) -> Floats:
    return np.asarray(np.interp(indices, np.arange(len(times)), times))


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _polished(first: Curve, second: Curve, s: float, t: float) -> tuple[float, float] | None:
    """Newton's method on the curves themselves, since polygons may cross where they do not."""
    apart = abs(t - s)
    for _ in range(_NEWTON_STEPS):
        (p, v), (q, w) = first.motion(s), second.motion(t)
        area = float(_cross(v, w))
        if not abs(area) > _LEAST_SINE * np.hypot(*v) * np.hypot(*w):
            return None
        ds, dt = float(_cross(q - p, w)) / area, float(_cross(q - p, v)) / area
        s, t = s + ds, t + dt
        if not (
            first.times[0] <= s <= first.times[-1] and second.times[0] <= t <= second.times[-1]
        ):
            return None
        if first is second and t - s < apart / 4:
            return None
        if abs(ds) + abs(dt) <= _CONVERGED * (abs(s) + abs(t)) + _NO_TIME:
            return s, t
    return None
