"""The answer to whether two models are the same up to coordinates or time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...formats.matrices import to_json
from ...model import change_display
from ...model.change import COORDINATES, KINDS, Change
from ...model.matching import Matching
from ...model.representation import Representation
from ...model.result import Json, indented, latex_rows, shortened
from ...runtime.errors import Undecided
from ...runtime.lazy import cached_property
from ..answers import Answer
from .inverse import InvertedChange
from .linear import inverted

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
    """If proved, the exact ``Change``; one of them, if there are several."""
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
            is_implicit = isinstance(self.change, InvertedChange)
            written = self.change.inverse() if is_implicit else self.change
            data["inverse" if is_implicit else "change"] = written.to_json()
            data["units"] = list(map(list, self.units))
        if self._obstacle:
            data["obstacle"] = {"kind": self._obstacle.kind}
        return data | (self.matching.details() if self.matching else {})

    def evidence(self) -> tuple[str, Json]:
        if isinstance(self.change, InvertedChange):  # the same claim, with the short change
            units = tuple(sorted(inverted(dict(self.units)).items()))
            back = self.change.inverse()
            return replace(self, models=self.models[::-1], change=back, units=units).evidence()
        assumed = (c for mu in self.models for c in mu.assumptions)
        if self.change and any(c.relation == "==" for c in assumed):
            raise Undecided("a change that is proved under an equation has no certificate")
        body = {"models": list(map(to_json, self.models)), **self.details()}
        if self._obstacle:
            body["obstacle"] |= self._obstacle.proof()
        return "change", body

    @cached_property
    def same_up_to(self) -> tuple[str, ...] | None:
        """Both kinds, if one alone is refuted and a change of both is cheap to find."""
        if self.obstacle in (None, "states") or self.up_to == KINDS:
            return None
        from .hint import cheap_change

        mu, nu = self.models
        return KINDS if cheap_change(mu, nu, nu) else None

    def to_json(self) -> Json:
        return super().to_json() | hint_keys(self.same_up_to)

    def lines(self) -> list[str]:
        lines = self.matching.lines() if self.matching else []
        if self._obstacle:
            lines += indented(self._obstacle.lines) + hint_lines(self.same_up_to)
        if self.change:
            first, second = self.models
            lines += change_display.report(
                self.change, first.states, second.states, COORDINATES in self.up_to
            )
        return lines + self._unit_lines()

    def formulas(self) -> list[str]:
        if not (self.change and COORDINATES in self.up_to and self.change.is_short):
            return super().formulas()
        equations = change_display.formulas(self.change, *(mu.states for mu in self.models))
        units = (row for line in self._unit_lines() for row in latex_rows(line))
        return [*latex_rows(change_display.NEW_STATES), *equations, *units]

    def _unit_lines(self) -> list[str]:
        count, (first, second) = len(self.units), self.models
        if count > _MOST_PAIRS_SHOWN and all(j == k for j, k in self.units):
            return [f"Units: each of the {count:,} goes to the one in the same place."]
        pairs = [
            f"{unit_name(first, j)} → {unit_name(second, abs(k))}" + " (flipped)" * (k < 0)
            for j, k in self.units[:_MOST_PAIRS_SHOWN]
        ]
        return [f"Units: {', '.join(shortened(pairs, _MOST_PAIRS_SHOWN, count))}."] if pairs else []


def hint_lines(up_to: tuple[str, ...] | None) -> list[str]:
    """For a refutation, where a change of these kinds exists."""
    if not up_to:
        return []
    options = " ".join(f"--up-to {word}" for word in up_to)
    return [f"They are the same up to {' and '.join(up_to)}: {options} shows how."]


def hint_keys(up_to: tuple[str, ...] | None) -> Json:
    return {"same_up_to": list(up_to)} if up_to else {}


def unit_name(mu: Representation, number: int) -> str:
    """Of the unit that column ``number`` of Wv weighs."""
    return f"visible {mu.states[number - 1]}" if number <= mu.n else f"hidden {number - mu.n}"
