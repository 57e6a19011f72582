"""Trajectories, equilibria and cycles. Their engines are loaded only when a claim asks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ands_symbolic

from ...exact.conditions import Condition
from ...exact.points import Box
from ...exact.points import box as read_box
from ...runtime.errors import BadInput, Undecided
from ..values import Between, Members
from .algebra import entries, rows

_POINTS = ("start", "other")
_NUMBERS = ("time", "period", "restart", "error")


def public(name: str, *names: str) -> Callable[..., Any]:
    """The public call of this name, under the claim's own time limit.

    ``names`` are its keywords for the arguments after the models.
    """

    def ask(*arguments: Any, **options: Any) -> Any:
        models = arguments[: len(arguments) - len(names)]
        options |= dict(zip(names, arguments[len(models) :], strict=True))
        given = {key: _as_taken(key, value) for key, value in options.items()}
        return getattr(ands_symbolic, name)(*models, **given, timeout=None)

    return ask


def _as_taken(key: str, value: Any) -> Any:
    if key in _POINTS:
        return entries(value)
    if key in _NUMBERS:
        return entries(value, 1, key)[0]
    if key == "starts":
        return [entries(x) for x in value]
    return rows(value) if key == "box" else value


def reach(model: Any, box: Any, time: Any, **conditions: Any) -> Any:
    start, end = rows(box), entries(time, 1, "the time")[0]
    if any(len(side) != 2 for side in start):
        raise BadInput("a box has two ends for each state, as in ((0, 1), (-1, 1))")
    return ands_symbolic.reach(
        model, [tuple(side) for side in start], end, **conditions, timeout=None
    )


def bifurcations(model: Any, letter: str, span: Any, **options: Any) -> Any:
    return public("bifurcations", "vary")(model, {letter: entries(span, 2, "the range")}, **options)


def all_bifurcations(found: Any) -> Members:
    """One whose enclosure meets the edge of the range or of the box may lie outside."""
    certain = tuple(x for x in found.points if not x.on_edge)
    possible = tuple(x for x in found.points if x.on_edge)
    return Members(certain, possible, complete=found.status == "proved", doubt=found.reason)


def converges(model: Any, box: Any = None) -> Any:
    start = None if box is None else _starts(box, model.n)
    return ands_symbolic.converges(model, start, timeout=None)


def attracts(cycle: Any, starts: Any) -> Any:
    from ...dynamics.converges import attraction

    return attraction.attracts(cycle, [_starts(x, len(cycle.point)) for x in starts])


def _starts(value: Any, n: int) -> Box:
    """A point, or a box with two ends for each state."""
    sides = rows(value)
    if len(sides) == 1 and len(sides[0]) == n:
        if n == 2 and Condition(sides[0][1] - sides[0][0], ">").holds():
            raise BadInput(
                "with two states, (a, b) may be a point or a box; "
                "write ((a, a), (b, b)) for the point, or ((a, b), (a, b)) for the box"
            )
        return tuple((x, x) for x in sides[0])
    return read_box([tuple(side) for side in sides], n)


def all_equilibria(found: Any) -> Members:
    return Members(found.equilibria, complete=not found.remaining, doubt=found.reason)


def is_stable(equilibrium: Any) -> bool | None:
    """Asymptotically. An eigenvalue on the imaginary axis, with none beyond, leaves that open."""
    if equilibrium.unstable:
        return False
    return True if equilibrium.unstable == 0 and equilibrium.hyperbolic else None


def is_unstable(equilibrium: Any) -> bool | None:
    return None if (stable := is_stable(equilibrium)) is None else not stable


def is_saddle(equilibrium: Any) -> bool | None:
    if equilibrium.hyperbolic is False:
        return False
    if equilibrium.unstable is None or equilibrium.hyperbolic is None:
        return None
    return bool(0 < equilibrium.unstable < len(equilibrium.point))


def is_source(equilibrium: Any) -> bool | None:
    """Whether every eigenvalue has a positive real part."""
    return None if equilibrium.unstable is None else equilibrium.unstable == len(equilibrium.point)


def those(test: Callable[[Any], bool | None]) -> Callable[[Members], Members]:
    """The members of a set that pass a test, which may be undecided for some."""

    def subset(members: Members) -> Members:
        certain = tuple(x for x in members.certain if test(x))
        doubtful = [x for x in members.certain if test(x) is None]
        possible = [x for x in members.possible if test(x) is not False]
        return replace(members, certain=certain, possible=(*doubtful, *possible))

    return subset


def place(found: Any) -> Any:
    return getattr(found, "_exact", None) or found.point


def unstable_directions(equilibrium: Any) -> Between:
    count = equilibrium.unstable
    return Between(0, len(equilibrium.point)) if count is None else Between(count, count)


def only_if_found(found: Any) -> Any:
    """Finding none proves nothing, so the claim around it stays unknown."""
    if found.status != "proved":
        raise Undecided(found.reason)
    return found


def some_cycles(found: Any) -> Members:
    is_found = found.status == "proved"
    doubt = "there may be other cycles than the one found" if is_found else found.reason
    return Members((found,) * is_found, complete=False, doubt=doubt.rstrip("."))


def least_period(cycle: Any) -> Any:
    if not cycle.least:
        raise Undecided("the period that was found is not shown to be the least")
    return cycle.period
