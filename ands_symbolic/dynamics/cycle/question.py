"""A proof that a periodic orbit exists, as the thesis cites for Example 12.

On a section x_j = c, a zero of (x, T) -> φ^T(x) - x is a fixed point of a Poincaré map. Under
forcing of period P, T is a multiple of P, and x is the state at t = 0. The Krawczyk test encloses
a zero, and the rest of this file shows what that means. docs/methods/krawczyk.md has the argument.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from flint import acb, arb

from ...exact import points
from ...exact.balls import precision
from ...exact.enclosure import Enclosure
from ...exact.functions import require
from ...exact.real import Scalar
from ...exact.writing import brief, text
from ...fields.numeric import to_float
from ...fields.of_model import program_of
from ...fields.restriction import level_set
from ...flows.motion import Motion
from ...flows.periodic.facts import conserved, is_stable, least_period, on_level_set
from ...flows.periodic.forcing import forcing_period
from ...flows.periodic.maps import (
    GUESS_BITS,
    NOT_ISOLATED,
    SPARE_BITS,
    PeriodMap,
    ReturnMap,
    StroboscopicMap,
)
from ...flows.records import Asked, written_box
from ...flows.sketch import sketch
from ...flows.taylor.orbit import TaylorOrbit
from ...model.enclosures import enclosures, shown, vector_json, vector_text
from ...model.pair import Pair, as_system
from ...model.representation import Representation
from ...model.result import BALL_ARITHMETIC, KRAWCZYK, InSymPy, Json, shortened
from ...model.system import TIME, SmoothSystem
from ...model.verdict import Verdict
from ...numerics.boxes import BallVector, inside, overlap, places, width
from ...numerics.krawczyk import isolate_cheaply
from ...numerics.large import apart_if_large
from ...numerics.spectrum import Eigenvalue
from ...runtime.budget import Budget, Progress, long_call
from ...runtime.errors import BadInput, Undecided
from ...runtime.options import checked_digits
from .search import plain_section, response, rising_through, settle, shoot

_LOST_BITS, _LOST_PER_STATE, _MOST_LOST, _SHARPENINGS = 20, 4, 100, 3
"""The multipliers lose more bits the more of them there are, and each further round costs most."""
_NOT_SETTLED = "; the trajectory was not seen to settle on it"
_PROBES = 7
"""A forced response is compared with its start after each of this many parts of its period."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Cycle(Verdict):
    """The claim that a non-constant periodic orbit passes through ``point``.

    That the given trajectory tends to this orbit is seen in floating point, and is not claimed.
    Under forcing, the claim is that the solution from ``point`` at t = 0 is periodic. If it may be
    constant, the reason says so.
    """

    period: Enclosure | None = None
    least: bool | None = None
    """Whether ``period`` is proved to be the least period, and not just a multiple of it."""
    point: tuple[Enclosure, ...] = ()
    _section: tuple[str, Scalar] | None = None
    """The state that has an exact value at ``point``, and that value, through which it rises."""
    multipliers: tuple[Eigenvalue, ...] = ()
    """The trivial multiplier 1, unless there is forcing; then the others by falling modulus."""
    _forcing_period: Scalar | None = None
    """An exact period of the field in t, of which ``period`` is a whole multiple."""
    stable: bool | None = None
    """True if the orbit attracts; False if a multiplier is outside the unit circle; else None."""
    conserved: tuple[str, ...] = ()
    """Linear equations that hold along every trajectory from the start's level. Each adds a
    multiplier 1, at the end, and ``stable`` then speaks of starts on that level alone."""
    digits: int = 15
    rests_on: tuple[str, ...] = (KRAWCZYK, BALL_ARITHMETIC)
    _asked: Asked | None = field(default=None, compare=False)
    _zero: Json = field(default_factory=dict, compare=False)

    section = InSymPy()
    forcing_period = InSymPy()

    def details(self) -> Json:
        return {
            "period": self.period and self.period.to_json(shown(self.digits)),
            "least": self.least,
            "point": vector_json(self.point, self.digits) or None,
            "section": self._section
            and {"state": self._section[0], "value": text(self._section[1])},
            "multipliers": [z.to_json(shown(self.digits)) for z in self.multipliers],
            "stable": self.stable,
            "conserved": list(self.conserved),
            "forcing_period": self._forcing_period and text(self._forcing_period),
        }

    def evidence(self) -> tuple[str, Json]:
        if self._asked is None:
            return super().evidence()
        if self.status == "refuted":
            return "cycle", self._asked.to_json()
        claims = {key: self.details()[key] for key in ("section", "least", "stable")}
        return "cycle", self._asked.to_json() | claims | self._zero

    def lines(self) -> list[str]:
        if self.period is None or self._section is None:
            return []
        doubt = "" if self.least else " (not proved to be the least period)"
        multipliers = shortened([z.text(shown(self.digits)) for z in self.multipliers])
        forced = (
            f"; the forcing has period {brief(self._forcing_period)}"
            if self._forcing_period
            else ""
        )
        return [
            f"period {self.period.text(shown(self.digits))}{doubt}{forced}",
            f"through {vector_text(self.point, self.digits)}, "
            f"on {self._section[0]} = {brief(self._section[1])}",
            f"multipliers {'; '.join(multipliers)}",
        ]


@long_call
def cycle(
    model: Representation | Pair | SmoothSystem,
    start: Any,
    *,
    digits: int = 15,
    section: str | None = None,
    period: Any = None,
    inputs: Mapping[Any, Any] | None = None,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Cycle:
    """Prove a periodic orbit where the trajectory from ``start`` leads; finding none is unknown.

    ``section``, such as ``"x3=0"``, picks the point reported. With a guess at the ``period`` the
    orbit is sought right at ``start``, which finds unstable orbits too. If the equations or the
    ``inputs`` depend on t, their period is proved first, and then a periodic response to them.

    >>> from ands_symbolic import Representation
    >>> ring = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
    >>> found = cycle(ring, "0.1,0.2,0", digits=4)
    >>> found.status, found.stable, round(float(found.period), 4)
    ('proved', True, 16.2869)
    """
    budget, digits = Budget(timeout, progress), checked_digits(digits)
    motion = Motion.read(model, start, inputs, "cycle")
    plane = None if section is None else _read_section(section, motion.states)
    if plane and motion.is_forced:
        raise BadInput("a forced response is given at t = 0, so it takes no section")
    if period is not None:
        period = points.number(period, "the period")
        require(period, ">", "the period must be positive, not {}")
    asked = Asked(
        as_system(model),
        (motion.start[: len(motion.states)],),
        inputs,
    )
    if motion.field.n == 1:
        reason = "with one state every trajectory is monotone, so none is periodic"
        return Cycle(
            status="refuted", reason=reason, rests_on=("uniqueness of solutions",), _asked=asked
        )
    try:
        with budget.enforced():
            found = apart_if_large(motion.field.n, partial(_sought, motion, plane, period), digits)
            return replace(found, _asked=asked)
    except Undecided as error:
        return Cycle(status="unknown", reason=f"no periodic orbit was proved: {error}", rests_on=())


def _sought(
    motion: Motion, plane: tuple[int, Scalar] | None, period: Scalar | None, digits: int
) -> Cycle:
    if motion.is_forced:
        system, guess, remark = _forced_guess(motion, period)
        return _proof(system, guess, digits, remark)
    space = level_set(motion.field, motion.start, plane[0] if plane else 0)
    if space is None:
        system, guess, remark = _guess(motion, plane, period)
        return _proof(system, guess, digits, remark)
    # Each level has an orbit of its own, so only the start's level can isolate one.
    equations = conserved(space, motion.states)
    if plane and plane[0] not in space.kept:
        raise Undecided(f"{motion.states[plane[0]]} is constant; take another state as the section")
    if len(space.kept) == 1:
        raise Undecided(f"one state is free{on_level_set(equations)}, so its motion is monotone")
    system, guess, remark = _guess(motion.within(space), plane and (0, plane[1]), period)
    found = _proof(system, guess, digits, on_level_set(equations) + remark)
    kept = [x.ball() for x in found.point]
    with precision(motion.field.working(kept, places(digits) + GUESS_BITS)):
        point = enclosures(space.balls(kept))
    return replace(
        found,
        point=point,
        multipliers=(*found.multipliers, *[Eigenvalue.of(acb(1))] * len(equations)),
        conserved=tuple(equations),
        _zero=found._zero | {"kept": list(space.kept)},
    )


def _read_section(section: str, states: tuple[str, ...]) -> tuple[int, Scalar]:
    name, equals, value = map(str.strip, str(section).partition("="))
    if not equals or name not in states:
        raise BadInput(f"the section must give one state a value, as in {states[-1]}=0")
    return states.index(name), points.number(value, "the section")


def _forced_guess(motion: Motion, period: Scalar | None) -> tuple[PeriodMap, BallVector, str]:
    whole = motion.field
    forcing = forcing_period(program_of(whole), whole.n - 1)
    x, rounds, attracted = response(
        whole.floats, motion.floats, to_float(forcing), None if period is None else to_float(period)
    )
    system = StroboscopicMap(whole, (*motion.states, TIME), forcing, rounds)
    return system, [arb(float(c)) for c in x], "" if attracted or period else _NOT_SETTLED


def _guess(
    motion: Motion, plane: tuple[int, Scalar] | None, period: Scalar | None
) -> tuple[PeriodMap, BallVector, str]:
    f, start, remark = motion.field.floats, motion.floats, ""
    if period is None:
        loop, attracted = settle(f, start)
        remark = "" if attracted else _NOT_SETTLED
    elif (shot := shoot(f, start, to_float(period))) is not None:
        loop = shot
    else:
        raise Undecided("none was found near this start and period")
    path = sketch(f, loop.point, loop.period, steps=10**6, tolerance=1e-12)
    j, level = plane or plain_section(path)
    if (x := rising_through(f, path, j, to_float(level))) is None:
        raise Undecided(f"the orbit seems not to cross {motion.states[j]} = {brief(level)}")
    x[j] = loop.period
    system = ReturnMap(motion.field, motion.states, j, level, loop.period)
    return system, [arb(float(c)) for c in x], remark


def _proof(system: PeriodMap, z: BallVector, digits: int, remark: str) -> Cycle:
    j, wanted = system.j, places(digits)
    bits = wanted + min(_LOST_BITS + _LOST_PER_STATE * len(z), _MOST_LOST)
    z, orbit, multipliers = _enclosed(system, z, bits)
    x, period, n = system.point(z, bits), system.time(z, bits), len(z)
    least, divisor = least_period(system.field, orbit, x, period, n)
    forcing = system.forcing if isinstance(system, StroboscopicMap) else None
    if forcing is not None and not least:
        probes = (orbit.state(period * k / _PROBES) for k in range(1, _PROBES))
        remark += "; it may be constant" * all(overlap(y[:n], x[:n]) for y in probes)
    if divisor and (shorter := _shorter(system, z, divisor, digits, remark)) is not None:
        return shorter
    log_radius, before = _log_radius(multipliers), math.inf
    for _ in range(_SHARPENINGS):
        settled = is_stable(multipliers) is not None and log_radius <= -wanted
        if multipliers and (settled or abs(log_radius - before) < 2):
            break
        bits += (
            int(min(log_radius + wanted + SPARE_BITS, 2 * bits)) if log_radius > -wanted else bits
        )
        try:
            sharper, _, found = _enclosed(system, z, bits)
        except Undecided:
            break  # the orbit is proved already
        # These are the multipliers of the same orbit, as z holds one zero only.
        if found and inside(sharper, z):
            multipliers = found
        before, log_radius = log_radius, _log_radius(multipliers)
    if not multipliers:
        raise Undecided("its multipliers could not be enclosed")
    stable = is_stable(multipliers)
    kind = {True: "a stable", False: "an unstable", None: "a"}[stable]
    remark += "; a multiplier is not shown to be off the unit circle" if stable is None else ""
    remark += "; its multipliers have fewer digits than asked" if log_radius > -wanted else ""
    return Cycle(
        status="proved",
        reason=f"{kind} periodic {'orbit' if forcing is None else 'response'} exists{remark}",
        period=Enclosure.of(period),
        _forcing_period=forcing,
        least=least,
        point=enclosures(x[:n]),
        _section=(system.states[j], system.level),
        multipliers=tuple(map(Eigenvalue.of, [acb(1)] * (forcing is None) + multipliers)),
        stable=stable,
        digits=digits,
        _zero={"zero": written_box(z)}
        | ({"rounds": system.rounds} if isinstance(system, StroboscopicMap) else {}),
    )


def _enclosed(
    system: PeriodMap, guess: BallVector, bits: int
) -> tuple[BallVector, TaylorOrbit, list[acb]]:
    """A box with exactly one zero, the orbit from there, and its multipliers if they are found."""
    z = isolate_cheaply(system, guess, system.estimate(guess), bits)
    if z is None:
        raise Undecided(NOT_ISOLATED)
    orbit = system.orbit_through(z, bits)
    with precision(system.field.working(z, bits)):
        return z, orbit, system.multipliers(z, orbit, bits)


def _log_radius(multipliers: list[acb]) -> float:
    return width([part for m in multipliers for part in (m.real, m.imag)])


def _shorter(
    system: PeriodMap, z: BallVector, divisor: int, digits: int, remark: str
) -> Cycle | None:
    """The proof for a guess that went round several times, made again for fewer rounds."""
    whole, states, j = system.field, system.states, system.j
    once: PeriodMap
    if isinstance(system, ReturnMap):
        once = ReturnMap(whole, states, j, system.level, system.period / divisor)
        with precision(GUESS_BITS):
            z = [*z[:j], z[j] / divisor, *z[j + 1 :]]
    elif isinstance(system, StroboscopicMap) and system.rounds % divisor == 0:
        once = StroboscopicMap(whole, states, system.forcing, system.rounds // divisor)
    else:
        return None
    try:
        return _proof(once, z, digits, remark)
    except Undecided:
        return None
