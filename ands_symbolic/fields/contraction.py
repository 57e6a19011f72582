"""Shrinks many boxes at once around the zeros of a layered program, with any number of outputs.

On a box each unit is a line in its arguments plus a bounded error. So the outputs are c + M s for
some s with all |s_k| <= 1, where s lists the variables and then the errors, each scaled to its
range. At a zero y·c + (y M) s = 0 for every row y, which bounds each variable by all the rest.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..model.activations import is_tanh
from ..numerics.arrays import BallArray
from ..numerics.chords import chords
from ..numerics.rounding import EPSILON, Floats
from ..numerics.stacks import inverses
from .functions import smooth_function
from .layered_arrays import ArrayAffine, LayeredCells
from .program import PRODUCT


def contracted(field: LayeredCells, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """Boxes, a row each, with the same zeros. One that has none comes back with low > high.

    The third array says roughly how much of the units' errors each side causes. It only steers.
    """
    boxes, sides = BallArray.between(low, high), low.shape[1]
    centre, spread, radii = _relaxed(field, boxes)
    rows = BallArray.exact(_rows(centre.mid, spread.mid, sides))
    offsets, table = rows @ centre[:, :, None], rows @ spread
    totals, own = table.total(2)[:, :, None], table[:, :, :sides]
    others = (BallArray.exact(totals) - own.clearance()).upper()
    bounds = (-offsets).widened(others) * own.inverse() * boxes.rad[:, None] + boxes.mid[:, None]
    low = np.fmax(low, np.fmax.reduce(bounds.lower(), axis=1))
    high = np.fmin(high, np.fmin.reduce(bounds.upper(), axis=1))
    is_empty = (offsets.clearance() > totals).any(axis=1)
    return np.where(is_empty, np.inf, low), high, _shares(field, spread.mid, radii)


def _shares(field: LayeredCells, spread: Floats, radii: Floats) -> Floats:
    """Each unit hands its error down to the values that make its arguments wide."""
    sizes = np.abs(spread)
    shares, last = (sizes / sizes.sum(2, keepdims=True)).sum(1), radii.shape[1]
    shares[:, : field.n] = 0
    for _, maps in reversed(field.layers):
        first = last - len(maps[0].bias)
        weights = [np.abs(m.weights.mid) for m in maps]
        widths = [radii[:, m.columns] @ w.T for m, w in zip(maps, weights, strict=True)]
        for m, w, width in zip(maps, weights, widths, strict=True):
            shares[:, m.columns] += (
                (shares[:, first:last] / width / len(maps)) @ w * radii[:, m.columns]
            )
        last = first
    return np.asarray(shares[:, : field.n])


def _rows(centre: Floats, spread: Floats, sides: int) -> Floats:
    """Each equation alone, and those combinations that, in least squares, best isolate each
    variable and best part the outputs from 0. No proof depends on them."""
    cells, n = centre.shape
    identity = np.broadcast_to(np.eye(n), (cells, n, n))
    ridge = EPSILON * np.abs(spread).sum(2)[:, :, None] * identity
    root = inverses(np.asarray(np.linalg.qr(np.concatenate([spread, ridge], 2).mT, mode="r")))
    targets = np.concatenate([spread[:, :, :sides], centre[:, :, None]], 2).mT
    rows = targets @ root @ root.mT
    return np.concatenate([rows / np.abs(rows).max(2, keepdims=True), identity], 1)


def _relaxed(field: LayeredCells, boxes: BallArray) -> tuple[BallArray, BallArray, Floats]:
    """c as (cell, output), M as (cell, output, value), and the radius of each value's range.

    c is not finite where a unit may be undefined.
    """
    ranges, sources, lines = boxes, boxes, []
    for function, maps in field.layers:
        u = [ranges[:, m.columns] @ m.weights.T + m.bias for m in maps]
        values, slopes, missed = _lines(function, u)
        for m, slope in zip(maps, slopes, strict=True):
            missed = missed + m.bias * slope
        lines.append((ranges.mid.shape[1], maps, slopes))
        ranges = BallArray.joined([ranges, values], 1)
        sources = BallArray.joined([sources, missed], 1)
    size, outputs = ranges.mid.shape[1], field.outputs
    weights = _placed(outputs.weights[None], outputs, size)
    for first, maps, slopes in reversed(lines):
        own = weights[:, :, first : first + len(maps[0].bias)]
        for m, slope in zip(maps, slopes, strict=True):
            weights = weights + _placed((own * slope[:, None]) @ m.weights, m, size)
    centre = (weights @ sources.mid[:, :, None])[:, :, 0] + outputs.bias
    centre = centre.widened((0.0 * ranges.rad).sum(1)[:, None])
    return centre, weights * sources.rad[:, None], ranges.rad


def _placed(weights: BallArray, m: ArrayAffine, size: int) -> BallArray:
    """With a column for every value, and not only for those that m reads."""

    def place(x: Floats) -> Floats:
        full = np.zeros((*x.shape[:-1], size))
        full[..., m.columns] = x
        return full

    return weights.rearranged(place)


def _lines(function: str, u: list[BallArray]) -> tuple[BallArray, list[Floats], BallArray]:
    """The range of each unit, exact slopes, and the range of the unit less slopes·arguments."""
    if function == PRODUCT:  # ab = b0·a + a0·b - a0·b0 + (a - a0)(b - b0)
        a, b = u
        missed = (a - a.mid) * (b - b.mid) - BallArray.exact(a.mid) * b.mid
        return a * b, [b.mid, a.mid], missed
    if is_tanh(function):
        slope, missed, values = chords(u[0].lower(), u[0].upper())
        return values, [slope], missed
    x, coefficients = u[0], smooth_function(function).coefficients
    table, middle = coefficients(x, 1), BallArray.exact(x.mid)
    values, slope = table[0], table[1].mid
    missed = coefficients(middle, 0)[0] - middle * slope + (table[1] - slope) * (x - x.mid)
    is_better = missed.rad < values.rad
    return values, [np.where(is_better, slope, 0.0)], _chosen(is_better, missed, values)


def _chosen(where: NDArray[np.bool_], first: BallArray, second: BallArray) -> BallArray:
    return BallArray(np.where(where, first.mid, second.mid), np.where(where, first.rad, second.rad))
