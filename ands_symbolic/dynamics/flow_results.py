"""What ``flow`` returns: a trajectory, or one for each of many starts."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeAlias, overload

from gmpy2 import mpq

from ..exact.balls import enclose, precision
from ..exact.enclosure import Enclosure
from ..exact.points import number
from ..exact.real import Scalar
from ..exact.writing import brief, text
from ..flows.digits import StateBalls
from ..flows.driven import DrivenProblem
from ..flows.driven_box import DrivenBoxSolver
from ..flows.point import PointSolver
from ..flows.solver import Solver
from ..model.result import BALL_ARITHMETIC, InSymPy, Json, Result, Status, latex_text, shortened
from ..runtime.budget import Budget, Progress, current
from ..runtime.errors import Undecided
from ..runtime.options import whole_number

MAX_SAMPLES = 1_000_000

AnySolver: TypeAlias = Solver | PointSolver | DrivenBoxSolver

_MOST_PRINTED = 12
"""Starts in the text of a result."""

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
    _solver: AnySolver = field(compare=False)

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
        """The midpoints of ``hidden_enclosures``."""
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
        """The midpoints of ``jacobian_enclosures``: d state / d start."""
        rows = self.jacobian_enclosures
        return None if rows is None else tuple(tuple(x.mid for x in row) for row in rows)

    def at(self, time: Any) -> Flow:
        """The same trajectory at any other time, to the same digits. Steps are not taken twice."""
        with self._budget().enforced():
            return flow_at(self._solver, number(time, "the time"))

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
            return flow_at(self._solver, time)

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

    def csv(
        self, count: int | None, *, radii: bool = False, progress: Progress | None = None
    ) -> str:
        """``samples`` as a table, with a column ``t`` and one for each of ``labelled``.

        Each time is rounded to a decimal first, and its row is the state at exactly that decimal.
        With None for ``count`` there is one row, for ``time``.
        ``radii`` adds their radii as printed. They are always there if ``digits`` is not promised.
        """
        with self._budget(progress).enforced():
            return _table([self._header(radii), *self._rows(count, radii)])

    def _header(self, radii: bool) -> list[str]:
        names = [name for name, _ in self.labelled()]
        return ["t", *names, *(f"rad({name})" for name in names if "rad" in self._keys(radii))]

    def _rows(self, count: int | None, radii: bool) -> Iterator[list[str]]:
        if count is None:
            yield [text(self._time), *self._cells(radii)]
        for time in () if count is None else self._times(count):
            printed = _decimal(time, max(self.printed_digits, _FLOAT_DIGITS))
            yield [printed, *self._sample(number(printed, "the time"))._cells(radii)]

    def _cells(self, radii: bool) -> list[str]:
        cells = [x.to_json(self.printed_digits) for _, x in self.labelled()]
        return [cell[key] for key in self._keys(radii) for cell in cells]

    def _keys(self, radii: bool) -> tuple[str, ...]:
        return ("mid", "rad") if radii or not self._solver.promises_digits else ("mid",)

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


@dataclass(frozen=True, repr=False)
class Flows(Result, Sequence[Flow]):
    """A sequence with a ``Flow`` for each of many starts, in their order. A slice is a ``Flows``.

    To take that of a start whose answer is unknown raises ``Undecided``, with the reason.
    """

    _time: Scalar
    _answers: tuple[Flow | str, ...]

    rests_on = (BALL_ARITHMETIC,)

    time = InSymPy()

    def __len__(self) -> int:
        return len(self._answers)

    @overload
    def __getitem__(self, index: int) -> Flow: ...
    @overload
    def __getitem__(self, index: slice) -> Flows: ...
    def __getitem__(self, index: int | slice) -> Flow | Flows:
        if isinstance(index, slice):
            return Flows(self._time, self._answers[index])
        if isinstance(answer := self._answers[index], str):
            raise Undecided(f"start {index % len(self) + 1}: {answer}")
        return answer

    @property
    def unknown(self) -> dict[int, str]:
        """The reason for each index that has no answer."""
        return {k: answer for k, answer in enumerate(self._answers) if isinstance(answer, str)}

    @property
    def outcome(self) -> Status:
        return "unknown" if self.unknown else "proved"

    @property
    def states(self) -> tuple[tuple[Any, ...] | None, ...]:
        """Each ``Flow.state``, or None where it is unknown."""
        return tuple(None if isinstance(x, str) else x.state for x in self._answers)

    def details(self) -> Json:
        flows = [{"unknown": x} if isinstance(x, str) else x.details() for x in self._answers]
        return {"time": text(self._time), "flows": flows}

    def csv(
        self, count: int | None = None, *, radii: bool = False, progress: Progress | None = None
    ) -> str:
        """``Flow.csv`` of each start that has an answer, after a column that counts the starts
        from 1."""
        if not self._answers:
            return ""
        if count is not None:
            sample_count(count, len(self))
        known = [(k, x) for k, x in enumerate(self._answers, 1) if isinstance(x, Flow)]
        if not known:
            raise Undecided(f"start 1: {self._answers[0]}")
        rows = [["start", *known[0][1]._header(radii)]]
        with known[0][1]._budget(progress).enforced() as budget:
            for done, (k, found) in enumerate(known):
                with budget.share(
                    1, progress=(done / len(known), (done + 1) / len(known))
                ).enforced():
                    rows += ([str(k), *row] for row in found._rows(count, radii))
        return _table(rows)

    def headline(self) -> str:
        return f"t = {brief(self._time)}, from {len(self):,} start{'s' * (len(self) != 1)}"

    def lines(self) -> list[str]:
        return shortened(list(islice(self.all_lines(), _MOST_PRINTED)), _MOST_PRINTED, len(self))

    def all_lines(self) -> Iterator[str]:
        """One for each start."""
        for k, x in enumerate(self._answers, 1):
            yield f"{k}: " + (f"unknown: {x}" if isinstance(x, str) else ", ".join(x.lines()))

    def footnotes(self) -> list[str]:
        count = len(self.unknown)
        return [f"Unknown for {count:,} of the starts."] * bool(count)


def sample_count(count: object, starts: int = 1) -> int:
    """``count``, if that many samples may be taken from each of so many starts."""
    what = "the number of samples" + f" for each of {starts:,} starts" * (starts > 1)
    return whole_number(count, what, 2, MAX_SAMPLES // starts)


def flow_at(solver: AnySolver, time: Scalar) -> Flow:
    return flow_of(solver, time, solver.between(time, time))


def flow_of(solver: AnySolver, time: Scalar, balls: StateBalls) -> Flow:
    n = solver.problem.n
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


def _table(rows: list[list[str]]) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(rows)
    return table.getvalue()


def _decimal(time: Scalar, digits: int) -> str:
    with precision(4 * digits + 256):
        return Enclosure.of(enclose(time)).to_json(digits)["mid"]
