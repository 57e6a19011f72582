"""The normal form of a model, in which a change of coordinates can only permute and flip units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from ...exact.codes import Code, codes
from ...exact.linear import Rows
from ...exact.pacing import paced
from ...exact.real import HALF, ONE, ZERO, total
from ...exact.vectors import Vector, negated, scaled_rows, transposed, unit_vector
from ...model.activations import TANH, Activation
from ...model.representation import Representation
from ...runtime.lazy import cached_property
from ..operations import eliminate
from .rows import is_generically_zero

Pairs: TypeAlias = dict[int, int]
"""Units of one normal form, counted from 1, each with its partner in another.

A partner is a *signed unit*: -k is unit k with its row and its outgoing weights negated."""


@dataclass(frozen=True, eq=False)
class FieldNormalForm:
    """X(x) = L x + b + Σ w_j h(c_j + a_j·x), where visible units count as hidden ones.

    No w_j or a_j is 0, and no two rows (c_j, a_j) are equal or opposite. The function h is tanh
    if ``g`` is; otherwise it is g less the constant that makes it odd, if there is one.
    """

    linear: Rows
    bias: Vector
    a: Rows
    """The rows (c_j, a_j), bias first."""
    w: Rows
    numbers: Sequence[int]
    """Each unit's number in the model: 1 to n if it is visible there, and above n if hidden."""
    g: Activation

    @property
    def n(self) -> int:
        return len(self.linear)

    @property
    def r(self) -> int:
        return len(self.a)

    @cached_property
    def slopes(self) -> Rows:
        """The rows a_j, without their biases."""
        return [row[1:] for row in self.a]

    @cached_property
    def affine_part(self) -> Rows:
        """M = [[0, 0], [b, L]], which takes (1, x) to (0, L x + b)."""
        rows = [(c, *row) for c, row in zip(self.bias, self.linear, strict=True)]
        return [(ZERO,) * (self.n + 1), *rows]

    def named(self, unit: int) -> int:
        """The model's own number for a signed unit."""
        return self.numbers[unit - 1] if unit > 0 else -self.numbers[-unit - 1]

    def only(self, units: Sequence[int]) -> FieldNormalForm:
        """The form with these units alone."""
        return replace(
            self,
            a=[self.a[j - 1] for j in units],
            w=[self.w[j - 1] for j in units],
            numbers=[self.numbers[j - 1] for j in units],
        )


def signed_rows(rows: Rows, units: Sequence[int]) -> list[Vector]:
    """The rows of these signed units."""
    return [
        tuple(rows[k - 1]) if k > 0 else negated(tuple(rows[-k - 1]))
        for k in paced(units, cost=len(rows[0]) if rows else 1)
    ]


def named_pairs(
    first: FieldNormalForm, second: FieldNormalForm, pairs: Pairs
) -> tuple[tuple[int, int], ...]:
    """The pairs in the models' own numbers, in order."""
    return tuple(
        sorted(zip(map(first.named, pairs), map(second.named, pairs.values()), strict=True))
    )


def normal_form(mu: Representation) -> FieldNormalForm:
    """With parameters, it has the model's field for all values, and is normal for most.

    >>> form = normal_form(Representation([[5, 1, 2, 3, 4]], [[-1, 2], [1, -2], [0, 1]]))
    >>> form.numbers, [str(w) for [w] in form.w]
    ([1, 2], ['5', '-1'])
    """
    n, g = mu.n, mu.g
    reduced, numbers = mu, [*range(1, n + mu.r + 1)]
    if not _is_plainly_irreducible(mu):
        done = eliminate(mu, mu.a if mu.is_rational else codes(mu.a))
        reduced, numbers[n:] = done.model, [n + abs(unit) for unit in done.classes.values()]
    # Hidden units that are left have weights not proved 0; here they are proved not to be.
    doubtful = range(n if reduced.is_rational else len(numbers))
    dead = {j for j in paced(doubtful, n) if all(map(is_generically_zero, reduced.w[1 + j]))}
    kept = [j for j in range(len(numbers)) if j not in dead]
    a: Rows = [unit_vector(n, j + 1) if j < n else reduced.a[j - n] for j in kept]
    w: Rows = [reduced.w[1 + j] for j in kept]
    offset, height, steepness = g.in_tanh or (HALF * (g.reflection or 0), ONE, ONE)
    bias = reduced.w[0]
    if offset and w:
        sums = map(total, paced(transposed(w), cost=len(w)))
        bias = tuple(c + offset * x for c, x in zip(bias, sums, strict=True))
    return FieldNormalForm(
        reduced.linear,
        bias,
        scaled_rows(a, steepness),
        scaled_rows(w, height),
        [numbers[j] for j in kept],
        TANH if g.in_tanh else g,
    )


def quick_key(row: Code) -> Code:
    """Equal for equal or opposite rational rows, and seldom for others. Rationals hash slowly."""
    return abs(row[-1].numerator), abs(row[-2].numerator)


def _is_plainly_irreducible(mu: Representation) -> bool:
    """A quick test, which trained networks pass.

    If the numerator of its last slope is not 0 or ±1, a unit is neither constant nor visible.
    """
    if not (mu.is_rational and all(map(any, mu.outgoing))):
        return False
    keys = set(map(quick_key, paced(mu.a, cost=4)))
    return len(keys) == mu.r and all(last > 1 for last, _ in keys)
