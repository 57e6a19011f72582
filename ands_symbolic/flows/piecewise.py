"""One solution of a driven problem, at one precision, through all the pieces of its schedule."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from flint import arb
from gmpy2 import mpq

from ..exact.balls import rational_ends
from ..exact.decide import sign
from ..exact.real import Scalar
from ..fields.field import Field
from ..numerics.boxes import finite
from ..runtime.errors import Undecided
from .digits import TIME_GUARD
from .driven import DrivenProblem, Segment
from .taylor.layered.step import Singular, Undefined
from .taylor.orbit import Prepared, TaylorOrbit
from .taylor.step import TooWide

_ENOUGH_TO_TELL = 2048
"""A field or readout that is not finite at this many bits is taken to be undefined."""


class PiecewiseOrbit:
    """Each piece takes over the set of errors where the last one ended, so nothing is wrapped."""

    def __init__(
        self,
        problem: DrivenProblem,
        start: Sequence[arb],
        prepare: Callable[[Field], Prepared],
        bits: int,
        order: int | None,
    ) -> None:
        self._problem, self._start, self._prepare = problem, start, prepare
        self._bits, self._orbit = bits, partial(TaylorOrbit, bits=bits, order=order)
        self._orbits: dict[bool, list[TaylorOrbit]] = {False: [], True: []}
        """Forward and backward in time. Each counts its time from the start of its piece."""
        self.on_step: Callable[[mpq], None] | None = None

    def between(self, first: Scalar, last: Scalar) -> Iterator[tuple[list[arb], list[arb]]]:
        """The states and readouts, and the Jacobian, on parts that cover all times between these.

        At a switch of the schedule, readouts are those of the piece that ends there.
        """
        if first == last:
            pieces = self._problem.pieces(last)
            yield self._on(pieces, len(pieces) - 1, *self._ends(last - pieces[-1].start))
            return
        ends = [*self._ends(first), *self._ends(last)]
        for far in (first, last):  # each side of 0 that the times reach
            pieces = self._problem.pieces(far)
            for k, piece in enumerate(pieces):
                length, begins = self._ends(piece.end - piece.start), self._ends(piece.start)
                low = max(min(ends) - begins[1], min(0, length[0]))
                high = min(max(ends) - begins[0], max(0, length[1]))
                if low <= high:
                    yield self._on(pieces, k, mpq(low), mpq(high))

    def legs(self, time: Scalar) -> Iterator[tuple[TaylorOrbit, mpq]]:
        """The orbit of each piece up to this time, with the least length of the piece."""
        pieces = self._problem.pieces(time)
        for k, piece in enumerate(pieces):
            yield self._reaching(pieces, k), min(self._ends(piece.end - piece.start), key=abs)

    def _on(
        self, pieces: list[Segment], k: int, low: mpq, high: mpq
    ) -> tuple[list[arb], list[arb]]:
        n, orbit, readouts = self._problem.n, self._reaching(pieces, k), pieces[k].readouts
        with self._counting_from(pieces[k], orbit):
            state = orbit.state_between(low, high)
            rows = orbit.derivative_between(low, high).tolist()[:n] if orbit.has_derivative else []
        read = [] if readouts is None else readouts.values(state, self._bits)
        if not finite(read):
            time = float(self._ends(pieces[k].start)[0] + high)
            if low == high and self._bits < _ENOUGH_TO_TELL:
                raise TooWide(time)
            raise Undecided(f"a readout is not shown to be defined near t = {time:.6g}")
        return [*state[:n], *read], [entry for row in rows for entry in row[:n]]

    def _reaching(self, pieces: list[Segment], k: int) -> TaylorOrbit:
        orbits = self._orbits[sign(pieces[-1].end) < 0]
        if not orbits:
            orbits.append(self._orbit(self._prepare(pieces[0].field), self._start))
        while len(orbits) <= k:
            ended, following = pieces[len(orbits) - 1 : len(orbits) + 1]
            with self._counting_from(ended, orbits[-1]):
                handover = orbits[-1].handover(*self._ends(ended.end - ended.start))
            orbits.append(self._orbit(self._prepare(following.field), handover))
        return orbits[k]

    @contextmanager
    def _counting_from(self, piece: Segment, orbit: TaylorOrbit) -> Iterator[None]:
        """Turns the orbit's own times into those of the problem, for progress and for errors."""
        offset, report = self._ends(piece.start)[0], self.on_step
        orbit.on_step = None if report is None else lambda time: report(offset + time)
        try:
            yield
        except TooWide as lost:
            moved = type(lost)(lost.time + float(offset))
            is_final = isinstance(lost, Undefined) and self._bits >= _ENOUGH_TO_TELL
            raise (Undecided(str(moved)) if is_final else moved) from None
        except Singular as stop:
            raise Singular(stop.time + float(offset), stop.sign) from None

    def _ends(self, time: Scalar) -> tuple[mpq, mpq]:
        return rational_ends(time, self._bits + TIME_GUARD)
