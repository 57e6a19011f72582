"""Claims about pairs: whether their visible units form a dynamical system (section 3.2)."""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb

from ..algebra.membership import affine_maps, member
from ..checker.claim import confirm
from ..exact.balls import ball_sign, enclose, precision
from ..exact.conditions import Condition
from ..exact.enclosure import Enclosure
from ..exact.functions import substitute
from ..exact.linear import rank
from ..exact.points import point
from ..exact.real import ONE, ZERO, dot, parameter
from ..runtime.errors import Undecided
from .audit import Audit, Kind, bits_for, confirm_digits, digits_for
from .notation import ABOUT, EQUALS, Shown, equation, formula, indented, vector, words
from .reals import Assuming, confirm_equal, differentiated
from .representations import confirm_field
from .subjects import Started


@dataclass(frozen=True)
class IsSystem(Kind):
    """The pair produces a dynamical system, or it does not (Proposition 3.3)."""

    started: Started
    holds: bool

    def lines(self) -> list[Shown]:
        verdict = f"This pair produces {'a' if self.holds else 'no'} dynamical system"
        return [*self.started.lines(), words(verdict)]

    def decide(self, audit: Audit) -> str:
        from ..dynamics.nds.question import nds

        answer = nds(self.started.pair(), timeout=None)
        audit.certify(answer, "proved" if self.holds else "refuted")
        return answer.reason.rstrip(".")


@dataclass(frozen=True)
class Produces(Kind):
    """The pair produces this A-NDS, no other affine h puts W in M_r^n, and h gives ``state``."""

    started: Started
    sides: tuple[str, ...]
    state: str

    def lines(self) -> list[Shown]:
        return [
            *self.started.lines(),
            words("This h is the only affine map that makes an A-NDS of W. That A-NDS is"),
            *map(indented, map(equation, self.started.pair().states, self.sides)),
            "and the visible trajectory from " + vector(self.state) + " is one of its trajectories",
        ]

    def decide(self, audit: Audit) -> str:
        pair = self.started.pair()
        audit.certify(member(pair, timeout=None))
        audit.rests_on.append("Corollary 3.4")
        confirm_field(pair.representation(), self.sides, audit)
        maps = affine_maps(pair, pair.n, timeout=None)
        audit.certify(maps)
        confirm(maps.free == 0, "other affine maps do so too")
        state = point(self.state, pair.network.n)
        confirm_equal(pair.h_at(state[: pair.n]), state[pair.n :], "h at that state")
        return "(3.8) has this one solution, the fields agree, and the state is on the graph of h"


@dataclass(frozen=True, kw_only=True)
class CrossesItself(Kind):
    """A planar visible trajectory passes a point twice, at a nonzero angle."""

    started: Started
    start: str
    times: str
    point: str

    def lines(self) -> list[Shown]:
        return [
            *self.started.lines(),
            "The visible trajectory from " + vector(self.start) + " crosses itself",
            indented("at the point " + formula("x") + ABOUT + vector(self.point)),
            indented("at the times " + formula("t") + ABOUT + vector(self.times)),
        ]

    def decide(self, audit: Audit) -> str:
        from ..dynamics.crossing.question import crossing

        found = crossing(
            self.started.pair(), self.start, digits=digits_for(self.times, self.point), timeout=None
        )
        audit.expect(found)
        confirm_digits(found.times, self.times, "the pair of times")
        confirm_digits(found.point, self.point, "the point")
        return "a Krawczyk test on certified flows encloses the crossing"


@dataclass(frozen=True, kw_only=True)
class Restarts(Kind):
    """A planar visible trajectory reaches q, and the one that starts at q leaves at an angle."""

    started: Started
    start: str
    time: str
    point: str
    angle: str

    def lines(self) -> list[Shown]:
        return [
            *self.started.lines(),
            "At the time " + formula(self.time) + " the visible trajectory from "
            + vector(self.start) + " is at",
            indented(formula("q") + ABOUT + vector(self.point)) + ".",
            words("The visible trajectory that starts at q crosses it there, at"),
            indented("an angle" + ABOUT + formula(self.angle) + " radians"),
        ]  # fmt: skip

    def decide(self, audit: Audit) -> str:
        from ..dynamics.flow import flow

        pair, digits = self.started.pair(), digits_for(self.point, self.angle)
        confirm(pair.n == 2 and not pair.h_domain, "this needs a plane, and h defined on all of it")
        end = flow(pair, self.start, self.time, digits=digits, timeout=None)
        confirm_digits(end.enclosures, self.point, "q")
        with precision(bits_for(digits)):
            q = [x.ball() for x in end.enclosures]
            reset = [enclose(f, dict(zip(pair.states, q, strict=True))) for f in pair.h]
            u = pair.network.field_ball([*q, *(x.ball() for x in end.hidden_enclosures)])
            v = pair.network.field_ball([*q, *reset])
            cross = u[0] * v[1] - u[1] * v[0]
            if ball_sign(cross) is None:
                raise Undecided("the two velocities may be parallel")
            angle = Enclosure.of(arb.atan2(abs(cross), u[0] * v[0] + u[1] * v[1]))
        confirm_digits([angle], self.angle, "the angle")
        return f"the cross product of the two velocities is {Enclosure.of(cross).text(6)}, not 0"


@dataclass(frozen=True)
class FlatActivation(Kind):
    """For every g that is 0 on (-∞, 0], the criterion of Proposition 3.3 holds off the graph of h.

    ``curve`` is the state in t and x1, ..., xn. Every unit that sends anything must stay at or
    below 0, and so must h. Then g is 0 wherever it is read, and only leak and bias remain.
    """

    started: Started
    curve: str

    def lines(self) -> list[Shown]:
        return [
            *self.started.lines(),
            "Let g be any activation with " + Shown("g(s) = 0", "g(s) = 0") + " for all "
            + Shown("s ≤ 0", r"s \le 0") + ". From (x, h(x)),",
            indented(Shown("u(t)", "u(t)") + EQUALS + vector(self.curve)) + ".",
            words("Wvh has rank r, and the criterion of Proposition 3.3 always holds,"),
            words("yet at t = 1 the hidden state is not h of the visible state"),
        ]  # fmt: skip

    def decide(self, audit: Audit) -> str:
        pair, scope = self.started.pair(), Assuming(audit)
        n, (bias, *columns) = pair.n, pair.network.w
        u = scope.values(self.curve)
        confirm(len(u) == len(columns) and not pair.h_domain, "the curve or h does not fit W")
        confirm(rank([w[:n] for w in columns[n:]]) == pair.r, "the rank of Wvh is below r")
        start = [substitute(x, {"t": ZERO}) for x in u]
        confirm_equal(start, [*map(parameter, pair.states), *pair.h], "the start")
        h = pair.h_at(u[:n])
        heard = [x for x, w in zip(u, columns, strict=True) if any(w)]
        scope.prove(Condition(-x, ">=") for x in (*heard, *h))
        leaks = [dot(row, u) + b for row, b in zip(pair.network.linear, bias, strict=True)]
        confirm_equal([differentiated(x, "t") for x in u], leaks, "the velocity")
        gaps = [substitute(x - y, {"t": ONE}) for x, y in zip(u[n:], h, strict=True)]
        scope.prove([Condition(dot(gaps, gaps), ">")])
        return "g is only ever read at or below 0, and the exact derivatives agree"
