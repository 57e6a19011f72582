"""The solver for a network or a pair: one orbit from a point, and a set from a box."""

from __future__ import annotations

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from flint import arb
from gmpy2 import mpq

from ..exact.balls import precision, rational_ends, two_to
from ..exact.real import ZERO, Scalar
from ..fields.network import NetworkField
from ..fields.of_model import program_of
from ..numerics.arrays import BallArray, hull
from ..numerics.boxes import halves
from ..runtime.errors import Undecided
from ..runtime.lazy import cached_property
from .digits import START_GUARD, TIME_GUARD, DigitSolver, OnStep, Options, StateBalls, ball_hull
from .problem import Problem
from .taylor.orbit import Prepared, TaylorOrbit
from .taylor.step import TooWide

if TYPE_CHECKING:  # the engine for sets loads SciPy, which would double a point flow's start-up
    from .sets.boxes import BoxFlow

_NEARLY_LINEAR = 1 / 8
"""A piece is not cut for its derivative once its remainder is this share of its linear image."""


@dataclass
class _Piece:
    start: list[arb]
    orbit: TaylorOrbit


class Solver(DigitSolver[Problem]):
    """For a network or a pair, from a point or a box."""

    def __init__(
        self, problem: Problem, options: Options, bits: int = 0, executor: Executor | None = None
    ) -> None:
        super().__init__(problem, options, bits)
        self.executor = executor
        """For the pieces of a box."""
        self._pieces: list[_Piece] = []
        self._sets: BoxFlow | None = None

    @cached_property
    def _form(self) -> Prepared:
        return Prepared(self._field, self.options.jacobian)

    @cached_property
    def _field(self) -> NetworkField:
        return NetworkField(self.problem.system)

    @property
    def promises_digits(self) -> bool:
        return not self.problem.is_box and super().promises_digits

    @property
    def _states(self) -> int:
        return self.problem.system.n

    def _forget(self) -> None:
        self._pieces = []

    def _at_precision(self, first: Scalar, last: Scalar, on_step: OnStep) -> StateBalls:
        (piece,) = self._ready(on_step)
        return self._balls(piece, first, last)

    def _legs(self, time: Scalar) -> Iterator[tuple[TaylorOrbit, mpq]]:
        (piece,) = self._ready(None)
        yield piece.orbit, min(self._interval(time, time), key=abs)

    def restarted(self, start: Any) -> Solver:
        solver = Solver(self.problem.restarted(start), self.options)
        if solver.problem.system is self.problem.system:
            vars(solver).update(_field=self._field, _form=self._form)
        return solver

    def _answer(self, first: Scalar, last: Scalar, far: mpq) -> StateBalls:
        if not self.problem.is_box:
            return super()._answer(first, last, far)
        return self._box(first, last, lambda time: setattr(self, "_reached", float(time)))

    def _box(self, first: Scalar, last: Scalar, on_step: OnStep) -> StateBalls:
        """By the engine for sets, but by orbits where that lacks the digits or the derivative."""
        from .sets.boxes import needs_more_digits

        with precision(self._precision):
            start = self.problem.lifted(self.problem.balls(self._bits + START_GUARD))
        if self.options.jacobian:
            found = self._with_derivative(first, last, on_step)
            if needs_more_digits(start):
                return found
            try:
                tight = self._by_sets(start, first, last)
            except Undecided:
                return StateBalls(found.units, found.jacobian, coarse=True)
            both = zip(tight.units, found.units, strict=True)
            units = [x if x.rad() < y.rad() else y for x, y in both]
            return StateBalls(units, found.jacobian, tight.coarse)
        if needs_more_digits(start):
            with suppress(TooWide):
                return self._at_precision(first, last, on_step)
        return self._by_sets(start, first, last)

    def _by_sets(self, start: list[arb], first: Scalar, last: Scalar) -> StateBalls:
        from .sets.boxes import BoxFlow
        from .sets.carry import Lost
        from .sets.order import keeps_order

        if self._sets is None:
            graph, lifts = self.problem.graph(), len(self.problem.sides) < self._states
            # An A-NDS reads its hidden units out, unless that would forgo the bound by corners.
            plain = not graph or lifts or keeps_order(program_of(self._field), backward=False)
            self._sets = BoxFlow(
                lambda time: [(ZERO, time, self._field, None if plain else graph)],
                hull(self.problem.sides),
                most_pieces=self.options.pieces,
                order=self.options.order,
                executor=self.executor,
                lift=graph if lifts else None,
            )
        try:
            states, readouts, coarse = self._sets.between(first, last)
            states += readouts[len(states) :]
        except Lost:
            if self._sets.lift is None:
                raise
            # No set showed h to be smooth, but Arb has bounded it: start anywhere in that range.
            unlinked = replace(self._sets, box=BallArray.of_arb(start), lift=None, most_pieces=1)
            states, coarse = unlinked.between(first, last).states, True
        with precision(self._precision):
            return StateBalls(self.problem.all_units(states), [], coarse)

    def _with_derivative(self, first: Scalar, last: Scalar, on_step: OnStep) -> StateBalls:
        """Halve the piece with the worst remainder, until all are small or there are too many."""
        pieces, times = self._ready(on_step), self._interval(first, last)
        scores = [self._nonlinearity(piece, times) for piece in pieces]
        while len(pieces) < self.options.pieces and max(scores)[0] > 0:
            k = scores.index(max(scores))
            start = pieces[k].start
            with precision(self._precision):
                widest = max(range(len(start)), key=lambda j: start[j].rad())
                parts = list(map(self._piece, halves(start, widest)))
            scores[k : k + 1] = [self._nonlinearity(part, times) for part in parts]
            pieces[k : k + 1] = parts
        try:
            found = [self._balls(piece, first, last) for piece in pieces]
        except TooWide as lost:
            raise Undecided(f"{lost}; give a smaller box, or allow more pieces") from None
        with precision(self._precision):
            units, jacobians = [x.units for x in found], [x.jacobian for x in found]
            return StateBalls(ball_hull(units), ball_hull(jacobians))

    def _nonlinearity(self, piece: _Piece, times: tuple[mpq, mpq]) -> tuple[float, float]:
        """0 if the piece needs no cutting; larger the more it does. Its width breaks ties."""
        width, floor = max(float(ball.rad()) for ball in piece.start), two_to(-self._wanted)
        try:
            parts = [piece.orbit.spread(time).parts() for time in dict.fromkeys(times)]
        except TooWide:
            return math.inf, width
        large = [float(rest) for linear, rest in parts if rest > floor.max(linear * _NEARLY_LINEAR)]
        return max(large, default=0.0), width

    def _balls(self, piece: _Piece, first: Scalar, last: Scalar) -> StateBalls:
        times = self._interval(first, last)
        with precision(self._precision):
            units = self.problem.all_units(piece.orbit.state_between(*times))
            if not self.options.jacobian:
                return StateBalls(units, [])
            whole = piece.orbit.derivative_between(*times)
            return StateBalls(units, list(self.problem.restricted(whole, piece.start).entries()))

    def _interval(self, first: Scalar, last: Scalar) -> tuple[mpq, mpq]:
        ends = [
            *rational_ends(first, self._bits + TIME_GUARD),
            *rational_ends(last, self._bits + TIME_GUARD),
        ]
        return min(ends), max(ends)

    def _ready(self, on_step: OnStep | None) -> list[_Piece]:
        if not self._pieces:
            with precision(self._precision):
                self._pieces = [self._piece(self.problem.balls(self._bits + START_GUARD))]
        for piece in self._pieces:
            piece.orbit.on_step = on_step
        return self._pieces

    def _piece(self, start: list[arb]) -> _Piece:
        lifted = self.problem.lifted(start)
        if not all(ball.is_finite() for ball in lifted) and not self.problem.is_box:
            raise TooWide(0.0)  # h is defined here, so more precision will show its value
        return _Piece(start, TaylorOrbit(self._form, lifted, self._bits, order=self.options.order))
