"""The flow of a model, to any number of digits, each of them proved."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from gmpy2 import mpq

from ..exact.balls import enclose, precision
from ..exact.enclosure import Enclosure
from ..exact.points import number
from ..exact.real import Scalar
from ..exact.writing import brief, text
from ..flows.digits import MAX_WORKING_BITS, Options
from ..flows.driven import DrivenProblem
from ..flows.driven_box import DrivenBoxSolver
from ..flows.point import PointSolver
from ..flows.problem import Problem
from ..flows.solver import Solver
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.result import BALL_ARITHMETIC, InSymPy, Json, Result, Status, latex_text, shortened
from ..model.system import SmoothSystem
from ..runtime.budget import Budget, Progress, current, long_call
from ..runtime.options import whole_number

MAX_FLOW_DIGITS = 20_000
MAX_SAMPLES = 1_000_000
MAX_PIECES = 100_000

_AnySolver: TypeAlias = Solver | PointSolver | DrivenBoxSolver

_FLOAT_DIGITS = 17
"""Digits of a time that keep it as exact as a float can hold it."""

_COARSE = (
    "These enclosures hold, but are not shown to be tight: they may be far too wide. "
    "Allow more pieces or time, or give a smaller box."
)


@dataclass(frozen=True, repr=False)
class Flow(Result):
    """The state at one time, and through ``at`` and ``over`` the whole trajectory."""

    _time: Scalar
    digits: int
    names: tuple[str, ...]
    """Of the visible units, and then of the hidden units of a pair or the readouts."""
    enclosures: tuple[Enclosure, ...]
    """Of the visible state. From a box, they hold the state for every start in it."""
    hidden_enclosures: tuple[Enclosure, ...]
    """Of the hidden units of a pair."""
    readout_enclosures: tuple[Enclosure, ...]
    jacobian_enclosures: tuple[tuple[Enclosure, ...], ...] | None
    """Row i, column j: the derivative of unit i in coordinate j of the start. It is square."""
    coarse: bool
    """Whether the enclosures from a box are not shown to be tight."""
    _solver: _AnySolver = field(compare=False)

    rests_on = (BALL_ARITHMETIC,)

    time = InSymPy()

    @property
    def outcome(self) -> Status:
        return "unknown" if self.coarse else "proved"

    @property
    def state(self) -> tuple[Any, ...]:
        """The midpoints of ``enclosures`` as mpmath numbers, whatever ``mp.dps`` is."""
        return tuple(x.mid for x in self.enclosures)

    @property
    def hidden(self) -> tuple[Any, ...]:
        return tuple(x.mid for x in self.hidden_enclosures)

    @property
    def readouts(self) -> dict[str, Any]:
        """The midpoints of ``readout_enclosures``, by name."""
        return {name: x.mid for name, x in self._readouts()}

    def _readouts(self) -> list[tuple[str, Enclosure]]:
        names = self.names[len(self.names) - len(self.readout_enclosures) :]
        return list(zip(names, self.readout_enclosures, strict=True))

    @property
    def jacobian(self) -> tuple[tuple[Any, ...], ...] | None:
        rows = self.jacobian_enclosures
        return None if rows is None else tuple(tuple(x.mid for x in row) for row in rows)

    def at(self, time: Any) -> Flow:
        """The same trajectory at any other time, to the same digits. Steps are not taken twice."""
        with self._budget().enforced():
            return _at(self._solver, number(time, "the time"))

    def over(self, first: Any, last: Any) -> tuple[Enclosure, ...]:
        """Enclosures of the visible state at all times between these two."""
        with self._budget().enforced():
            ends = number(first, "the first time"), number(last, "the last time")
            balls = self._solver.between(*ends)
        return tuple(map(Enclosure.of, balls.units[: len(self.enclosures)]))

    def samples(self, count: int, *, progress: Progress | None = None) -> list[Flow]:
        """The trajectory at ``count`` equally spaced times, from 0 to ``time`` inclusive."""
        with self._budget(progress).enforced():
            return [self._sample(time) for time in self._times(count)]

    def _times(self, count: int) -> Iterator[Scalar]:
        count = sample_count(count)
        for k in range(count):
            yield self._time * mpq(k, count - 1)
            current().report((k + 1) / count)

    def _sample(self, time: Scalar) -> Flow:
        with Budget(None).enforced():  # its own progress is not that of all the samples
            return _at(self._solver, time)

    def _budget(self, progress: Progress | None = None) -> Budget:
        return Budget(self._solver.options.timeout, progress)

    @property
    def printed_digits(self) -> int:
        """Enough that the radius as printed, which covers the rounding, still meets ``digits``."""
        return self.digits + 2

    def details(self) -> Json:
        def written(row: tuple[Enclosure, ...]) -> list[dict[str, str]]:
            return [x.to_json(self.printed_digits) for x in row]

        data: Json = {"time": text(self._time), "state": written(self.enclosures)}
        if self.hidden_enclosures:
            data["hidden"] = written(self.hidden_enclosures)
        if self.readout_enclosures:
            data["readouts"] = {z: x.to_json(self.printed_digits) for z, x in self._readouts()}
        if self.jacobian_enclosures is not None:
            data["jacobian"] = list(map(written, self.jacobian_enclosures))
        return data | ({"note": _COARSE} if self.coarse else {})

    def labelled(self) -> list[tuple[str, Enclosure]]:
        """Every enclosure with its name: units, readouts, and the derivatives row by row."""
        values = self.enclosures + self.hidden_enclosures + self.readout_enclosures
        units = zip(self.names, values, strict=True)
        derivatives = [
            (f"d{name}/d{by}(0)", x)
            for name, row in zip(self.names, self.jacobian_enclosures or (), strict=False)
            for by, x in zip(self.names, row, strict=False)
        ]
        return [*units, *derivatives]

    def csv(self, count: int, *, radii: bool = False, progress: Progress | None = None) -> str:
        """``samples`` as a table, with a column ``t`` and one for each of ``labelled``.

        Each time is rounded to a decimal first, and its row is the state at exactly that decimal.
        ``radii`` adds their radii as printed. They are always there if ``digits`` is not promised.
        """
        radii = radii or not self._solver.promises_digits
        names = [name for name, _ in self.labelled()]
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(["t", *names, *(f"rad({name})" for name in names if radii)])
        keys = ("mid", "rad") if radii else ("mid",)
        with self._budget(progress).enforced():
            for time in self._times(count):
                printed = _decimal(time, max(self.printed_digits, _FLOAT_DIGITS))
                sample = self._sample(number(printed, "the time"))
                cells = [x.to_json(self.printed_digits) for _, x in sample.labelled()]
                writer.writerow([printed, *(cell[key] for key in keys for cell in cells)])
        return table.getvalue()

    def headline(self) -> str:
        return f"t = {brief(self._time)}"

    def lines(self) -> list[str]:
        return [f"{name} = {x.text(self.printed_digits)}" for name, x in self.labelled()]

    def formulas(self) -> list[str]:
        rows = [
            f"{latex_text(name)} = {x.latex(self.printed_digits)}" for name, x in self.labelled()
        ]
        kept = shortened(rows, most := 24)
        return [*kept[:most], *map(latex_text, kept[most:])]

    def footnotes(self) -> list[str]:
        return [_COARSE] * self.coarse


@long_call
def flow(
    model: Representation | Pair | SmoothSystem,
    start: Any,
    time: Any,
    *,
    inputs: Mapping[str, Any] | None = None,
    readouts: Mapping[str, Any] | None = None,
    digits: int = 15,
    jacobian: bool = False,
    timeout: float | None = 600,
    progress: Progress | None = None,
    pieces: int = 32,
    executor: Executor | None = None,
    order: int | None = None,
    bits: int | None = None,
) -> Flow:
    """The state at ``time``, of either sign, of the solution that is at ``start`` at time 0.

    From a point, each radius is at most 10^-digits·max(1, |mid|): the working precision rises until
    it is. From a box, such as ``"0:1/10,1"``, ``[(0, "1/10"), 1]`` or the ``enclosures`` of another
    flow, the enclosures hold every solution; the box is cut into at most ``pieces`` parts to keep
    them tight, on all cores or on ``executor``.
    A pair starts at (x, h(x)), unless ``start`` has all m coordinates. ``jacobian``
    adds d state / d start.

    ``inputs`` drives parameters, each by a number, a formula in t, a ``Schedule``, an
    ``UnknownConstant`` or an ``UnknownSignal``. ``readouts`` adds outputs, as ``{"z": "x + y"}``.

    ``order`` and ``bits`` fix the Taylor order and the precision. The enclosures are then still
    right, but may miss ``digits``. After ``timeout`` seconds, ``Undecided`` is raised.

    >>> result = flow(Representation([[0, 2]]), ["1/2"], 1, digits=30)
    >>> result.enclosures[0].to_json(30)["mid"]
    '1.00265664183714084623204032514'
    >>> float(result.at(-1).state[0])
    0.19789373471212504
    """
    budget = Budget(timeout, progress)
    options = Options(
        digits=whole_number(digits, "digits", 1, MAX_FLOW_DIGITS),
        jacobian=jacobian,
        timeout=timeout,
        order=None if order is None else whole_number(order, "order", 2, MAX_WORKING_BITS // 2),
        bits=None if bits is None else whole_number(bits, "bits", 8, MAX_WORKING_BITS),
        pieces=whole_number(pieces, "pieces", 1, MAX_PIECES),
    )
    with budget.enforced():
        solver: _AnySolver
        if not (inputs or readouts or isinstance(model, SmoothSystem)):
            solver = Solver(Problem.read(model, start), options, executor=executor)
        elif (problem := DrivenProblem.read(model, start, inputs, readouts)).is_box:
            solver = DrivenBoxSolver(problem, options, executor)
        else:
            solver = PointSolver(problem, options)
        return _at(solver, number(time, "the time"))


def sample_count(count: object) -> int:
    """``count``, if ``Flow.samples`` accepts it."""
    return whole_number(count, "the number of samples", 2, MAX_SAMPLES)


def _at(solver: _AnySolver, time: Scalar) -> Flow:
    balls, n = solver.between(time, time), solver.problem.n
    units, entries = tuple(map(Enclosure.of, balls.units)), tuple(map(Enclosure.of, balls.jacobian))
    width = math.isqrt(len(entries))
    names, first_readout = solver.problem.names, len(units)
    if isinstance(solver.problem, DrivenProblem):
        names, first_readout = names[:n] + solver.problem.readout_names, n
    return Flow(
        _time=time,
        digits=solver.options.digits,
        names=names,
        enclosures=units[:n],
        hidden_enclosures=units[n:first_readout],
        readout_enclosures=units[first_readout:],
        jacobian_enclosures=tuple(entries[k * width : (k + 1) * width] for k in range(width))
        or None,
        coarse=balls.coarse,
        _solver=solver,
    )


def _decimal(time: Scalar, digits: int) -> str:
    with precision(4 * digits + 256):
        return Enclosure.of(enclose(time)).to_json(digits)["mid"]
