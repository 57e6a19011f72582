"""A layered program on a moving set, with the nonlinear error kept by unit.

The state is path(s, τ) + z, for a polynomial path and a *deviation* z in a zonotope. Each value of
the program is then a polynomial, plus a linear function of z, plus a small *residual*.
"""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...fields.layered_arrays import ArrayAffine, LayeredCells
from ...fields.program import PRODUCT
from ...numerics.rounding import Floats, safe, slack
from .expansions import expansion
from .polynomials import Basis

LARGEST = 2.0**150
"""Nothing is proved with larger numbers, so ``TINY`` covers an underflow times three of them."""
_LEAST_REACH = 2.0**-50
"""Of a unit's argument, so that no power of it underflows."""
MAX_DEGREE = 14
"""Of a basis. With ``_MORE_TERMS``, the highest power of ``_LEAST_REACH`` is 2^-900."""
_MORE_TERMS = 4
"""Of a unit's expansion, beyond the basis. They make Lagrange's crude remainder negligible."""
_FEW_OPERATIONS = slack(8)


class Deviations(NamedTuple):
    """Each z is within ``margin`` of a point between first·ε and last·ε, and |z| <= box."""

    first: Floats
    last: Floats
    margin: Floats
    box: Floats

    def bound(self, rows: Floats) -> Floats:
        """On |rows·z|."""
        sizes = np.abs(rows)
        if np.count_nonzero(rows) <= len(rows):
            return safe(sizes @ self.box)
        ends = np.maximum(np.abs(rows @ self.first).sum(1), np.abs(rows @ self.last).sum(1))
        return safe(ends + sizes @ (self.margin + slack(len(self.box)) * self.box))


class Forms(NamedTuple):
    """Values, each within ``residual`` of polynomial(s, τ) + (linear + τ·drift)·z."""

    polynomial: Floats
    linear: Floats
    drift: Floats
    residual: Floats

    def sizes(self, z: Deviations) -> Floats:
        """Bounds on the sum of the sizes of all their terms."""
        linear = (np.abs(self.linear) + np.abs(self.drift)) @ z.box
        return np.asarray(np.abs(self.polynomial).sum(1) + linear + self.residual)


class Weights(NamedTuple):
    """An affine map in floats, with what its own error and its rounding can add."""

    columns: np.ndarray
    matrix: Floats
    bias: Floats
    magnitudes: Floats
    doubts: Floats
    bias_doubts: Floats

    @classmethod
    def of(cls, affine: ArrayAffine) -> Weights:
        columns, weights, bias = affine
        rounding, magnitudes = slack(len(columns) + 1), np.abs(weights.mid)
        doubts = np.where(magnitudes < LARGEST, weights.rad + rounding * magnitudes, np.nan)
        bias_doubts = bias.rad + rounding * np.abs(bias.mid)
        return cls(columns, weights.mid, bias.mid, magnitudes, doubts, bias_doubts)

    def applied(self, values: Forms, sizes: Floats) -> tuple[Forms, Floats]:
        """The rows, and how far their residuals are from the matrix times those of the values."""
        polynomial, linear, drift = (self.matrix @ part[self.columns] for part in values[:3])
        polynomial[:, 0] += self.bias
        own = safe(self.doubts @ sizes[self.columns] + self.bias_doubts)
        residual = safe(self.magnitudes @ values.residual[self.columns] + own)
        return Forms(polynomial, linear, drift, residual), own


class Outputs(NamedTuple):
    """A program's outputs. Their residuals are also effects·δ + e, where each unit or signal has
    one δ with |δ| <= its entry of ``errors``, and |e| <= rest."""

    forms: Forms
    effects: Floats
    errors: Floats
    rest: Floats
    haste: Floats
    """Roughly the part of each error that a shorter step would remove. It only steers."""


class _Side(NamedTuple):
    """An argument of a layer: its forms, ``own`` from ``applied``, and bounds on its parts."""

    forms: Forms
    own: Floats
    drifting: Floats
    """On |drift·z|."""
    deviation: Floats
    """On its distance from its polynomial."""
    bent: Floats
    """On its polynomial without the terms in 1 and τ."""
    swing: Floats
    """On its polynomial without the term in 1."""


class _Units(NamedTuple):
    """Units within ``error`` of polynomial + Σ (slope + τ·turn)·(a side less its polynomial)."""

    polynomial: Floats
    error: Floats
    slopes: list[Floats]
    turns: list[Floats]
    haste: Floats


@dataclass(frozen=True, eq=False)
class SetProgram:
    """A layered program, ready for sets."""

    layers: tuple[tuple[str, tuple[Weights, ...]], ...]
    outputs: Weights

    @classmethod
    def of(cls, cells: LayeredCells) -> SetProgram:
        layers = tuple((f, tuple(map(Weights.of, maps))) for f, maps in cells.layers)
        return cls(layers, Weights.of(cells.outputs))

    @property
    def units(self) -> int:
        return sum(len(maps[0].bias) for _, maps in self.layers)

    def on(self, basis: Basis, path: Floats, z: Deviations, signals: Floats) -> Outputs:
        """At path + z + a vector within ``signals`` of 0. Every bound is NaN unless the program
        is smooth at all those points."""
        n = len(path)
        values = Forms(path, np.eye(n), np.zeros((n, n)), signals)
        sizes, errors, slopes, haste = values.sizes(z), [signals], [], [np.zeros(n)]
        for function, maps in self.layers:
            sides = [_side(basis, *weights.applied(values, sizes), z) for weights in maps]
            if function == PRODUCT:
                units = _products(basis, *sides)
            else:
                units = _smooth(basis, function, sides[0])
            forms, error = _chained(units, sides, z)
            values = Forms(*map(np.concatenate, zip(values, forms, strict=True)))
            sizes = np.concatenate([sizes, forms.sizes(z)])
            errors.append(error)
            slopes.append(units.slopes)
            haste.append(units.haste)
        outputs, rest = self.outputs.applied(values, sizes)
        effects, rounding = self._effects(slopes, values.residual)
        spoilt = 0.0 if sizes.max() < LARGEST else np.nan
        outputs = outputs._replace(residual=outputs.residual + spoilt)
        rest = safe(rest + rounding + spoilt)
        return Outputs(outputs, effects, np.concatenate(errors), rest, np.concatenate(haste))

    def _effects(self, slopes: list[list[Floats]], residuals: Floats) -> tuple[Floats, Floats]:
        """How each unit's own error reaches the outputs, by the chain rule from the last layer."""
        end = len(residuals)
        effects, rounding = (
            np.zeros((len(self.outputs.bias), end)),
            np.zeros(len(self.outputs.bias)),
        )
        effects[:, self.outputs.columns] = self.outputs.matrix
        for (_, maps), by_side in zip(self.layers[::-1], slopes[::-1], strict=True):
            start = end - len(maps[0].bias)
            for weights, slope in zip(maps, by_side, strict=True):
                if (read := residuals[weights.columns]).any():
                    passed, before = effects[:, start:end] * slope, effects[:, weights.columns]
                    effects[:, weights.columns] = before + passed @ weights.matrix
                    sizes = np.abs(before) @ read + np.abs(passed) @ (weights.magnitudes @ read)
                    rounding += slack(end - start + 1) * sizes
            end = start
        return effects, rounding


def _side(basis: Basis, forms: Forms, own: Floats, z: Deviations) -> _Side:
    drifting = np.abs(forms.drift) @ z.box
    terms = np.abs(forms.polynomial)
    in_time = terms[:, basis.time].copy()
    terms[:, 0] = terms[:, basis.time] = 0
    bent = terms.sum(1)
    deviation = safe(z.bound(forms.linear) + drifting + forms.residual)
    return _Side(forms, own, drifting, deviation, bent, safe(bent + in_time))


def _products(basis: Basis, a: _Side, b: _Side) -> _Units:
    """(P + Δ)(Q + Γ) = PQ + QΔ + PΓ + ΔΓ."""
    p, q = a.forms.polynomial, b.forms.polynomial
    polynomial, missed = basis.times(p, basis.factor(q))
    error = missed + b.bent * a.deviation + (a.bent + a.deviation) * b.deviation
    haste = np.abs(q[:, basis.time_squared]) * a.deviation
    haste += np.abs(p[:, basis.time_squared]) * b.deviation
    slopes, turns = [q[:, 0], p[:, 0]], [q[:, basis.time], p[:, basis.time]]
    return _Units(polynomial, error, slopes, turns, haste)


def _smooth(basis: Basis, function: str, u: _Side) -> _Units:
    """f(centre + y + Δ), for the polynomial y without a constant term and the deviation Δ."""
    swing, deviation = u.swing + _LEAST_REACH, u.deviation + _LEAST_REACH
    y, terms = u.forms.polynomial.copy(), basis.degree + _MORE_TERMS
    centres, y[:, 0] = y[:, 0].copy(), 0
    reach = safe(swing + deviation)
    c, doubts, values = expansion(function, centres, reach, terms)
    powers = np.empty((3, terms + 1, len(y)))
    powers[:, 0], powers[:, 1:] = 1, np.array([swing, deviation, reach])[:, None]
    swings, deviations, reaches = np.cumprod(powers, 1)
    sizes = np.abs(c)

    # Σ c_k·y^k by Horner's rule, up to the degree of the basis.
    factor, polynomial = basis.factor(y), y * c[basis.degree, :, None]
    error = _FEW_OPERATIONS * sizes[basis.degree] * swing
    for k in range(basis.degree - 1, 0, -1):
        polynomial[:, 0] = c[k]
        polynomial, missed = basis.times(polynomial, factor)
        error = safe(error * swing + missed)
    error += _dot(sizes[basis.degree + 1 :], swings[basis.degree + 1 : -1])
    error += _dot(doubts, reaches)

    # The terms with Δ. On [-D, D], Δ² is within D²/2 of D²/2, and Δ³ within D³/4 of 3D²Δ/4.
    square = deviations[2]
    polynomial[:, 0] = c[0] + c[2] * square / 2
    slope, turn = c[1] + 0.75 * c[3] * square, 2 * c[2] * y[:, basis.time]
    binomials, rows = _mixed_terms(terms)
    mixed = _dot(binomials[:, :, None] * sizes[rows], swings[: terms - 1, None])
    error += _dot(mixed, deviations[1:terms]) + 2 * sizes[2] * u.bent * deviation
    error += _FEW_OPERATIONS * _dot(sizes[:4], reaches[:4])

    pace = np.abs(y[:, basis.time])
    haste = (3 * sizes[3] + 4 * sizes[4] * pace) * pace**2
    haste = (haste + 2 * sizes[2] * np.abs(y[:, basis.time_squared])) * u.deviation

    # On a wide argument the function's range says more.
    flat = ~((error <= values.rad) & (sizes.max(0) < LARGEST))
    if flat.any():
        polynomial[flat], slope[flat], turn[flat], haste[flat] = 0, 0, 0, 0
        polynomial[flat, 0], error[flat] = values.mid[flat], values.rad[flat]
    return _Units(polynomial, error, [slope], [turn], haste)


def _dot(a: Floats, b: Floats) -> Floats:
    """The sum of products along the first axis."""
    return np.asarray(np.einsum("k...,k...->...", a, b))


@functools.cache
def _mixed_terms(terms: int) -> tuple[Floats, np.ndarray]:
    """At [i, j - 1]: the share of |c_k|·|y|^i·|Δ|^j that is error, and k = i + j, if k < terms."""
    i, j = np.indices((terms - 1, terms - 1))
    k = i + j + 1
    shares = np.where(k < terms, np.vectorize(math.comb)(k, i), 0).astype(float)
    shares[0, :3], shares[1, 0] = (0, 1 / 2, 1 / 4), 0
    return shares, np.minimum(k, terms - 1)


def _chained(units: _Units, sides: list[_Side], z: Deviations) -> tuple[Forms, Floats]:
    """The units' forms, and how far their residuals are from Σ slope·matrix·(earlier residuals)."""
    linear, drift = np.zeros((2, *sides[0].forms.linear.shape))
    own, passed = units.error, np.zeros_like(units.error)
    for side, slope, turn in zip(sides, units.slopes, units.turns, strict=True):
        u, steepness, bend = side.forms, np.abs(slope), np.abs(turn)
        linear += slope[:, None] * u.linear
        drift += slope[:, None] * u.drift + turn[:, None] * u.linear
        rounding = _FEW_OPERATIONS * (steepness + bend) * (np.abs(u.linear) @ z.box + side.drifting)
        own = own + steepness * side.own + bend * (side.drifting + u.residual) + rounding
        passed += steepness * u.residual
    own = safe(own)
    return Forms(units.polynomial, linear, drift, safe(own + passed)), own
