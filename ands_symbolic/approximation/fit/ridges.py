"""Units that fit a polynomial field almost to rounding.

A polynomial of degree d is a sum of polynomials in single variables v·x, with v running through the
vectors of whole numbers that add up to d. A few gentle units along v fit any of those very closely.
A search from random units would have to find the directions to as many digits.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np

from ...fields.program import PRODUCT, Affine, Program
from ...numerics.rounding import Floats
from ...runtime.budget import spend

Shapes = dict[frozenset[int], int]
"""For each set of variables that some monomial has, the highest degree of such a monomial."""

_MOST_DEGREE = 8
"""Beyond it there are more directions than a fit has units."""
_SLOPE, _BIASES = 0.2, (-1.5, 1.5)
"""Gentle enough for each unit to add a digit; gentler units would need larger weights."""
_SPARE_UNITS = range(4, 12)
"""Along each direction, beyond the degree."""


def is_polynomial(program: Program) -> bool:
    return all(layer.function == PRODUCT for layer in program.layers)


def ridge_units(program: Program) -> Iterator[Floats]:
    """Ever more rows of A, for the box [-1, 1]^n; none unless the program is a polynomial."""
    shapes, n = _shapes(program) if is_polynomial(program) else {}, program.n
    if not shapes or (degree := max(shapes.values())) > _MOST_DEGREE:
        return
    directions = {(*(int(j == k) for j in range(n)),) for k in range(n)}
    for variables, d in shapes.items():
        for chosen in itertools.combinations_with_replacement(variables, d):
            v = [chosen.count(j) for j in range(n)]
            directions.add(tuple(c // math.gcd(*v) for c in v))
    slopes = [_SLOPE * np.array(v) / sum(v) for v in sorted(directions)]
    for spare in _SPARE_UNITS:
        yield np.array([[b, *v] for v in slopes for b in np.linspace(*_BIASES, degree + spare)])


def _shapes(program: Program) -> Shapes:
    values: list[Shapes] = [{frozenset([j]): 1} for j in range(program.n)]
    for _, maps in program.layers:
        for left, right in zip(*(_rows(m, values) for m in maps), strict=True):
            pairs = itertools.product(left.items(), right.items())
            values.append(_highest((s | t, d + e) for (s, d), (t, e) in pairs))
    found = _highest(item for row in _rows(program.outputs, values) for item in row.items())
    return {variables: d for variables, d in found.items() if variables}


def _rows(m: Affine, values: list[Shapes]) -> list[Shapes]:
    return [
        _highest(
            [(frozenset(), 0)] * bool(bias)
            + [item for k, w in zip(m.columns, row, strict=True) if w for item in values[k].items()]
        )
        for row, bias in zip(m.weights, m.bias, strict=True)
    ]


def _highest(monomials: Iterable[tuple[frozenset[int], int]]) -> Shapes:
    spend()
    return dict(sorted(monomials, key=lambda monomial: monomial[1]))
