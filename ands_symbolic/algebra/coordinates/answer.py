"""The answer to whether two models are the same up to coordinates or time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...exact.writing import brief
from ...formats.matrices import to_json
from ...model.change import KINDS, Change
from ...model.matching import Matching
from ...model.representation import Representation
from ...model.result import Json, indented, latex_rows, shortened
from ...runtime.errors import Undecided
from ..answers import Answer

COORDINATES, TIME = KINDS
_MOST_PAIRS_SHOWN = 6


class Obstacle(NamedTuple):
    """Why no change exists."""

    kind: str
    reason: str
    lines: tuple[str, ...] = ()
    proof: Callable[[], Json] = dict
    """Its further keys in a certificate, which can be long."""


@dataclass(frozen=True, kw_only=True, repr=False)
class EquivalenceUpTo(Answer):
    """Whether a change y = P x + q, with a time scale s, carries the first model to the second."""

    models: tuple[Representation, Representation]
    up_to: tuple[str, ...]
    change: Change | None = None
    units: tuple[tuple[int, int], ...] = ()
    """Each (j, k): unit j of the first model is unit |k| of the second, flipped if k < 0.

    Units are numbered as the columns of Wv: 1 to n are visible, and n + i is hidden unit i.
    Those that reduction removes are left out."""
    matching: Matching | None = None
    """Which state is which, where only time may change."""
    _obstacle: Obstacle | None = field(default=None, compare=False)

    @property
    def obstacle(self) -> str | None:
        """What refutes: "states", "units", "total", "similarity", "matchings" or "time"."""
        return self._obstacle.kind if self._obstacle else None

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted({name for mu in self.models for name in mu.parameters}))

    def details(self) -> Json:
        data: Json = {"up_to": list(self.up_to)}
        if self.change:
            data |= {"change": self.change.to_json(), "units": list(map(list, self.units))}
        if self._obstacle:
            data["obstacle"] = {"kind": self._obstacle.kind}
        return data | (self.matching.details() if self.matching else {})

    def evidence(self) -> tuple[str, Json]:
        assumed = (c for mu in self.models for c in mu.assumptions)
        if self.change and any(c.relation == "==" for c in assumed):
            raise Undecided("a change that is proved under an equation has no certificate")
        body = {"models": list(map(to_json, self.models)), **self.details()}
        if self._obstacle:
            body["obstacle"] |= self._obstacle.proof()
        return "change", body

    def lines(self) -> list[str]:
        equations = (
            self.change.summary(*self._names()) if self._moves_states() and self.change else []
        )
        return self._before() + indented(equations) + self._after()

    def formulas(self) -> list[str]:
        is_short = self.change and self._moves_states() and self.change._repr_latex_()
        if not (self.change and is_short):
            return super().formulas()
        before, after = (
            [row for line in lines for row in latex_rows(line)]
            for lines in (self._before(), self._after())
        )
        return before + self.change.formulas(*self._names()) + after

    def _moves_states(self) -> bool:
        return COORDINATES in self.up_to

    def _names(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Both models' states. If a name is in both, the second's get a suffix."""
        old, new = (mu.states for mu in self.models)
        while not {*old, *self.parameters}.isdisjoint(new):
            new = tuple(f"{name}_new" for name in new)
        return old, new

    def _before(self) -> list[str]:
        lines = self.matching.lines() if self.matching else []
        if self._obstacle:
            lines += indented(self._obstacle.lines)
        if self.change and self._moves_states():
            lines.append("The second model's states, in those of the first:")
        return lines

    def _after(self) -> list[str]:
        if not self.change:
            return []
        lines = []
        if not self._moves_states():
            lines.append(f"The second model runs s = {brief(self.change.speed)} times as fast.")
        if self.units:
            first, second = self.models
            pairs = [
                f"{unit_name(first, j)} → {unit_name(second, abs(k))}" + " (flipped)" * (k < 0)
                for j, k in self.units[:_MOST_PAIRS_SHOWN]
            ]
            lines.append(
                f"Units: {', '.join(shortened(pairs, _MOST_PAIRS_SHOWN, len(self.units)))}."
            )
        return lines


def unit_name(mu: Representation, number: int) -> str:
    """Of the unit that column ``number`` of Wv weighs."""
    return f"visible {mu.states[number - 1]}" if number <= mu.n else f"hidden {number - mu.n}"
