"""The solver for a network or a pair: one orbit from a point, and a set from a box."""

from __future__ import annotations

from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass

from flint import arb
from gmpy2 import mpq

from ..exact.balls import precision
from ..exact.real import ZERO, Scalar
from ..fields.network import NetworkField
from ..numerics.arrays import BallArray, hull
from ..numerics.boxes import halves
from ..runtime.errors import Undecided
from ..runtime.lazy import cached_property
from .digits import START_GUARD, TIME_GUARD, DigitSolver, OnStep, Options, StateBalls, ball_hull
from .problem import Problem
from .sets.boxes import BoxFlow, needs_more_digits
from .taylor.orbit import Prepared, TaylorOrbit, prepared
from .taylor.step import TooWide
from .taylor.weights import rational_ends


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
        return prepared(self._field, self.options.jacobian)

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

    def _answer(self, first: Scalar, last: Scalar, far: mpq) -> StateBalls:
        if not self.problem.is_box:
            return super()._answer(first, last, far)
        return self._box(first, last, lambda time: setattr(self, "_reached", float(time)))

    def _box(
        self,
        first: Scalar,
        last: Scalar,
        on_step: OnStep,
    ) -> StateBalls:
        """By the engine for sets, unless that lacks the digits, the range or the derivative."""
        with precision(self._precision):
            start = self.problem.lifted(self.problem.balls(self._bits + START_GUARD))
        if self.options.jacobian:
            return self._by_orbits(first, last, on_step, self.options.pieces)
        if needs_more_digits(start):
            with suppress(TooWide):
                return self._by_orbits(first, last, on_step, 1)
        if self._sets is None:
            with precision(self._precision):
                sides = self.problem.sides  # Arb's radii have only 30 bits
                box = BallArray.joined([hull(sides), BallArray.of_arb(start[len(sides) :])])
            self._sets = BoxFlow(
                lambda time: [(ZERO, time, self._field, None)],
                box,
                most_pieces=self.options.pieces,
                order=self.options.order,
                executor=self.executor,
            )
        states, _, coarse = self._sets.between(first, last)
        with precision(self._precision):
            return StateBalls(self.problem.all_units(states), [], coarse)

    def _by_orbits(self, first: Scalar, last: Scalar, on_step: OnStep, most: int) -> StateBalls:
        """One orbit from all of the box, or from each half of a part on which that is lost."""
        pieces = self._ready(on_step)
        found: list[StateBalls] = []
        while len(found) < len(pieces):
            piece = pieces[len(found)]
            piece.orbit.on_step = on_step
            try:
                found.append(self._balls(piece, first, last))
            except TooWide as lost:
                if len(pieces) >= most and self.options.jacobian:
                    raise Undecided(f"{lost}; give a smaller box, or allow more pieces") from None
                if len(pieces) >= most:
                    raise
                widest = max(range(len(piece.start)), key=lambda k: piece.start[k].rad())
                with precision(self._precision):
                    parts = list(map(self._piece, halves(piece.start, widest)))
                pieces[len(found) : len(found) + 1] = parts
        with precision(self._precision):
            units, jacobians = [x.units for x in found], [x.jacobian for x in found]
            return StateBalls(ball_hull(units), ball_hull(jacobians))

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

    def _ready(self, on_step: OnStep) -> list[_Piece]:
        if not self._pieces:
            with precision(self._precision):
                self._pieces = [self._piece(self.problem.balls(self._bits + START_GUARD))]
        for piece in self._pieces:
            piece.orbit.on_step = on_step
        return self._pieces

    def _piece(self, start: list[arb]) -> _Piece:
        lifted, options = self.problem.lifted(start), self.options
        if not all(ball.is_finite() for ball in lifted) and not self.problem.is_box:
            raise TooWide(0.0)  # h is defined here, so more precision will show its value
        orbit = TaylorOrbit(
            self._form, lifted, self._bits, jacobian=options.jacobian, order=options.order
        )
        return _Piece(start, orbit)
