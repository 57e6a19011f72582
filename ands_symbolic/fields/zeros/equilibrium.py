"""One equilibrium, as users get it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from flint import acb, arb

from ...exact.enclosure import Enclosure
from ...exact.vectors import Vector
from ...exact.writing import brief, text
from ...model.enclosures import vector_json, vector_text
from ...model.result import InSymPy, Json, counted
from ...numerics.spectrum import Eigenvalue

Disc: TypeAlias = tuple[complex, float, bool]
"""Around an eigenvalue: a centre, a radius, and whether it is proved to be real."""


@dataclass(frozen=True, repr=False)
class Equilibrium:
    point: tuple[Enclosure, ...]
    """A box that holds this equilibrium, and no other that is listed."""
    _exact: Vector | None
    """The point itself, if it was recognised and the field proved to vanish there."""
    unstable: int | None
    """Eigenvalues with a positive real part, with multiplicity; None if that is not proved."""
    hyperbolic: bool | None
    """False if an eigenvalue is proved to lie on the imaginary axis."""
    _spectrum: tuple[Eigenvalue | Disc, ...]
    digits: int | None
    """Digits to print; all of them, where that is needed to tell it from a neighbour."""

    exact = InSymPy()

    @property
    def eigenvalues(self) -> tuple[Eigenvalue, ...]:
        """Of the Jacobian, by falling real part, as sharp as deciding their signs made them."""
        return tuple(z if isinstance(z, Eigenvalue) else _around(*z) for z in self._spectrum)

    @property
    def kind(self) -> str:
        if self.unstable is None:
            return "stability not decided"
        count = counted(self.unstable, "unstable direction")
        if not self.hyperbolic:
            return f"not hyperbolic (eigenvalues on the imaginary axis), {count}"
        name = "source" if self.unstable == len(self.point) else "saddle"
        return f"{name}, {count}" if self.unstable else "stable"

    def to_json(self) -> Json:
        return {
            "point": vector_json(self.point, self.digits),
            "unstable": self.unstable,
            "hyperbolic": self.hyperbolic,
            "exact": None if self._exact is None else list(map(text, self._exact)),
            "eigenvalues": [z.to_json(self.digits) for z in self.eigenvalues],
        }

    def __repr__(self) -> str:
        if self._exact is None:
            return f"{vector_text(self.point, self.digits)}: {self.kind}"
        return f"({', '.join(map(brief, self._exact))}) exactly: {self.kind}"


def _around(centre: complex, radius: float, is_real: bool) -> Eigenvalue:
    return Eigenvalue.of(acb(arb(centre.real, radius), 0 if is_real else arb(centre.imag, radius)))
