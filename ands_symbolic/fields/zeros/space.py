"""Where the equilibria can be: a box, and for weights of low rank an affine subspace.

If L is invertible, each equilibrium is x = -L⁻¹(b + W g(u)), which is bounded if g is. The same
holds of any field that is L x plus bounded terms.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, arb_mat

from ...exact.balls import enclose, precision, rising
from ...exact.limits import MAX_HOPEFUL_BITS
from ...exact.linear import Rows, echelon, is_rational, matrix_product, rank, solve
from ...exact.points import Box
from ...exact.real import ONE, ZERO, Scalar, dot
from ...exact.vectors import transposed
from ...model.leak import diagonal
from ...model.representation import Representation
from ...model.system import SmoothSystem
from ...numerics.boxes import BallVector, column, finite, overlap, width
from ...runtime.budget import spend
from ...runtime.errors import BadInput, Undecided
from ..bounded import NO_BOUND, box_around_zeros
from ..field import Field
from ..network import NetworkField, activation_range
from ..of_model import program_of
from .leakless import Balances

_COVER_BITS = 256
"""For a rough box: enough to invert any L that is not close to singular."""
_MOST_COUPLED = 64
"""States of a full L that FLINT, which cannot be interrupted, inverts within the overtime."""


@dataclass(frozen=True)
class Subspace:
    """The equilibria of a model, one to one with those of a ``field`` in some of its states."""

    field: Field
    kept: list[int]
    embedding: Rows | None
    """x = embedding · (1, kept states), or None if all states are kept."""

    @classmethod
    def of(cls, field: Field) -> Subspace:
        """With G = -L⁻¹W of rank k, k of the states fix the others on x0 + range(G)."""
        n, whole = field.n, cls(field, list(range(field.n)), None)
        if not isinstance(field, NetworkField):
            return whole
        L, bias, outgoing, arguments, g = field.matrices
        W, b = transposed(outgoing), transposed((bias,))
        if not outgoing or not is_rational([*L, *W]) or not 0 < rank(W) < n or rank(L) < n:
            return whole
        G, x0 = (solve(L, [[-x for x in row] for row in m]) or [] for m in (W, b))
        basis, kept = echelon(list(zip(*G, strict=True)))
        start = [x0[j][0] for j in kept]
        embedding = [
            [x[0] - dot(row, start), *row]
            for x, row in zip(x0, zip(*basis, strict=True), strict=True)
        ]
        rows = zip(matrix_product([a[1:] for a in arguments], embedding), arguments, strict=True)
        k = len(kept)
        smaller = Representation.of(
            diagonal([-ONE] * k),
            (tuple(start), *[(ZERO,) * k] * k, *zip(*(G[j] for j in kept), strict=True)),
            tuple((new[0] + old[0], *new[1:]) for new, old in rows),
            activation=g.name,
        )
        return cls(NetworkField(smaller), kept, embedding)

    def lift(self, z: BallVector, bits: int) -> BallVector:
        if self.embedding is None:
            return z
        bits = int(min(max(bits, -width(z)), 8 * bits))
        with precision(self.field.working(z, bits)):
            matrix = arb_mat([[enclose(x) for x in row] for row in self.embedding])
            x: BallVector = (matrix * column([arb(1), *z])).entries()
            return x


def rough_box(mu: Representation | SmoothSystem, bounds: Box | None) -> BallVector:
    """A rough box around all equilibria, or those in ``bounds``, in case no search is possible.

    It takes weights of any size.
    """
    with precision(_COVER_BITS):
        if bounds is not None:
            return [enclose(low).union(enclose(high)) for low, high in bounds]
        if isinstance(mu, SmoothSystem):
            raise Undecided("a bound needs the compiled field")
        largest = activation_range(mu.g).abs_upper().max(arb(1))  # the bias multiplies 1
        drives = [arb(0, 1) * largest * _length(row) for row in zip(*mu.w, strict=True)]
        if all(_is_diagonal(row, j) for j, row in enumerate(mu.linear)):
            box = [x / enclose(mu.linear[j][j]) for j, x in enumerate(drives)]
        elif mu.n <= _MOST_COUPLED:
            L = arb_mat([list(map(enclose, row)) for row in mu.linear])
            box = L.solve(column(drives), nonstop=True).entries()
        else:
            raise Undecided("the linear part is too large to invert quickly")
    if not finite(box):
        raise Undecided("the linear part is not shown to be invertible, or g to be bounded")
    return box


def _length(row: Sequence[Scalar]) -> arb:
    spend()
    return sum((enclose(x).abs_upper() for x in row if x), arb(0)).abs_upper()


def _is_diagonal(row: Sequence[Scalar], j: int) -> bool:
    spend()
    return not any(row[:j]) and not any(row[j + 1 :])


def has_no_zero(field: Field) -> bool:
    """Whether the outputs of a network's units are proved unable to hold its states still."""
    with suppress(Undecided):  # the sign of some irrational weight
        return (balances := _balances(field)) is not None and balances.are_impossible()
    return False


def narrowed(field: Field, box: BallVector) -> BallVector | None:
    """The part of a box that the balances of a network without a leak allow, if there is any."""
    with suppress(Undecided), precision(_COVER_BITS):
        if (balances := _balances(field)) and balances.rows and (pinned := balances.bounding_box()):
            return list(map(arb.intersection, box, pinned)) if overlap(box, pinned) else None
    return box


def _balances(field: Field) -> Balances | None:
    if isinstance(field, NetworkField) and (g := field.matrices.g).range and g.is_increasing:
        return Balances(field, g.range)
    return None


def bounding_box(field: Field) -> BallVector:
    """A box that holds every equilibrium. If the field shows none, ``BadInput`` asks for one."""
    if not isinstance(field, NetworkField):
        with precision(_COVER_BITS):
            box = box_around_zeros(program_of(field))
        if not finite(box):
            raise BadInput(NO_BOUND)
        return box
    g = field.matrices.g
    if g.range is None:
        raise Undecided(f"{g.name} has no known bound; give a box to search, as in --box -5:5")
    if rank(field.matrices.linear) < field.n:
        if (balances := _balances(field)) and (pinned := balances.bounding_box()):
            return pinned
        raise BadInput(
            "the linear part L is singular (a state has no leak), and no bound on the equilibria "
            "is known; give a box to search, as in --box -5:5"
        )
    for bits in rising(4 * MAX_HOPEFUL_BITS, 64 + field.guard):
        weights = field.balls(bits)
        with precision(bits):
            G, x0 = (-weights.L.solve(m, nonstop=True) for m in (weights.W, weights.b))
            box = (x0 + G * column([activation_range(g)] * G.ncols())).entries()
        if finite(box):
            return box
    raise BadInput("the linear part L is almost singular; give a box to search, as in --box -5:5")
