"""Tighten and cut boxes in doubles, on all cores, until only tiny ones can hold a zero.

A box is named by its *path*: a 0 or a 1 for each cut that led to it. The search chooses the cuts
and records them. The checker is given them, and makes others only to mend them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ...numerics.arrays import BallArray, arithmetic
from ...numerics.cells import Cells
from ...numerics.rounding import Floats
from ...runtime.budget import current, spend
from ...runtime.errors import Undecided
from ...runtime.workers import Workers
from ..mending import most_boxes
from .low_rank import LowRank
from .units import UnitEquation

Tightening: TypeAlias = UnitEquation | LowRank

_PROGRESS = 0.93
"""A box whose sides shrink to this share, on average, is tightened again and not cut."""
_SMALL, _TINY = 2.0**-18, 2.0**-32
"""Radii of tanh u at which a box is handed on: if it has stopped halving, and in any case."""
MOST_ROUNDS = 1000
"""Of tightening between two cuts."""
_BATCH_ENTRIES, _MOST_BATCH = 2**18, 512
"""Boxes are tightened together as long as their arrays stay in the cache."""
_BATCHES, _TASKS = 24, 32
"""In a task, which then takes a few tenths of a second; and tasks between two reports."""


class SideCut(NamedTuple):
    rounds: int
    """How often the box is tightened first."""
    side: int
    place: float


class CoverPart(NamedTuple):
    path: str
    rounds: int
    cell: Cells
    """Just one."""


class ZeroCover:
    """At any time, each zero lies in a ``tiny`` box, or in one that is ``waiting``."""

    def __init__(self, method: Tightening, given: Mapping[str, SideCut] | None = None) -> None:
        self._task = _CoverTask(method, given)
        self.cuts: dict[str, SideCut] = {}
        self.tiny: list[BallArray] = []
        """Boxes of states."""
        root = Cells(*method.root())
        if any(cut.side >= root.low.shape[1] for cut in (given or {}).values()):
            raise NotCovered("a cut names a side that is not there")
        self._waiting = [CoverPart("", 0, root)]

    def run(self) -> Iterator[BallArray]:
        """The tiny boxes as they come."""
        done = 0.0
        with Workers() as workers:
            while self._waiting:
                # The deepest go first, which keeps the list short.
                taken = self._waiting[-_TASKS * self._task.batch :]
                count = min(_TASKS, -(-2 * len(taken) // self._task.batch))
                shares = [taken[k::count] for k in range(min(count, len(taken)))]
                rest, tiny = self._waiting[: -len(taken)], []
                for share, (parts, survivors, cuts) in zip(
                    shares, workers.map(self._task, shares), strict=True
                ):
                    done += _volume(share) - _volume(parts)
                    current().report(done)
                    rest += parts
                    tiny += survivors
                    self.cuts |= cuts
                if (given := self._task.given) is not None and len(self.cuts) > most_boxes(
                    len(given)
                ):
                    raise NotCovered("its cuts do not exclude other equilibria")
                if tiny:
                    self.tiny.append(self._task.states(*_cells(tiny)))
                self._waiting = sorted(rest, key=lambda part: len(part.path))
                if tiny:
                    yield self.tiny[-1]

    def waiting(self) -> BallArray | None:
        """One box of states around all that was not yet examined."""
        if not self._waiting:
            return None
        low, high = _cells(self._waiting)
        return self._task.states(low.min(0)[None], high.max(0)[None])[0]


@dataclass(frozen=True, eq=False)
class _CoverTask:
    method: Tightening
    given: Mapping[str, SideCut] | None

    @property
    def batch(self) -> int:
        return min(_MOST_BATCH, 1 + _BATCH_ENTRIES // self.method.entries)

    @property
    def equation(self) -> UnitEquation:
        return self.method.equation if isinstance(self.method, LowRank) else self.method

    def states(self, low: Floats, high: Floats) -> BallArray:
        m = self.equation.m
        with arithmetic():
            return self.equation.states(self.equation.outputs(low[:, :m], high[:, :m]))

    def __call__(
        self, parts: list[CoverPart]
    ) -> tuple[list[CoverPart], list[CoverPart], dict[str, SideCut]]:
        """After some work: the parts that wait, those that are tiny, and the cuts made."""
        parts, tiny, cuts = list(parts), list[CoverPart](), dict[str, SideCut]()
        for _ in range(_BATCHES):
            if parts:
                spend()
                parts, batch = parts[: -self.batch], parts[-self.batch :]
                with arithmetic():
                    parts += self._advanced(batch, tiny, cuts)
        return parts, tiny, cuts

    def _advanced(
        self, batch: list[CoverPart], tiny: list[CoverPart], cuts: dict[str, SideCut]
    ) -> Iterator[CoverPart]:
        old = _cells(batch)
        low, high, scores = self.method.tightened(*old)
        new, sides = Cells(low, high), scores.argmax(1)
        m = self.equation.m
        before, after = ((np.tanh(b[:, :m]) - np.tanh(a[:, :m])).max(1) / 2 for a, b in (old, new))
        is_tiny = (after < _TINY) | ((after < _SMALL) & (2 * after > before))
        kept = np.nan_to_num((high - low) / (old.high - old.low), nan=1)
        shrank = (kept[:, m:] if kept.shape[1] > m else kept).mean(1) < _PROGRESS
        places = new.middles(sides)
        for k in np.flatnonzero(~new.are_empty).tolist():
            part = CoverPart(batch[k].path, batch[k].rounds + 1, new.chosen(slice(k, k + 1)))
            if is_tiny[k]:
                tiny.append(part)
                continue
            cut = (self.given or {}).get(part.path)
            if cut is None and not (shrank[k] and part.rounds < MOST_ROUNDS // 2):
                cut = SideCut(part.rounds, int(sides[k]), float(places[k]))
            if cut is None or part.rounds < cut.rounds:
                yield part
            else:
                cuts[part.path] = cut
                halves = part.cell.halves(np.array([cut.side]), np.array([cut.place]))
                for j, half in enumerate(halves.batches(1)):
                    yield CoverPart(f"{part.path}{j}", 0, half)


class NotCovered(Undecided):
    """The cuts that were given do not suffice."""


def _volume(parts: Sequence[CoverPart]) -> float:
    """Their share of the work, if each cut halves it."""
    return sum(0.5 ** len(part.path) for part in parts)


def _cells(parts: Sequence[CoverPart]) -> Cells:
    return Cells.joined([part.cell for part in parts])
