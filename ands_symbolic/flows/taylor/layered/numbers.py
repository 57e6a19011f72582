"""What the nodes need of their numbers, and what the bounds need of the finished series."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

from ....exact.real import Scalar
from ....numerics.rounding import Exponents, Floats
from ..arithmetic import Coefficients, Vector
from .matrix import StepMatrix

Row: TypeAlias = Any
"""The coefficients of one order of all series. A slice of it is a ``Vector``."""


class RowArithmetic(Protocol):
    """Makes operations on vectors. Each is called for k = 1, 2, ..., the order of its result.

    Those that multiply series are made from the coefficients of order 0.
    """

    def mapper(self, matrix: StepMatrix, columns: Sequence[int]) -> Callable[[Row, int], Vector]:
        """The matrix times these entries of a row."""

    def integrator(
        self, matrix: StepMatrix, columns: Sequence[int]
    ) -> Callable[[Row, int], Vector]:
        """Likewise from the row before, times scale/k."""

    def scaler(self, factor: Scalar) -> Callable[[Vector, int], Vector]: ...

    def sum(self, a: Vector, b: Vector) -> Vector: ...

    def multiplier(self, a: Vector, b: Vector) -> Callable[[Vector, Vector, int], Vector]:
        """From a_k and b_k to (ab)_k."""

    def squarer(self, a: Vector) -> Callable[[Vector, int], Vector]:
        """From a_k to -(a²)_k."""

    def chainer(self, size: int, sign: int = 1) -> Callable[[Vector, Vector, int], Vector]:
        """From z_(k-1) and u_k to y_k, where y' = sign·z u'."""


class FilledRows(Protocol):
    """The coefficients of all series, in one lane or many. Lanes are the last axis of an array."""

    def measured(self) -> tuple[Exponents, Floats]:
        """The sizes by order and series, and the most ulps by which an operation erred.

        The second is infinite if some number outgrew its room. Nothing else of that lane is right.
        """

    def polynomials(self, part: slice, lanes: Sequence[int]) -> list[Coefficients]: ...

    def first_floats(self, count: int, columns: Sequence[int]) -> Floats:
        """Of the first orders, within the errors stated at ``FLOAT_ERROR``."""
