"""Re-prove a bound on the distance of two fields, or of two flows. Nothing is fitted here."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..exact import points
from ..exact.decide import is_zero, sign
from ..exact.enclosure import Enclosure
from ..exact.points import Box
from ..exact.real import Scalar
from ..exact.writing import brief
from ..fields.distance import (
    RESTS_ON,
    Gap,
    System,
    difference,
    image,
    is_symmetry,
    largest_length,
    length_beyond,
    plainly_within,
    pulled_back,
    written_box,
)
from ..fields.expression import ExpressionField
from ..flows.trap import DEGREE, TrapPlan, trapped
from ..flows.trap import MAX_STATES as MAX_TRAPPED
from ..flows.tubes import MAX_STATES, TooCoarse, TubePlan, end_times, reach
from ..formats.matrices import from_json
from ..model.change import Change, kinds_of_change
from ..model.fingerprint import text_fingerprint
from ..model.pair import as_system
from ..model.representation import Representation
from ..model.result import Json, shortened
from ..numerics.arrays import float_below, hull
from ..numerics.jets import count
from ..numerics.rounding import Floats
from ..numerics.subdivision import Supremum, supremum
from ..runtime.errors import Undecided
from ..runtime.workers import Workers
from .changes.reading import read_change
from .claim import Claim, Rejected, confirm, field
from .models import described, equal, matched, representation

_FINER = 0.7
"""The cell width of a second attempt, as a share of the certificate's."""
_MOST_SHOWN = 1000
"""Characters of a target's equations in a claim."""
_LARGEST_SIZE, _MOST_SLICES = 1e100, 100_000
"""In a plan: far beyond what a search chooses, and far from overflow."""


def check(certificate: Json) -> Claim:
    claim, verdict = field(certificate, "claim", str), field(certificate, "verdict", str)
    with Workers() as workers:
        match claim, verdict:
            case "fields", "proved":
                return _fields_are_close(certificate, workers)
            case "fields", "refuted":
                return _fields_are_apart(certificate)
            case "flows", "proved":
                return _flows_are_close(certificate, workers)
    raise Rejected(f"there is no {verdict!r:.20} bound on {claim!r:.20}")


def _fields_are_close(certificate: Json, workers: Workers) -> Claim:
    first, second, box, models = _two_models(certificate)
    bound, gap = _bound(certificate), difference(first, second)
    if "model" in certificate:
        stated = _model(certificate["model"])
        confirm(
            stated == second and stated.states == second.states, '"model" is not the second model'
        )
    statement = (
        f"the fields of {models} are within {brief(bound)} of each other on {written_box(box)}"
    )
    if "symmetries" in certificate:
        changes = [read_change(data, first.n)[0] for data in field(certificate, "symmetries", list)]
        for mu, change in product((first, second), changes):
            is_kept = isinstance(mu, Representation) and is_symmetry(mu, change)
            confirm(is_kept, "a model lacks one of the symmetries")
        statement += "".join(f", and both are kept by [{change}]" for change in changes)
    if plainly_within(gap, box, bound):
        return Claim(statement)
    _confirm_reached(largest_length(gap, box, bound, workers))
    return Claim(statement, RESTS_ON)


def _fields_are_apart(certificate: Json) -> Claim:
    first, second, box, models = _two_models(certificate)
    error, witness = _number(certificate, "error"), field(certificate, "witness", dict)
    x = points.point(field(witness, "point", list), first.n)
    confirm(_inside(tuple((c, c) for c in x), box), "the point is outside the box")
    length = length_beyond(difference(first, second), x, error)
    if length is None:
        raise Rejected("at the point the fields are not further apart than the error")
    stated = Enclosure.from_json(field(witness, "distance", dict))
    confirm(stated.overlaps(Enclosure.of(length)), "the distance at the point is not as stated")
    place = ", ".join(shortened(list(map(brief, x))))
    return Claim(f"at ({place}) the fields of {models} are more than {brief(error)} apart")


def _flows_are_close(certificate: Json, workers: Workers) -> Claim:
    source, values = field(certificate, "target", str), field(certificate, "values", dict)
    target, model = ExpressionField.read(source, values), _model(certificate.get("model"))
    confirm(target.n <= MAX_STATES, f"the target has more than {MAX_STATES} states")
    confirm(model.states == target.states, "the model's states are not the target's")
    box, region = (points.box(field(certificate, key, list), target.n) for key in ("box", "region"))
    [interval] = points.box([field(certificate, "time", list)], 1, "the time")
    plan, bound = _plan(field(certificate, "plan", dict), target.n), _bound(certificate)
    gain, field_error = _number(certificate, "gain"), _number(certificate, "field_error")

    confirm(sign(bound - gain * field_error) >= 0, "the bound is less than gain times field_error")
    confirm(sign(mpq(plan.margin) - bound) >= 0, "the bound exceeds the region's margin")
    gap = Gap.of(model, target)
    _confirm_reached(supremum(gap, hull(region), float_below(field_error), workers))
    # Another machine's rounding may put a ball in other cells. A finer grid then makes up for it.
    plans = (
        [plan, replace(plan, width=_FINER * plan.width)] if isinstance(plan, TubePlan) else [plan]
    )
    confirm(
        any(_confines(target, box, interval, tried, region, gain, workers) for tried in plans),
        "the region and the gain were not confirmed",
    )
    equations = target.equations + "".join(f"; {name} = {x}" for name, x in values.items())
    if len(equations) > _MOST_SHOWN:  # a part of them would pass for the whole
        equations = f"the target with fingerprint {text_fingerprint(equations)} in the certificate"
    return Claim(
        f"from every point of {written_box(box)} and for t in {written_box((interval,))}, the "
        f"flow of {described(model)} stays within {brief(bound)} of that of {equations}",
        RESTS_ON,
    )


def _confirm_reached(found: Supremum) -> None:
    if found.exhausted:
        raise Undecided(found.obstacle)
    confirm(not found.obstacle, f"the bound on the fields was not confirmed: {found.obstacle}")


def _confines(
    target: ExpressionField,
    box: Box,
    interval: tuple[Scalar, Scalar],
    plan: TubePlan | TrapPlan,
    region: Box,
    gain: Scalar,
    workers: Workers,
) -> bool:
    try:
        asked = target, hull(box), end_times(interval)
        found = (
            trapped(*asked, plan) if isinstance(plan, TrapPlan) else reach(*asked, plan, workers)
        )
    except TooCoarse:
        return False
    if not np.isfinite([*found.low, *found.high, found.gain]).all():
        return False
    swept = tuple((mpq(a), mpq(b)) for a, b in zip(found.low, found.high, strict=True))
    return _inside(swept, region) and sign(gain - mpq(found.gain)) >= 0


def _plan(data: Json, n: int) -> TubePlan | TrapPlan:
    def size(value: Any, key: str) -> float:
        x = points.number(value, f'"{key}"')
        confirm(
            isinstance(x, mpq) and 1 / _LARGEST_SIZE < x < _LARGEST_SIZE, f'"{key}" is out of range'
        )
        return float(mpq(x))

    scales = np.array([size(x, "scales") for x in field(data, "scales", list)])
    confirm(len(scales) == n and scales.min() >= 1, f'"scales" must be {n} numbers, each 1 or more')
    if "trap" in data:
        trap, margin = field(data, "trap", dict), size(field(data, "margin", str), "margin")
        confirm(n <= MAX_TRAPPED, f"a trap has at most {MAX_TRAPPED} states")
        middle, radii = _floats(trap, "middle", n), _floats(trap, "radii", n)
        confirm(radii.min() > 1 / _LARGEST_SIZE, '"radii" must be positive')
        rate, V = (
            size(field(trap, "rate", str), "rate"),
            _floats(trap, "coefficients", count(n, DEGREE)),
        )
        return TrapPlan(scales, margin, middle, radii, rate, V)
    slices = field(data, "slices", int)
    confirm(0 < slices <= _MOST_SLICES, '"slices" is out of range')
    width, margin = (size(field(data, key, str), key) for key in ("width", "margin"))
    return TubePlan(scales, width, slices, margin)


def _floats(data: Json, key: str, length: int) -> Floats:
    row = points.point(field(data, key, list), length, f'"{key}"')
    confirm(
        all(isinstance(x, mpq) and abs(x) < _LARGEST_SIZE for x in row), f'"{key}" is out of range'
    )
    return np.array([float(mpq(x)) for x in row])


def _two_models(certificate: Json) -> tuple[System, System, Box, str]:
    """Both models in the states of the first, the box, and the words for the models."""
    models = field(certificate, "models", list)
    confirm(len(models) == 2, '"models" must hold two models')
    first, second = (as_system(from_json(data), any_size=True) for data in models)
    confirm(not first.parameters and not second.parameters, "a model has parameters")
    confirm(first.n == second.n, "the models have different numbers of states")
    box, kinds = points.box(field(certificate, "box", list), first.n), _kinds(certificate)
    aligned, how = (second, "") if "coordinates" in kinds else matched(first, second, certificate)
    if kinds:
        confirm(certificate["verdict"] == "proved", "one change refutes nothing about the others")
        change, _ = read_change(field(certificate, "change", dict), first.n)
        confirm("time" in kinds or is_zero(change.speed - 1), "s is not 1, though time is fixed")
        is_still = Change.of(change.matrix, change.shift).is_identity
        confirm("coordinates" in kinds or is_still, "the change moves coordinates that are fixed")
        swept = points.box(field(certificate, "image", list), first.n, "the image")
        confirm(all(map(equal, swept, image(box, change))), "the image is not that of the box")
        aligned = pulled_back(aligned, change)
        how += f", the second pulled back by {change} from within {written_box(swept)}"
    words = f"{described(first)} and {described(second)}{how}{',' * bool(how)}"
    return first, aligned, box, words


def _kinds(certificate: Json) -> tuple[str, ...]:
    if not {"up_to", "change", "image"} & certificate.keys():
        return ()
    kinds = kinds_of_change(field(certificate, "up_to", list))
    confirm(bool(kinds), '"up_to" is empty')
    return kinds


def _model(data: Any) -> Representation:
    model = representation(data)
    confirm(not model.parameters, "a model has parameters")
    return model


def _number(certificate: Json, key: str) -> Scalar:
    x = points.number(field(certificate, key, str), f'"{key}"')
    confirm(sign(x) >= 0, f'"{key}" is negative')
    return x


def _bound(certificate: Json) -> Scalar:
    bound = _number(certificate, "bound")
    confirm(sign(_number(certificate, "error") - bound) >= 0, "the bound exceeds the error")
    return bound


def _inside(inner: Box, outer: Box) -> bool:
    pairs = zip(inner, outer, strict=True)
    return all(sign(a - low) >= 0 and sign(high - b) >= 0 for (a, b), (low, high) in pairs)
