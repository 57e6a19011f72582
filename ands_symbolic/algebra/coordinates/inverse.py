"""A change that is known through its inverse, whose entries are far shorter than its own."""

from __future__ import annotations

from ...exact.real import ONE
from ...exact.vectors import Matrix, Vector
from ...model.change import Change
from ...runtime.lazy import cached_property

MOST_STATES_TO_INVERT = 64
"""The work grows like n^4, and here it is about half a second for weights that are doubles."""


def inverse_of(back: Change) -> Change:
    """Of an invertible change without parameters; a large one is left implicit."""
    return back.inverse() if back.n <= MOST_STATES_TO_INVERT else InvertedChange(back)


class InvertedChange(Change):
    """The inverse of an invertible change without parameters. P is computed when it is read.

    From 200 voltages to their rates, P = W⁻¹ has 40,000 entries of thousands of digits each, and
    takes far longer than the proof that W leads back.
    """

    _back: Change

    def __init__(self, back: Change) -> None:
        known = {"speed": ONE / back.speed, "assumptions": (), "symbols": {}, "parameters": ()}
        self.__dict__.update(known, _back=back, inverse_matrix=back.matrix)

    @cached_property
    def matrix(self) -> Matrix:
        return self._back.inverse_matrix

    @cached_property
    def shift(self) -> Vector:
        return self._back.inverse().shift

    @property
    def n(self) -> int:
        return self._back.n

    def inverse(self) -> Change:
        return self._back

    @property
    def is_short(self) -> bool:
        return False
