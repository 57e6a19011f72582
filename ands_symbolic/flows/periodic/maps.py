"""The two maps whose zeros are periodic solutions: without forcing, and with it."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np
from flint import acb, arb, arb_mat

from ...exact.balls import enclose, precision
from ...exact.real import ZERO, Scalar
from ...fields.field import Field
from ...numerics.boxes import BallVector
from ...numerics.spectrum import eigenvalues
from ...runtime.errors import Undecided
from ..sketch import with_derivative
from ..taylor.orbit import Prepared, TaylorOrbit
from ..taylor.step import TooWide

GUESS_BITS = 64
"""Holds a float, with room for a few operations."""
SPARE_BITS = 8
"""Beyond those that are needed, since the errors of an orbit's steps add up."""

NOT_ISOLATED = "one was seen, but not isolated; a second multiplier may be 1, as in a family"


class PeriodMap(ABC):
    """F(z) = φ^T(x) - x in the first ``n`` states, where z gives the start x and perhaps T."""

    def __init__(self, field: Field, states: tuple[str, ...], j: int, level: Scalar) -> None:
        self.field, self.states, self.j, self.level = field, states, j, level
        """State j starts at exactly this level."""
        self._forms = {jacobian: Prepared(field, jacobian) for jacobian in (False, True)}
        self._latest: tuple[BallVector, TaylorOrbit] | None = None

    @abstractmethod
    def time(self, z: BallVector, bits: int) -> arb:
        """T."""

    @abstractmethod
    def multipliers(self, z: BallVector, orbit: TaylorOrbit, bits: int) -> list[acb]:
        """Those that decide stability, by falling modulus; none if they are not found."""

    @abstractmethod
    def _from_monodromy(self, matrix: arb_mat, velocity: BallVector) -> arb_mat: ...

    def point(self, z: BallVector, bits: int) -> BallVector:
        with precision(self.field.working(z, bits)):
            return [*z[: self.j], enclose(self.level), *z[self.j + 1 :]]

    def _orbit(self, z: BallVector, bits: int, jacobian: bool) -> TaylorOrbit:
        return TaylorOrbit(self._forms[jacobian], self.point(z, bits), bits + SPARE_BITS)

    def values(self, z: BallVector, bits: int) -> BallVector:
        end = self._orbit(z, bits, False).state(self.time(z, bits))
        return [y - x for x, y in zip(self.point(z, bits), end, strict=True)][: len(z)]

    def jacobian(self, z: BallVector, bits: int) -> arb_mat:
        try:
            orbit, time = self._orbit(z, bits, True), self.time(z, bits)
            matrix = arb_mat(orbit.derivative(time))
            velocity = self.field.values(orbit.state(time), bits)
        except TooWide:
            return arb_mat(len(z), len(z), [arb.nan()] * len(z) ** 2)
        self._latest = z, orbit
        return self._from_monodromy(matrix, velocity)

    def estimate(self, z: BallVector) -> arb_mat:
        """The Jacobian in floating point, which costs far less and proves nothing."""
        f, x = self.field.floats, np.array(list(map(float, self.point(z, GUESS_BITS))))
        path, monodromy = with_derivative(f, x, float(self.time(z, GUESS_BITS)))
        with precision(GUESS_BITS):
            return self._from_monodromy(arb_mat(monodromy.tolist()), f(0, path[:, -1]).tolist())

    def orbit_through(self, z: BallVector, bits: int) -> TaylorOrbit:
        """An orbit, with its derivative, from a box that holds z: the last one, if that does."""
        if self._latest is not None and all(map(arb.contains, self._latest[0], z)):
            return self._latest[1]
        return self._orbit(z, bits, True)


class ReturnMap(PeriodMap):
    """On the section x_j = level, where z is x with T in place of x_j. ``period`` guesses T."""

    def __init__(
        self, field: Field, states: tuple[str, ...], j: int, level: Scalar, period: float
    ) -> None:
        super().__init__(field, states, j, level)
        self.period = period

    def time(self, z: BallVector, bits: int) -> arb:
        if not (z[self.j] > self.period / 2 and z[self.j] < self.period * 2):
            raise Undecided(NOT_ISOLATED)
        return z[self.j]

    def _from_monodromy(self, matrix: arb_mat, velocity: BallVector) -> arb_mat:
        for i, v in enumerate(velocity):
            matrix[i, i] -= 1
            matrix[i, self.j] = v
        return matrix

    def multipliers(self, z: BallVector, orbit: TaylorOrbit, bits: int) -> list[acb]:
        """Of the Poincaré map, whose derivative is the monodromy, projected along the flow."""
        j, velocity = self.j, self.field.values(self.point(z, bits), bits)
        # This also shows that the orbit is not constant.
        if not velocity[j] > 0:
            raise Undecided("the orbit is not shown to rise through the section")
        m, rest = orbit.derivative(z[j]), [i for i in range(len(z)) if i != j]
        rows = [[m[i, k] - velocity[i] / velocity[j] * m[j, k] for k in rest] for i in rest]
        return _by_modulus(arb_mat(rows), bits)


class StroboscopicMap(PeriodMap):
    """For a field whose last state is the time, and which has the exact period ``forcing`` in it.

    z is the other states at t = 0, and T is ``rounds`` periods of the forcing.
    """

    def __init__(self, field: Field, states: tuple[str, ...], forcing: Scalar, rounds: int) -> None:
        super().__init__(field, states, field.n - 1, ZERO)
        self.forcing, self.rounds = forcing, rounds

    def time(self, z: BallVector, bits: int) -> arb:
        with precision(bits + GUESS_BITS):
            return enclose(self.forcing) * self.rounds

    def _from_monodromy(self, matrix: arb_mat, velocity: BallVector) -> arb_mat:
        n = self.j
        return arb_mat([[matrix[i, k] - int(i == k) for k in range(n)] for i in range(n)])

    def multipliers(self, z: BallVector, orbit: TaylorOrbit, bits: int) -> list[acb]:
        rows = orbit.derivative(self.time(z, bits)).tolist()
        return _by_modulus(arb_mat([row[:-1] for row in rows[:-1]]), bits)


def _by_modulus(matrix: arb_mat, bits: int) -> list[acb]:
    found = eigenvalues(matrix, bits) or []
    return sorted(found, key=lambda m: (-float(f"{float(abs(m)):.8e}"), -float(m.imag)))
