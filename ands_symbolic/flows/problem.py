"""An initial value problem as users give it, and the system that is integrated for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from flint import arb, arb_mat

from ..exact.balls import enclose, tight_ball
from ..exact.functions import derivative
from ..exact.points import Box, Interval, box, point
from ..exact.reading import listed
from ..exact.tokens import split_commas
from ..exact.trees import named, tree_of
from ..fields.compiler import compiled
from ..fields.layered import LayeredField
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..runtime.errors import BadInput, Undecided


@dataclass(frozen=True)
class Problem:
    system: Representation
    """The A-NDS where there is one, and otherwise the full network of the pair."""
    sides: Box
    """The start; a point has equal ends."""
    pair: Pair | None

    @classmethod
    def read(cls, model: object, start: Any) -> Problem:
        if not isinstance(model, Pair):
            mu = as_representation(model)
            mu.require_numbers("a flow")
            return cls(mu, read_sides(start, mu.n), None)
        model.require_numbers("a flow")
        if model.r and len(_entries(start)) == model.network.n:
            return cls(model.network, read_sides(start, model.network.n), model)
        sides = read_sides(start, model.n)
        if model.h_domain:
            for corner in zip(*sides, strict=True):
                model.h_at(corner)  # refuses a start where h is undefined
        try:
            return cls(model.representation(), sides, model)
        except BadInput:
            return cls(model.network, sides, model)

    def restarted(self, start: Any) -> Problem:
        """The same model from another start, with the same ``system`` wherever that serves."""
        other = Problem.read(self.system if self.pair is None else self.pair, start)
        require_point(other.sides)
        return replace(other, system=self.system) if other.system == self.system else other

    @property
    def is_box(self) -> bool:
        return any(low != high for low, high in self.sides)

    @property
    def names(self) -> tuple[str, ...]:
        """Of the visible units, and then of the hidden units of a pair."""
        if self.pair is None:
            return self.system.states
        return self.pair.states + self.pair.network.states[self.pair.n :]

    @property
    def n(self) -> int:
        return self.system.n if self.pair is None else self.pair.n

    def balls(self, bits: int) -> list[arb]:
        """Around the start as it was given. The current precision must be above ``bits``."""
        ends = ((tight_ball(low, bits), low == high, high) for low, high in self.sides)
        return [ball if same else ball.union(tight_ball(high, bits)) for ball, same, high in ends]

    def lifted(self, start: Sequence[arb]) -> list[arb]:
        """The start of ``system``: with h(x) added, if it needs the hidden units and lacks them."""
        return [*start, *self._h(start)] if len(start) < self.system.n else list(start)

    def graph(self) -> LayeredField | None:
        """The map from x to (x, h(x)), if the start is a pair's and lacks its hidden units."""
        if self.pair is None or len(self.sides) == len(self.names):
            return None
        states = self.pair.states
        return LayeredField(compiled(states, {}, [*map(named, states), *map(tree_of, self.pair.h)]))

    def all_units(self, state: Sequence[arb]) -> list[arb]:
        """A state of ``system``, with the hidden units of a pair that stays on the graph of h."""
        return [*state, *self._h(state)] if len(state) < len(self.names) else list(state)

    def restricted(self, jacobian: arb_mat, start: Sequence[arb]) -> arb_mat:
        """From the derivative of the flow of ``system``, that in the coordinates of the start."""
        n = len(start)
        if self.pair is None or n == self.system.n:
            return jacobian
        values = dict(zip(self.pair.states, start, strict=True))
        identity = [[int(i == j) for j in range(n)] for i in range(n)]
        slopes = [[enclose(derivative(f, x), values) for x in values] for f in self.pair.h]
        return arb_mat(jacobian.tolist()[:n]) * arb_mat([*identity, *slopes])

    def _h(self, x: Sequence[arb]) -> list[arb]:
        if self.pair is None:
            return []
        return hidden_balls(self.pair, x, "on the whole box" if self.is_box else None)


def hidden_balls(pair: Pair, x: Sequence[arb], where: str | None) -> list[arb]:
    """h on these balls. ``where`` names them, unless h is already known to be defined there."""
    values = dict(zip(pair.states, x, strict=True))
    for condition in pair.h_domain if where else ():
        value = enclose(condition.value, values)
        if not (value > 0 or (condition.relation == "!=" and value < 0)):
            raise Undecided(f"h needs {condition}, which is not shown {where}")
    return [enclose(f, values) for f in pair.h]


def _entries(start: Any) -> list[Any]:
    if isinstance(start, str):
        text = start.strip()
        inner = split_commas(text[1:-1])
        wrapped = text[:1] + text[-1:] in ("[]", "()") and inner[1:]
        return list(inner if wrapped else split_commas(text))
    return list(listed(start, "the start", "a list of numbers")) if _is_list(start) else [start]


def _is_list(value: Any) -> bool:
    return hasattr(value, "__len__") and getattr(value, "ndim", None) != 0


def _is_interval(entry: Any) -> bool:
    return (
        ":" in entry if isinstance(entry, str) else isinstance(entry, Interval) or _is_list(entry)
    )


def require_point(sides: Box) -> Box:
    if any(low != high for low, high in sides):
        raise BadInput("each of many starts must be one point; give a box a call of its own")
    return sides


def read_sides(start: Any, n: int) -> Box:
    entries = _entries(start)
    if not any(map(_is_interval, entries)):
        return tuple((x, x) for x in point(entries, n, "the start"))
    return box([e if _is_interval(e) else (e, e) for e in entries], n, "the start")
