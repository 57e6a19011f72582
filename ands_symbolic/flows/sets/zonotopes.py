"""A set of states at one moment: a polynomial in the start, plus a zonotope."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats, safe, slack
from .forms import Deviations, SetProgram
from .polynomials import Basis

_KEPT = 3 / 4
"""The share of its limit to which a zonotope is cut back, so that this is seldom needed."""


@dataclass(frozen=True, eq=False)
class StateSet:
    """The trajectory whose start has the coordinates s is at polynomial(s) + generators·ε + e,
    for some ε with entries in [-1, 1] and some e with |e| <= rest."""

    basis: Basis
    polynomial: Floats
    """(state, still monomial)"""
    generators: Floats
    """(state, generator)"""
    rest: Floats

    @classmethod
    def of_box(cls, box: BallArray, basis: Basis) -> StateSet:
        """The basis has a variable for each of the widest sides. The others become generators."""
        polynomial, sides = np.zeros((len(box), len(basis.still))), np.diag(box.rad)
        widest = np.argsort(-box.rad, kind="stable")
        polynomial[:, 0] = box.mid
        polynomial[:, 1 : basis.variables + 1] = sides[:, widest[: basis.variables]]
        return cls(basis, polynomial, sides[:, widest[basis.variables :]], np.zeros(len(box)))

    def deviation(self) -> Floats:
        """How far each state can be from the polynomial."""
        return safe(np.abs(self.generators).sum(1) + self.rest)

    def deviations(self) -> Deviations:
        return Deviations(self.generators, self.generators, self.rest, self.deviation())

    def mapped(self, program: SetProgram) -> StateSet:
        """A set around the image. It is not finite unless the program is smooth on this one."""
        basis, z, n = self.basis, self.deviations(), len(self.rest)
        forms = program.on(basis, basis.moving(self.polynomial), z, np.zeros(n)).forms
        # The bound holds for every τ. At τ = 0 the drift and the terms in τ are gone.
        rest = forms.residual + np.abs(forms.linear) @ (self.rest + slack(n) * z.box)
        generators = np.hstack([forms.linear @ self.generators, np.diag(safe(rest))])
        return StateSet(basis, forms.polynomial[:, : basis.time], generators, np.zeros(len(rest)))

    def hull(self) -> BallArray:
        """A box around the set."""
        return polynomial_range(self.basis, self.basis.moving(self.polynomial), self.deviation())

    def reduced(self, most: int) -> StateSet:
        """A set around this one, with at most ``most`` generators if that is twice the states.

        The shortest generators are replaced by a box along their own principal axes.
        """
        n, count = self.generators.shape
        if count <= most:
            return self
        merged = min(count - int(_KEPT * most) + n, count)
        by_length = np.argsort(np.einsum("ij,ij->j", self.generators, self.generators))
        short = self.generators[:, by_length[:merged]]
        axes = np.linalg.eigh(short @ short.T)[1]
        along = axes.T @ short
        lengths = safe(np.abs(along).sum(1))
        # Whatever the axes are, short = axes·along + the difference, which is about 0.
        missed = np.abs(short - axes @ along).sum(1) + slack(n) * (np.abs(axes) @ lengths)
        generators = np.hstack([self.generators[:, by_length[merged:]], axes * lengths])
        return StateSet(self.basis, self.polynomial, generators, safe(self.rest + missed))


def polynomial_range(
    basis: Basis, polynomials: Floats, error: Floats, *, sharp: bool = True
) -> BallArray:
    """Balls around all that is within ``error`` of the polynomials' values."""
    highest = basis.highest if sharp else basis.plainly_highest
    high, low = np.split(highest(np.vstack([polynomials, -polynomials])), 2)
    return BallArray.between(-low, high).widened(error)
