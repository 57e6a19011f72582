"""What ``bifurcations`` returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import TYPE_CHECKING

from gmpy2 import mpq

from ...exact.enclosure import Enclosure
from ...fields.families.critical import Kind
from ...fields.families.family import FieldFamily
from ...fields.families.wording import NAMES, census
from ...formats.matrices import to_json
from ...model.enclosures import shown, vector_json, vector_text
from ...model.result import BALL_ARITHMETIC, KRAWCZYK, Json, shortened
from ...model.verdict import Verdict

if TYPE_CHECKING:
    from .curves import Branch

_MOST_LINES = 100
_SHORT = 9
"""Digits of an interval's ends in text, unless more are needed to tell them apart."""


@dataclass(frozen=True, repr=False)
class Bifurcation:
    """An equilibrium that is not hyperbolic, with its kind proved."""

    kind: Kind
    parameter: Enclosure
    point: tuple[Enclosure, ...]
    frequency: Enclosure | None
    """At a Hopf point, the ω of the eigenvalues ±iω."""
    on_edge: bool
    """Whether the enclosures meet the edge of the range or of the box, so it may be outside."""
    name: str
    """The parameter's."""
    digits: int

    def to_json(self) -> Json:
        places = shown(self.digits)
        return {
            "kind": self.kind,
            "parameter": self.parameter.to_json(places),
            "point": vector_json(self.point, self.digits),
            "frequency": self.frequency and self.frequency.to_json(places),
            "on_edge": self.on_edge,
        }

    def __repr__(self) -> str:
        places = shown(self.digits)
        where = f"{self.name} = {self.parameter.text(places)}"
        turning = f", frequency {self.frequency.text(places)}" if self.frequency else ""
        return f"{NAMES[self.kind]} at {where}: {vector_text(self.point, self.digits)}{turning}"


@dataclass(frozen=True, repr=False)
class BoxExit:
    """Where a branch may meet a face of the user's box, and so change the number inside."""

    parameter: Enclosure
    point: tuple[Enclosure, ...]
    name: str

    def to_json(self) -> Json:
        return {"parameter": self.parameter.to_json(), "point": vector_json(self.point, None)}

    def __repr__(self) -> str:
        where = f"{self.name} = {self.parameter.text(_SHORT)}"
        states = ", ".join(x.to_json(_SHORT)["mid"] for x in self.point)
        return f"a branch meets the edge of the box at {where}, near ({states})"


@dataclass(frozen=True, repr=False)
class Sliver:
    """A closed interval of the parameter, in which the equilibria are not resolved."""

    low: float
    high: float
    cause: str
    name: str

    def to_json(self) -> Json:
        return {"low": self.low, "high": self.high, "cause": self.cause}

    def __repr__(self) -> str:
        return f"unresolved for {self.name} from {self.low!r} to {self.high!r}: {self.cause}"


@dataclass(frozen=True, repr=False)
class ParameterInterval:
    """For every parameter strictly between two enclosures, the equilibria are all hyperbolic, and
    their number and their unstable directions stay the same."""

    low: Enclosure
    high: Enclosure
    unstable: tuple[int, ...]
    """For each equilibrium, the eigenvalues with a positive real part; in rising order."""
    name: str
    digits: int

    @property
    def count(self) -> int:
        return len(self.unstable)

    @property
    def stable(self) -> int:
        return self.unstable.count(0)

    def to_json(self) -> Json:
        return {
            "low": self.low.to_json(shown(self.digits)),
            "high": self.high.to_json(shown(self.digits)),
            "count": self.count,
            "stable": self.stable,
            "unstable": list(self.unstable),
        }

    def __repr__(self) -> str:
        for digits in range(_SHORT, 8 * _SHORT, _SHORT):
            low, high = _end(self.low, digits, ROUND_CEILING), _end(self.high, digits, ROUND_FLOOR)
            if Decimal(low) < Decimal(high):
                break
        return f"{low} < {self.name} < {high}: {census(self.unstable)}"


def _end(x: Enclosure, digits: int, inward: str) -> str:
    """A decimal in the enclosure, or else on the interval's side of it: the line must be true."""
    if x.contains(nearest := x.to_json(digits)["mid"]):
        return nearest
    end = x.ends()[inward == ROUND_CEILING]
    rounded = Context(digits, inward).divide(int(end.numerator), int(end.denominator))
    return Enclosure.from_json({"mid": str(rounded), "rad": "0"}).to_json(digits)["mid"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Bifurcations(Verdict):
    """The claim that the equilibria change in number or stability only at these ``points``, and
    at any ``exits``. The points and the ``intervals`` are proved, whatever the status."""

    points: tuple[Bifurcation, ...] = ()
    """Each has its ``kind``, ``parameter`` and ``point``."""
    intervals: tuple[ParameterInterval, ...] = ()
    """From ``low`` to ``high``, the ``count`` of equilibria and how many are ``stable``."""
    exits: tuple[BoxExit, ...] = ()
    """Where a branch meets a face of the box."""
    slivers: tuple[Sliver, ...] = ()
    """The parts of the range that are not resolved, each with its ``cause``."""
    rests_on: tuple[str, ...] = (KRAWCZYK, BALL_ARITHMETIC)
    parameter: str = ""
    states: tuple[str, ...] = ()
    span: tuple[float, float] | None = None
    """The range, roughly; None if the answer came before the model could be compiled."""
    _family: FieldFamily | None = field(default=None, compare=False)
    _record: Json = field(default_factory=dict, compare=False)

    def branches(self) -> list[Branch]:
        """The curves from one bifurcation to the next, in floats, to draw. Not proved."""
        from .curves import branches

        return [] if self._family is None else branches(self, self._family)

    def details(self) -> Json:
        return {
            "points": [x.to_json() for x in self.points],
            "intervals": [x.to_json() for x in self.intervals],
            "exits": [x.to_json() for x in self.exits],
            "slivers": [x.to_json() for x in self.slivers],
        }

    def lines(self) -> list[str]:
        events: list[Bifurcation | BoxExit] = [*self.points, *self.exits]
        placed = [(x.parameter.ends()[0], repr(x)) for x in events]
        placed += [((x.low.ends()[1] + x.high.ends()[0]) / 2, f"  {x!r}") for x in self.intervals]
        placed += [((mpq(x.low) + mpq(x.high)) / 2, repr(x)) for x in self.slivers]
        return shortened([line for _, line in sorted(placed, key=lambda x: x[0])], _MOST_LINES)

    def evidence(self) -> tuple[str, Json]:
        if self._family is None:
            return super().evidence()
        return "bifurcations", {"model": to_json(self._family.model), **self._record}
