"""Confirm a list of all equilibria, from the points and the cuts that its certificate gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..exact import points
from ..exact.decide import sign
from ..exact.enclosure import Enclosure
from ..exact.linear import is_rational
from ..exact.writing import brief, text
from ..fields.network import NetworkField
from ..fields.of_model import field_of
from ..fields.zeros.cover import MOST_ROUNDS, NotCovered, SideCut
from ..fields.zeros.equilibrium import Equilibrium
from ..fields.zeros.inventory import Inventory, ZeroPlan
from ..formats.matrices import from_json, to_json
from ..model.enclosures import vector_json
from ..model.pair import as_system
from ..model.representation import Representation
from ..model.result import BALL_ARITHMETIC, KRAWCZYK, Json, counted, shortened
from ..model.system import SmoothSystem
from ..runtime.budget import spend
from ..runtime.options import checked_digits
from ..runtime.workers import one_blas_thread
from .claim import Claim, Rejected, confirm, field
from .doubles import double, doubles
from .models import described
from .replay import replay

_SHARPER, _MORE_DIGITS = 2, 60
"""A stated box may be sharper than the digits that were asked, but not by this factor and more."""


class _Misplaced(Rejected):
    """A stated box is not shown to hold an equilibrium."""


def certificate_body(
    model: Representation | SmoothSystem,
    bounds: points.Box | None,
    digits: int,
    steps: list[Json],
    plan: ZeroPlan,
    found: Sequence[Equilibrium],
) -> Json:
    """What ``check`` reads."""
    return {
        "model": to_json(model),
        "box": bounds and [list(map(text, side)) for side in bounds],
        "equilibria": [
            {
                "point": vector_json(map(_with_margin, e.point), e.digits),
                "unstable": e.unstable,
                "hyperbolic": e.hyperbolic,
            }
            for e in found
        ],
        "digits": digits,
        "steps": steps,
        "regular": plan.regular,
        "degenerate": [list(map(text, point)) for point in plan.degenerate],
        "cuts": plan.cuts and {path: list(cut) for path, cut in plan.cuts.items()},
        "directions": plan.directions,
        "boxes": [list(map(list, box)) for box in plan.boxes],
        "halvings": plan.halvings,
    }


def _with_margin(x: Enclosure) -> Enclosure:
    """Sixteen times wider, so that it holds the enclosure that another machine's rounding gives."""
    return Enclosure(x.centre, (16 * x.radius[0], x.radius[1]))


def check(certificate: Json) -> Claim:
    confirm(certificate["verdict"] == "proved", "a list of equilibria is never refuted")
    model = as_system(from_json(certificate.get("model")))
    bounds = None if certificate.get("box") is None else points.box(certificate["box"], model.n)
    vector_field = field_of(model, "a list of equilibria")
    if steps := field(certificate, "steps", list):
        if not isinstance(vector_field, NetworkField):
            raise Rejected("only a network can be reduced")
        vector_field = NetworkField(replay(vector_field.model, steps))
    digits = checked_digits(field(certificate, "digits", int))
    with one_blas_thread():
        inventory = Inventory(vector_field, bounds, digits)
        plan = _plan(certificate, inventory.field.n)
        inventory.add_regular(np.array(plan.regular))
        for point in plan.degenerate:
            inventory.add_degenerate(point)
        try:
            inventory.exclude(plan)
        except NotCovered as error:
            raise Rejected(str(error)) from None
    stated = field(certificate, "equilibria", list)
    try:
        _confirm_list(stated, inventory)
    except _Misplaced:  # this machine's enclosure may just be wider than the stated one
        inventory.sharpen(_SHARPER * digits + _MORE_DIGITS)
        _confirm_list(stated, inventory)
    count, stable = len(inventory.found), sum(e.kind == "stable" for e in inventory.found)
    sides = shortened([f"[{brief(low)}, {brief(high)}]" for low, high in bounds or ()])
    return Claim(
        f"{described(model)} has exactly {counted(count, 'equilibrium', 'equilibria')}"
        + f" in {' x '.join(sides)}" * bool(sides)
        + f", as listed, {stable} of them hyperbolic and stable" * bool(count)
        + ".",
        (KRAWCZYK, BALL_ARITHMETIC),
    )


def _confirm_list(stated: list[Any], inventory: Inventory) -> None:
    """Each stated box must hold an equilibrium of its own, with the stated stability."""
    spend()
    confirm(not inventory.remaining(), "its cuts do not exclude other equilibria")
    found = inventory.found
    confirm(len(stated) == len(found), f"it lists {len(stated)} equilibria of {len(found)}")
    spots = np.array([list(map(float, e.point)) for e in found])
    unmatched = np.ones(len(found), dtype=bool)
    for number, entry in enumerate(stated, 1):
        spend()
        box = field(entry, "point", list)
        middle = [float(Enclosure.from_json(side)) for side in box]
        confirm(len(box) == spots.shape[1], f"equilibrium {number} has the wrong number of states")
        with np.errstate(all="ignore"):
            order = np.argsort(np.abs(spots - middle).max(1))
        k = next((k for k in order if unmatched[k] and _holds(box, found[k])), None)
        if k is None:
            raise _Misplaced(f"equilibrium {number} is not where it says")
        unmatched[k] = False
        stability = field(entry, "unstable", int), field(entry, "hyperbolic", bool)
        is_right = stability == (found[k].unstable, found[k].hyperbolic)
        confirm(is_right, f"equilibrium {number} does not have the stability that it says")


def _holds(box: list[Json], equilibrium: Equilibrium) -> bool:
    """For the decimals as they are written: a ball made of them would be a little wider."""
    for side, enclosure in zip(box, equilibrium.point, strict=True):
        mid, rad = (points.number(side[key], f'"{key}"') for key in ("mid", "rad"))
        low, high = enclosure.ends()
        if sign(low - mid + rad) < 0 or sign(mid + rad - high) < 0:
            return False
    return True


def _plan(certificate: Json, n: int) -> ZeroPlan:
    plan = ZeroPlan(
        regular=doubles(certificate, "regular", None, n).tolist(),
        degenerate=[points.point(x, n) for x in field(certificate, "degenerate", list)],
        halvings=field(certificate, "halvings", list),
    )
    # Two ways to write one irrational point would be counted as two equilibria.
    confirm(is_rational(plan.degenerate), "a degenerate point must be rational")
    if certificate.get("cuts") is not None:
        plan.cuts = {path: _cut(cut) for path, cut in field(certificate, "cuts", dict).items()}
    if certificate.get("directions") is not None:
        plan.directions = doubles(certificate, "directions", None, None).tolist()
    for box in doubles(certificate, "boxes", None, n, 2).tolist():
        plan.boxes.append([(mid, abs(rad)) for mid, rad in box])
    confirm(
        all(type(cuts) is dict for cuts in plan.halvings)
        and all(type(j) is int and 0 <= j < n for cuts in plan.halvings for j in cuts.values()),
        '"halvings" must name states',
    )
    return plan


def _cut(entry: Any) -> SideCut:
    confirm(
        type(entry) is list
        and len(entry) == len(SideCut._fields)
        and all(type(x) is int and x >= 0 for x in entry[:2])
        and entry[0] <= MOST_ROUNDS,
        "a cut must be a number of rounds, a side and a place",
    )
    return SideCut(entry[0], entry[1], double(entry[2], "cuts"))
