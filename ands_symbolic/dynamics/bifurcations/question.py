"""All values of one parameter at which the equilibria change in number or stability."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from gmpy2 import mpq

from ...exact import points
from ...exact.balls import enclose, precision
from ...exact.decide import vanishes
from ...exact.enclosure import Enclosure
from ...exact.real import Scalar
from ...exact.writing import text
from ...fields.families.critical import LEAST_PLACES, CriticalPoint, Neighbourhood
from ...fields.families.family import FieldFamily
from ...fields.families.gaps import (
    RangeCut,
    RangeGap,
    counts,
    ends_of,
    is_in_question,
    is_in_range,
    may_be_in_question,
    merged,
    runs,
)
from ...fields.families.slices import Slice
from ...fields.families.wording import headline, tally
from ...fields.numeric import to_float
from ...model.enclosures import enclosures
from ...model.pair import Pair, as_system
from ...model.representation import Representation
from ...model.result import Json
from ...model.system import SmoothSystem
from ...numerics.arrays import arithmetic
from ...numerics.boxes import BallVector, places
from ...numerics.cells import Cells
from ...runtime.budget import Budget, Progress, current, long_call
from ...runtime.errors import BadInput, Undecided
from ...runtime.options import checked_digits
from .answer import Bifurcation, Bifurcations, BoxExit, ParameterInterval, Sliver
from .search import CriticalSearch, SliceSearch

_COVER_SHARE = 0.8
"""Of the time. The rest counts the equilibria in between."""
_MOST_SLIVERS, _MOST_PROBED = 8, 64
"""More slivers are joined across their shortest gaps. So many cells are asked for the cause."""
_MOST_SAMPLES = 3
"""Values of the parameter that are tried for one count."""
_NEAR = 4
"""Slivers are joined, too, if the gap between them is less than this many times their widths."""

_DEGENERATE = "an equilibrium there is degenerate, or too nearly so"
_CROWDED = "it takes too many cells; the equilibria may be degenerate all along a curve"
_UNDEFINED = "the field is not shown to be smooth there; choose a range and a box in its domain"
_ON_EDGE = "a branch touches or follows the edge of the box; move the edge"
_TOO_CLOSE = "the equilibria there are too close to tell apart"
_LATE = "the time limit passed"


@long_call
def bifurcations(
    model: Representation | Pair | SmoothSystem,
    vary: Any,
    box: Any = None,
    *,
    digits: int = 15,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Bifurcations:
    """Every bifurcation of the equilibria, and their number and stability in between.

    ``vary`` is the model's one free parameter with its range: ``"u=-1:1"`` or ``{"u": (-1, 1)}``.
    A ``box`` of states is needed unless the field is L x plus bounded terms, with L invertible.

    >>> from ands_symbolic import loads
    >>> bifurcations(loads("x' = -x + 2 tanh(x) + u"), "u=0:1", digits=5)
    proved: there is exactly 1 bifurcation (1 fold) for u from 0 to 1
      0 < u < 0.532839975: 3 equilibria (2 stable, 1 with 1 unstable direction)
    fold at u = 0.53284 ± 2.5e-8: (-0.8813736 ± 1.3e-8)
      0.532839976 < u < 1: 1 equilibrium (1 stable)
    Rests on: the Krawczyk test; ball arithmetic (Arb).
    """
    budget, mu, digits = Budget(timeout, progress), as_system(model), checked_digits(digits)
    name, span = varied(vary)
    bounds = None if box is None else points.box(box, mu.n)
    if any(vanishes(high - low) for low, high in bounds or ()):
        raise BadInput("a side of the box has no width; widen it")
    try:
        with budget.enforced(), arithmetic():
            return _Survey(FieldFamily.of(mu, name, span, bounds), digits).answer()
    except Undecided as error:
        return Bifurcations(status="unknown", reason=str(error))


def varied(vary: Any) -> tuple[str, tuple[Scalar, Scalar]]:
    """The parameter's name and range."""
    if isinstance(vary, str) and vary.count("=") == 1:
        name, span = vary.split("=")
    elif isinstance(vary, Mapping) and len(vary) == 1:
        ((name, span),) = vary.items()
    else:
        raise BadInput("give one parameter to vary, with its range, as in u=-1:1")
    name = str(name).strip()
    ((low, high),) = points.box([span], 1, f"the range of {name:.40}")
    if vanishes(high - low):
        raise BadInput(f"the range of {name:.40} is one value; widen it, or ask for equilibria")
    return name, (low, high)


class _Survey:
    """Finds the critical points and the exits, and then counts the equilibria in each gap."""

    def __init__(self, family: FieldFamily, digits: int) -> None:
        self.family, self.digits, self.name = family, digits, family.parameter
        self.slivers: list[tuple[RangeCut, str]] = []
        self.samples: list[Json] = []

    def answer(self) -> Bifurcations:
        family, search = self.family, CriticalSearch(self.family, places(self.digits))
        with current().share(_COVER_SHARE).enforced():
            search.run()
        self._give_up(search.left, _LATE if search.is_out_of_time else self._cause(search.left))
        cells = Cells.joined(search.cover.kept)
        faces = [SliceSearch(face, cells) for face in Slice.faces(family)]
        exits = [x for face in faces for x in self._exits(face)]
        found = [x for x in search.points if may_be_in_question(family, x.point)]
        cuts = [*(RangeCut.around(x[-1]) for x in exits), *(cut for cut, _ in self.slivers)]
        intervals = [x for run in runs(family, found, cuts) for x in self._counted(run, cells)]
        found.sort(key=_place)
        kinds = [x.neighbourhood.kind for x in found]
        reason = headline(family, found)
        slivers = tuple(_sliver(*x, self.name) for x in sorted(self.slivers))
        if slivers:
            reason = f"{slivers[0]!r}" + f" (and {len(slivers) - 1} more)" * (len(slivers) > 1)
            reason += f"; proved: {tally(kinds)}" * bool(kinds)
        record = {
            "parameter": self.name,
            "range": list(map(text, family.span)),
            "box": family.box and [list(map(text, side)) for side in family.box],
            "bound": None if family.box else [family.low[:-1].tolist(), family.high[:-1].tolist()],
            "digits": self.digits,
            "neighbourhoods": [_claim_json(x.neighbourhood) for x in search.points],
            "cover": search.cover.rounds,
            "faces": list(map(_slice_json, faces)),
            "samples": self.samples,
            "unstable": [list(x.unstable) for x in intervals],
        }
        return Bifurcations(
            status="unknown" if slivers else "proved",
            reason=reason,
            assumptions=family.model.assumptions,
            points=tuple(map(self._described, found)),
            intervals=tuple(intervals),
            exits=tuple(BoxExit(Enclosure.of(x[-1]), enclosures(x[:-1]), self.name) for x in exits),
            slivers=slivers,
            parameter=self.name,
            states=family.model.states,
            span=(to_float(family.span[0]), to_float(family.span[1])),
            _family=family,
            _record=record,
        )

    def _described(self, found: CriticalPoint) -> Bifurcation:
        *point, parameter = enclosures(found.point)
        frequency = None if found.frequency is None else Enclosure.of(found.frequency)
        kind, on_edge = found.neighbourhood.kind, not is_in_question(self.family, found.point)
        return Bifurcation(
            kind, parameter, tuple(point), frequency, on_edge, self.name, self.digits
        )

    def _exits(self, face: SliceSearch) -> list[BallVector]:
        face.run()
        self._give_up(face.left, _LATE if face.is_out_of_time else _ON_EDGE)
        return face.slice.exits(face.roots)

    def _counted(self, run: list[RangeGap], cells: Cells) -> list[ParameterInterval]:
        """The equilibria are counted in one of the widest gaps, and the jumps give the rest."""
        cause = _TOO_CLOSE
        for gap in sorted(run, key=lambda x: x.before.high - x.after.low)[:_MOST_SAMPLES]:
            if not gap.holds(mpq(sample := _sample(gap.before.high, gap.after.low))):
                continue
            search = SliceSearch(Slice(self.family, self.family.n, mpq(sample)), cells)
            search.run()
            if not search.left.size and (roots := search.slice.in_box(search.roots)) is not None:
                self.samples.append({"at": sample, **_slice_json(search)})
                every = counts(run, gap, [k for _, k in roots])
                return [self._interval(*x) for x in zip(run, every, strict=True)]
            cause = _LATE if search.is_out_of_time else cause
        self.slivers.append((RangeCut(run[0].before.high, run[-1].after.low), cause))
        return []

    def _interval(self, gap: RangeGap, unstable: list[int]) -> ParameterInterval:
        """It is bounded by the enclosure of a point, or by the near end of a sliver."""
        low, high = (
            _enclosure(RangeCut(end, end) if any(cut.meets(x) for x, _ in self.slivers) else cut)
            for cut, end in ((gap.before, gap.before.high), (gap.after, gap.after.low))
        )
        return ParameterInterval(low, high, tuple(unstable), self.name, self.digits)

    def _cause(self, left: Cells) -> str:
        probed = left.chosen(slice(None, None, 1 + left.size // _MOST_PROBED))
        if left.size and not np.isfinite(self.family.field.cells.slopes(probed.balls).rad).all():
            return _UNDEFINED
        is_long = left.size and np.ptp(left.low[:, -1]) > np.ptp(self._range) / _MOST_SLIVERS
        return _CROWDED if is_long else _DEGENERATE

    @property
    def _range(self) -> list[float]:
        return [self.family.low[-1], self.family.high[-1]]

    def _give_up(self, left: Cells, cause: str) -> None:
        """Name a few slivers that hold these cells' parameters."""
        if not left.size:
            return
        order = left.low[:, -1].argsort()
        low, high = left.low[order, -1], np.maximum.accumulate(left.high[order, -1])
        spaces = low[1:] - high[:-1]
        widest = np.argsort(-spaces)[: _MOST_SLIVERS - 1]
        widest = np.sort(widest[spaces[widest] > 0])
        low, high = low[np.r_[0, widest + 1]], high[np.r_[widest, -1]]
        # A count right beside a degenerate point would fail, so each sliver gets some room.
        room = _NEAR * (high - low) * (cause == _DEGENERATE)
        first, last = ends_of(self.family)
        for cut in merged(map(RangeCut, map(mpq, low - room), map(mpq, high + room))):
            if is_in_range(self.family, cut):
                self.slivers.append(
                    (RangeCut(max(cut.low, first.low), min(cut.high, last.high)), cause)
                )


def _place(found: CriticalPoint) -> tuple[mpq, list[float]]:
    """By the parameter and then the states. Rounding keeps noise from deciding a tie."""
    *states, parameter = found.point
    return round(RangeCut.around(parameter).low * 2 ** (LEAST_PLACES // 2)), list(
        map(float, states)
    )


def _sample(low: mpq, high: mpq) -> float:
    """A double near the middle, with few binary digits."""
    unit = mpq(2) ** (math.frexp(float(high - low))[1] - 4)
    return float((low + high) / 2 // unit * unit)


def _enclosure(cut: RangeCut) -> Enclosure:
    with precision(2 * LEAST_PLACES + cut.low.numerator.bit_length()):
        return Enclosure.of(enclose(cut.low).union(enclose(cut.high)))


def _sliver(cut: RangeCut, cause: str, name: str) -> Sliver:
    low, high = float(cut.low), float(cut.high)
    low = low if mpq(low) <= cut.low else math.nextafter(low, -math.inf)
    high = high if mpq(high) >= cut.high else math.nextafter(high, math.inf)
    return Sliver(low, high, cause, name)


def _claim_json(claim: Neighbourhood) -> Json:
    data: Json = {"kind": claim.kind}
    data |= {"centre": claim.box.mid.tolist(), "radii": claim.box.rad.tolist()}
    if frame := claim.frame:
        matrix = [list(map(text, row)) for row in frame.matrix]
        data["frame"] = {"matrix": matrix, "across": [*frame.across], "flipped": [*frame.flipped]}
    return data


def _slice_json(search: SliceSearch) -> Json:
    roots = [
        {"centre": root.box.mid[search.slice.free].tolist(), "radii": radii.tolist()}
        for root, radii in zip(search.roots, search.radii, strict=True)
    ]
    return {"roots": roots, "cover": search.cover.rounds}
