"""The lower bound on dim V: a nonzero minor of the Taylor coefficients of the outputs."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice

from gmpy2 import mpq

from ...exact.balls import precision
from ...exact.limits import FINE_BITS, MAX_HOPEFUL_BITS, QUICK_BITS
from ...exact.pacing import paced
from ...exact.vectors import Vector
from ...exact.writing import text
from ...model.representation import Representation
from ...model.result import InSymPy, Json
from ...runtime.budget import current, spend
from ..derivatives import (
    MAX_TERMS,
    Arithmetic,
    BallArithmetic,
    Jets,
    Residues,
    Span,
    height,
    unit_inputs,
)

MAX_ORDER = 4000
"""Taylor orders tried modulo a prime. A plateau in the rank proves nothing, so this is high."""
_SPARE_ORDERS = 10
"""Orders beyond the rank sought, as some derivatives add nothing."""
_BLOCK = 32
"""Rows of residues that are reduced together. One row of balls may take seconds, so goes alone."""
_BITS_PER_ORDER, _MOST_HEIGHT_BITS = 12, 4096
"""What the first precision allows for each row of a minor, and at most for long numbers."""
_EFFORTS = ((1, 1), (4, 1), (2, 4), (16, 1), (4, 16), (64, 1), (256, 1))
"""Factors of the precision and of the order, tried in turn, since either may be what is short."""


@dataclass(frozen=True)
class Observation:
    """The whole trajectory through a point, or only the field's value there."""

    _point: Vector
    moves: bool

    point = InSymPy()

    def to_json(self) -> Json:
        return {"from" if self.moves else "at": list(map(text, self._point))}


@dataclass(frozen=True)
class Minor:
    """Independent Taylor coefficients, each named (observation, order), and where they are so."""

    arithmetic: Arithmetic
    rows: tuple[tuple[int, int], ...]
    columns: tuple[int, ...]

    def to_json(self) -> Json:
        rows = list(map(list, self.rows))
        return {**self.arithmetic.to_json(), "rows": rows, "columns": list(self.columns)}


FIRST_MINOR = Minor(BallArithmetic(QUICK_BITS), ((0, 0),), (0,))
"""Every output vector starts with 1."""


def minors(mu: Representation, observations: Sequence[Observation], target: int) -> Iterator[Minor]:
    """The largest minor of each attempt, up to ``target`` rows, with ever more effort.

    An attempt that the budget cuts short still gives what it found.
    """
    moves = any(seen.moves for seen in observations)
    attempts = _attempts(mu, [seen._point for seen in observations], target)
    for arithmetic, order in dict.fromkeys((ring, k * moves) for ring, k in attempts):
        spend()
        found = FIRST_MINOR
        budget = current()
        with budget.overtime().enforced(), _working_in(arithmetic):
            jets, span = Jets(mu, arithmetic), Span(arithmetic, len(mu.w))
            series = {
                i: jets.at(seen._point, order * seen.moves) for i, seen in enumerate(observations)
            }
            rows: list[tuple[int, int]] = []
            names = (
                (i, k) for k in range(order + 1) for i in series if observations[i].moves or not k
            )
            while len(rows) < target and (not rows or budget.remaining()):
                size = min(_BLOCK if isinstance(arithmetic, Residues) else 1, target - len(rows))
                block = {}
                for i, k in islice(names, size):
                    spend()
                    block[i, k] = next(series[i])[1]
                    if not budget.remaining():
                        break
                if not block:
                    break
                rows += compress(block, span.extend(list(block.values())))
            found = Minor(arithmetic, tuple(rows), tuple(span.pivots))
        yield found
    spend()


def completion(
    mu: Representation, observations: Sequence[Observation], target: int
) -> tuple[list[Observation], Minor] | None:
    """Further observations, and a minor of ``target`` rows from the old and new together.

    They are trajectories, unless only values of the field were observed.
    """
    moves = any(seen.moves for seen in observations)
    simple = islice(_simple_points(mu.n), 3 * target + 20)
    more = [Observation(x, moves) for x in paced(simple)]
    everything = [*observations, *more]
    for arithmetic, order in _attempts(mu, [seen._point for seen in everything], target):
        with _working_in(arithmetic):
            jets, span = Jets(mu, arithmetic), Span(arithmetic, len(mu.w))
            kept, rows = list(observations), []
            for i, seen in enumerate(everything):
                place = min(i, len(kept))
                for k, (_, row) in enumerate(jets.at(seen._point, order * seen.moves)):
                    spend()
                    if span.add(row):
                        rows.append((place, k))
                        kept[place : place + 1] = [seen]
                    if len(rows) == target:
                        minor = Minor(arithmetic, tuple(rows), tuple(span.pivots))
                        return kept[len(observations) :], minor
    return None


@contextlib.contextmanager
def _working_in(arithmetic: Arithmetic) -> Iterator[None]:
    """Sets the precision, and gives up on a prime that divides a denominator."""
    bits = arithmetic.bits if isinstance(arithmetic, BallArithmetic) else QUICK_BITS
    with precision(bits), contextlib.suppress(ZeroDivisionError):
        yield


def _attempts(
    mu: Representation, points: Sequence[Vector], target: int
) -> Iterator[tuple[Arithmetic, int]]:
    """Arithmetics, each with a highest order, from cheap to dear."""
    weights = list(chain.from_iterable(paced([*mu.linear, *mu.w, *mu.a, *points], mu.n)))
    order = target + _SPARE_ORDERS
    if mu.g.in_tanh is not None and len(mu.w) + mu.n < MAX_TERMS // 2:
        steepness = mu.g.in_tanh.steepness
        inputs = (z * steepness for x in points for z in unit_inputs(mu, x))
        for ring in Residues.covering(weights, inputs):
            yield from ((ring, order), (ring, max(order, MAX_ORDER)))
    bits = FINE_BITS + _BITS_PER_ORDER * target + min(2 * height(weights), _MOST_HEIGHT_BITS)
    for more_bits, more_orders in _EFFORTS:
        yield (
            BallArithmetic(min(bits * more_bits, max(bits, MAX_HOPEFUL_BITS))),
            order * more_orders,
        )


def _simple_points(n: int) -> Iterator[Vector]:
    """Points that are short to type, from an ever finer grid, and the same in every run."""
    chance, size = random.Random(0), 3
    while True:
        scale = 1 if size < 6 else 10 if size < 40 else 100
        yield tuple(mpq(chance.randint(-3 * scale, 3 * scale), scale) for _ in range(n))
        size += 1
