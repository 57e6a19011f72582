"""Confirm a periodic orbit by one Krawczyk test, on the box that its certificate gives."""

from __future__ import annotations

from ..exact import points
from ..exact.balls import precision
from ..exact.enclosure import Enclosure
from ..fields.of_model import program_of
from ..fields.restriction import level_set
from ..flows.motion import Motion
from ..flows.periodic.facts import conserved, is_stable, least_period, on_level_set
from ..flows.periodic.forcing import forcing_period
from ..flows.periodic.maps import PeriodMap, ReturnMap, StroboscopicMap
from ..model.enclosures import enclosures, vector_text
from ..model.result import BALL_ARITHMETIC, KRAWCZYK, Json
from ..model.system import TIME
from ..numerics.boxes import BallVector
from ..numerics.krawczyk import krawczyk
from .claim import Claim, Rejected, confirm, field
from .isolated import asked_in, box_in, named

_DIGITS = 10
"""In the claim."""


def check(certificate: Json) -> Claim:
    asked = asked_in(certificate)
    motion = Motion.read(asked.model, asked.starts[0], asked.inputs, "cycle")
    if certificate["verdict"] == "refuted":
        confirm(motion.field.n == 1, "only a model with one state is known to have no cycle")
        return Claim(f"{named(asked)} has no periodic orbit.", ("uniqueness of solutions",))
    space, where = None, ""
    if "kept" in certificate:
        kept = field(certificate, "kept", list)
        is_state = bool(kept) and type(kept[0]) is int and 0 <= kept[0] < motion.field.n
        confirm(is_state and not motion.is_forced, '"kept" must list states')
        space = level_set(motion.field, motion.start, kept[0])
        if space is None or list(space.kept) != kept:
            raise Rejected("the other states are not fixed by conserved quantities")
        motion, where = motion.within(space), on_level_set(conserved(space, motion.states))
    n = len(motion.states)
    box, bits = box_in(certificate, n)
    system = _map(certificate, motion, box)
    if (z := krawczyk(system, box, bits)) is None:
        raise Rejected("its box is not shown to hold a periodic orbit")
    orbit, x, period = system.orbit_through(z, bits), system.point(z, bits), system.time(z, bits)
    with precision(system.field.working(z, bits)):
        stable = is_stable(system.multipliers(z, orbit, bits))
        point = enclosures(x[:n] if space is None else space.balls(x))
    confirm(certificate.get("stable") in (None, stable), "its stability is not as stated")
    least = field(certificate, "least", bool)
    confirm(
        not least or least_period(system.field, orbit, x, period, n)[0],
        "its period is not shown to be the least",
    )
    kind = {True: "a stable", False: "an unstable", None: "a"}[stable]
    what = "response, from t = 0," if motion.is_forced else "orbit"
    return Claim(
        f"{named(asked)} has {kind} periodic {what}{where} through {vector_text(point, _DIGITS)}, "
        f"with {'the least' if least else 'a'} period {Enclosure.of(period).text(_DIGITS)}.",
        (KRAWCZYK, BALL_ARITHMETIC),
    )


def _map(certificate: Json, motion: Motion, box: BallVector) -> PeriodMap:
    whole = motion.field
    if motion.is_forced:
        rounds = field(certificate, "rounds", int)
        confirm(rounds > 0, '"rounds" must be positive')
        forcing = forcing_period(program_of(whole), whole.n - 1)
        return StroboscopicMap(whole, (*motion.states, TIME), forcing, rounds)
    section = field(certificate, "section", dict)
    state, level = field(section, "state", str), field(section, "value", str)
    confirm(state in motion.states and whole.n > 1, "the section must name one of several states")
    j = motion.states.index(state)
    confirm(box[j] > 0, "the period must be positive")
    return ReturnMap(whole, motion.states, j, points.number(level, "the section"), float(box[j]))
