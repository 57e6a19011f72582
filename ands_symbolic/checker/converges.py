"""Confirm a claim of ``converges``: its limits, and the way there from each start."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..exact import points
from ..fields.field import Field
from ..fields.of_model import field_of
from ..flows.limits.arrival import Approach, Itinerary
from ..flows.limits.claim import ConvergenceClaim, Fate, Limit
from ..flows.limits.ellipsoids import Ellipsoid
from ..flows.limits.lyapunov import Lyapunov, Sector
from ..flows.limits.orbits import AttractingCycle, Gate
from ..flows.limits.rests import Rest, Sink
from ..flows.sets.carry import Method, variables
from ..flows.sets.pieces import part
from ..formats.matrices import from_json
from ..model.result import Json
from ..numerics.arrays import BallArray, arithmetic
from ..runtime.workers import Workers, one_blas_thread
from .claim import Claim, Rejected, confirm, field
from .doubles import double, doubles
from .models import described
from .pieces import covers, read_degrees, read_piece

_SPARE = 2
"""Times the steps that a piece is said to need: another machine may round their lengths apart."""


def check(certificate: Json) -> Claim:
    model = from_json(certificate.get("model"))
    whole, name = field_of(model, "converges"), f" of {described(model)}"
    confirm("box" in certificate, '"box" is missing')
    box = None if certificate["box"] is None else points.box(certificate["box"], whole.n)
    claim = ConvergenceClaim(whole, box)
    with one_blas_thread():
        if certificate["verdict"] == "proved":
            fate = _fate(claim, certificate)
            with arithmetic():
                return Claim(f"{fate.statement(name)}.", fate.rests_on)
        witness = field(certificate, "witness", list)
        confirm(len(witness) == 2, "the witness must be two starts")
        first, second = (_of_one_start(claim, entry) for entry in witness)
    with arithmetic():
        confirm(first.differs_from(second), "the two limits are not shown to differ")
        words = f"the trajectories{name} {claim.scope()} have no common limit: "
        words += f"{first.statement()}; but {second.statement()}."
    return Claim(words, tuple(dict.fromkeys(first.rests_on + second.rests_on)))


def _of_one_start(claim: ConvergenceClaim, entry: Any) -> Fate:
    confirm(isinstance(entry, dict) and "start" in entry, '"start" is missing')
    if entry["start"] is not None:
        start = points.point(field(entry, "start", list), claim.whole.n, "a start")
        confirm(claim.allows(start), "a start is outside the box")
        return _fate(claim.from_point(start), entry)
    limit = _limit(claim.field, field(entry, "limit", dict))
    with arithmetic():
        confirm(claim.includes(limit), "a start is not shown to be an equilibrium in the box")
    return Fate(claim, limit, stays=True)


def _fate(claim: ConvergenceClaim, data: Json) -> Fate:
    limit = _limit(claim.field, field(data, "limit", dict))
    if "lyapunov" in data:
        function = _lyapunov(field(data, "lyapunov", dict), claim.field.n)
        with arithmetic():
            sector = Sector.of(claim.field)
            shown = sector is not None and function.shows(sector)
        confirm(shown and not isinstance(limit, AttractingCycle), "the Lyapunov function fails")
        return Fate(claim, limit, function)
    if claim.is_only(limit):
        return Fate(claim, limit)
    with arithmetic():
        if isinstance(limit, Rest) or claim.starts is None:
            raise Rejected("it gives no reason why trajectories tend to its limit")
        approach = Approach(claim.course, claim.starts, limit)
    routes = [_route(entry, approach.box) for entry in field(data, "pieces", list)]
    confirm(covers([route.piece for route in routes]), "its pieces do not cover the box")
    with Workers() as workers:
        for k, arrived in enumerate(workers.map(approach.arrives, routes)):
            confirm(arrived, f"piece {k + 1} does not reach the limit")
    return Fate(claim, limit, routes=tuple(routes))


def _limit(of: Field, data: Json) -> Limit:
    n, kind = of.n, field(data, "kind", str)
    found: Limit | None = None
    with arithmetic():
        if kind == "exact":
            found = Rest.at(of, points.point(field(data, "point", list), n))
        elif kind == "box":
            radii = np.abs(doubles(data, "radii", n))
            found = Rest.within(of, BallArray(doubles(data, "centre", n), radii))
        elif kind == "sink":
            found = Sink.proved(of, _ellipsoid(data, n), _number(data, "rate"))
        elif kind == "cycle":
            j = field(data, "state", int)
            confirm(n > 1 and 0 <= j < n, '"state" is out of range')
            gate = Gate(j, _number(data, "level"), _ellipsoid(data, n - 1))
            found = AttractingCycle.proved(of, gate, _number(data, "time"), _number(data, "factor"))
    if found is None:
        raise Rejected("a limit is not shown to exist, or to attract")
    return found


def _ellipsoid(data: Json, n: int) -> Ellipsoid:
    return Ellipsoid(doubles(data, "centre", n), doubles(data, "shape", n, n))


def _number(data: Json, key: str) -> float:
    return double(data.get(key), key)


def _lyapunov(data: Json, n: int) -> Lyapunov:
    d, t = (points.point(x, len(x)) for x in (field(data, "d", list), field(data, "t", list)))
    return Lyapunov(tuple(points.point(row, n) for row in field(data, "P", list)), d, t)


def _route(entry: Any, box: BallArray) -> Itinerary:
    piece, padding = read_piece(entry, len(box)), _number(entry, "padding")
    tolerance, steps = _number(entry, "tolerance"), field(entry, "steps", int)
    confirm(padding >= 0 and tolerance > 0 and 0 < steps < 2**40, "a piece is out of range")
    with arithmetic():
        order, degree = read_degrees(entry, variables(part(box, piece).widened(padding)))
    return Itinerary(piece, Method(order, degree, tolerance=tolerance), padding, _SPARE * steps)
