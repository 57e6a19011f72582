"""Carries thousands of small ellipses of the plane at once, at a cost that no unit adds to.

The field is first replaced by a polynomial and a remainder on each of many overlapping *tiles*.
Points are in the *window's coordinates*, in which the window is [-1, 1]². The last axis of every
array runs over the ellipses.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...fields.field import CellField
from ...numerics.arrays import BallArray, arithmetic
from ...numerics.cells import Flags, Indices
from ...numerics.jets import exponents
from ...numerics.rounding import Floats
from ...runtime.budget import spend

_REACH = 2
"""The tiles cover [-_REACH, _REACH]²."""
_GRIDS = (16, 32, 64)
"""Tiles along a side, as powers of 2. Small tiles are accurate, and large ones hold long sets.
A tile's half-width is the distance between two centres."""
_BATCH = 64
"""Of tiles in one array."""
_ORDER = 7
_POWERS = exponents(2, _ORDER).astype(int)
_LOW_POWERS = exponents(2, 2).astype(int)
_STRIDE, _MOST_TURN = 1 / 48, 0.4
"""In one step: the farthest that a point moves, and the largest norm of hJ."""
_EXPONENTIAL_SLOPE, _SERIES_DIVISOR = 1.5, 600
"""Up to that norm, ‖e^M - 1‖ <= 1.5‖M‖, and the terms of (e^M - 1)/M from M⁵ are below ‖M‖⁵/600."""
_STRIDE_USED = 0.99
"""Below 1 by far more than rounding, so that no point gets as far as the stride."""
_LEAST_ROOM = _STRIDE / 4
"""Sought between an ellipse and the edge of its tile. With much less it would only crawl."""
_ROUNDING = 2.0**-36
"""Over ten times the error of any formula here, as a share of the sum of the sizes of its terms."""


class Ellipses(NamedTuple):
    """The sets centre + form^(1/2)·y with |y| <= 1. One that is lost has a centre of NaN."""

    centres: Floats
    forms: Floats

    @classmethod
    def around(cls, centres: Floats, half: float) -> Ellipses:
        """Squares of this half-width, which is a power of 2."""
        return cls(centres, 2 * half**2 * np.eye(2)[:, :, None].repeat(centres.shape[1], 2))

    @property
    def radii(self) -> Floats:
        """Of a box around each, with room for rounding its corners."""
        return np.sqrt([self.forms[0, 0], self.forms[1, 1]]) + _ROUNDING

    def chosen(self, which: Flags) -> Ellipses:
        return Ellipses(self.centres[:, which], self.forms[:, :, which])

    def joined(self, other: Ellipses) -> Ellipses:
        return Ellipses(*(np.concatenate(x, -1) for x in zip(self, other, strict=True)))


@dataclass(frozen=True, eq=False)
class TiledField:
    """On a tile, with s = (point - centre)/half-width, the field is nearly a polynomial P(s)."""

    expansions: Floats
    """(tile, monomial, 12): the polynomials that give P's Taylor coefficients up to degree 2."""
    cubic: Floats
    """(component, tile): times the cube of the largest change in s, it bounds the higher terms."""
    remainders: Floats
    """(component, tile): what P misses, and what rounding may change in its expansion."""

    @classmethod
    def of(cls, field: CellField, window: BallArray) -> TiledField:
        rows = []
        with arithmetic():
            scale = BallArray.exact(window.rad).inverse()
            for centres, half in _tiles():
                spend()
                at = BallArray.exact(centres) * window.rad + window.mid
                models = field.taylor(at, window.rad * half, _ORDER)
                terms = models.coefficients * scale
                missed = BallArray.exact(terms.rad + _ROUNDING * np.abs(terms.mid)).total(0)
                rows.append((terms.mid, (scale * models.remainders + missed).upper()[None]))
            table, remainders = (np.concatenate(x, 1) for x in zip(*rows, strict=True))
            thirds = np.array([math.comb(degree, 3) for degree in _POWERS.sum(1)], float)
            expansions = np.einsum("lmk,ktc->tmlc", _shifts(), table, optimize=True)
            expansions = np.ascontiguousarray(expansions).reshape(-1, len(_POWERS), 12)
            return cls(expansions, np.einsum("k,ktc->ct", thirds, abs(table)), remainders[0].T)

    def step(self, sets: Ellipses) -> tuple[Ellipses, Floats]:
        """Ellipses that hold the images of these under the flow, and the time for each."""
        centres, radii = sets.centres, sets.radii
        tiles, half, s = _located(centres, radii + _LEAST_ROOM)
        powers = np.cumprod([np.ones_like(s), *[s] * _ORDER], axis=0)
        monomials = powers[_POWERS[:, 0], 0] * powers[_POWERS[:, 1], 1]
        terms = (monomials.T[:, None] @ self.expansions[tiles])[:, 0].T.reshape(6, 2, -1).copy()
        velocity, jacobian, bends = terms[0], terms[1:3].swapaxes(0, 1) / half, abs(terms[3:])
        cubic, remainders = self.cubic[:, tiles], self.remainders[:, tiles]

        def missed(reach: Floats) -> Floats:
            """By the linear part, this far from the centre."""
            x, y = reach / half
            second = bends[0] * x * x + bends[1] * x * y + bends[2] * y * y
            return np.asarray(second + cubic * np.maximum(x, y) ** 3 + remainders)

        rate = np.hypot(*np.hypot(*jacobian))
        usual = (abs(velocity) + _times(abs(jacobian), radii)).max(0)
        room = (half * (1 - abs(s)) - radii).min(0) - _ROUNDING
        stride = np.fmin(np.minimum(_STRIDE, room), 2 * _MOST_TURN * usual / rate)
        reach = radii + stride
        speeds = abs(velocity) + _times(abs(jacobian), reach) + missed(reach)
        h = np.minimum(_MOST_TURN / rate, _STRIDE_USED * stride / speeds.max(0))
        # No point leaves the reach in this time. The bound on what is missed is convex in time.
        pushes, turn = h * (missed(radii) + missed(radii + h * speeds)) / 2, h * rate
        cut_off = turn**5 / _SERIES_DIVISOR * h * speeds.sum(0)
        errors = pushes + _EXPONENTIAL_SLOPE * turn * pushes.sum(0) + cut_off + _ROUNDING
        identity, linear = np.eye(2)[:, :, None], h * jacobian
        series = identity + linear / 5  # of (e^M - 1)/M
        for k in (4, 3, 2):
            series = identity + _product(linear, series) / k
        flow = identity + _product(linear, series)
        forms = _product(_product(flow, sets.forms), flow.swapaxes(0, 1))
        forms[0, 1] = forms[1, 0]
        size, error = np.trace(forms), errors.sum(0)
        share = error / np.sqrt(size)
        added = (1 + 1 / share) * errors * error
        forms = (1 + share) * forms + identity * (added + _ROUNDING * (size + error**2))
        is_held = (room > _LEAST_ROOM / 2) & np.isfinite(forms).all((0, 1))
        return Ellipses(np.where(is_held, centres + _times(series, h * velocity), np.nan), forms), h


def _tiles() -> Iterator[tuple[Floats, float]]:
    """In the order of their numbers: the centres of a batch, a row each, and the half-width."""
    for count in _GRIDS:
        half = 2 * _REACH / count
        centres = (np.argwhere(np.ones((count, count))) + 0.5) * half - _REACH
        yield from ((some, half) for some in np.split(centres, count**2 // _BATCH))


def _located(points: Floats, reach: Floats) -> tuple[Indices, Floats, Floats]:
    """A tile for each, as small as will hold this reach: its number, its half-width, and s."""
    tiles, halves, offsets, first = np.zeros(points.shape[1], np.intp), np.ones(1), points, 0
    for count in _GRIDS:
        half = 2 * _REACH / count
        places = np.fmin(np.fmax((points + _REACH) / half, 0), count - 1).astype(np.intp)
        offset = points - ((places + 0.5) * half - _REACH)
        fits = (abs(offset) + reach < half).all(0) | (first == 0)
        tiles = np.where(fits, first + places[0] * count + places[1], tiles)
        halves, offsets = np.where(fits, half, halves), np.where(fits, offset, offsets)
        first += count**2
    return tiles, halves, offsets / halves


def _shifts() -> Floats:
    """(l, m, k): the coefficient of d^l·s^m in (s + d)^k, for the monomials l, m and k."""
    low, mid, high = _LOW_POWERS[:, None, None], _POWERS[:, None], _POWERS
    return np.asarray((low + mid == high).all(-1) * np.vectorize(math.comb)(high, low).prod(-1))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(matrices[:, 0] * vectors[0] + matrices[:, 1] * vectors[1])


def _product(first: Floats, second: Floats) -> Floats:
    return np.asarray(first[:, :1] * second[0] + first[:, 1:] * second[1])
