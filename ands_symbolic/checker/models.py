"""The models in a certificate: read, fixed at its parameter values, and named in its claim."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar, cast

from ..exact.conditions import Condition
from ..exact.decide import vanishes
from ..exact.points import number
from ..exact.real import Scalar
from ..exact.vectors import differences
from ..exact.writing import brief
from ..formats.matrices import from_json
from ..model.fingerprint import fingerprint
from ..model.matching import Matching, matching
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import Json, shortened
from ..model.system import SmoothSystem
from .claim import confirm, field

Model = TypeVar("Model", Representation, Pair)
System = TypeVar("System", bound=Representation | SmoothSystem)
_MOST_WEIGHTS, _MOST_LETTERS = 60, 600
"""A claim shows a model's equations only if they fit in a few lines."""


def representation(data: Any, *, any_size: bool = False) -> Representation:
    return as_representation(from_json(data), any_size=any_size)


def network_or_pair(data: Any) -> Representation | Pair:
    model = from_json(data)
    return model if isinstance(model, Pair) else as_representation(model)


def values_in(certificate: Json) -> dict[str, Scalar]:
    """The values at which a refutation holds. A proof is for all values, so it has none."""
    if "values" not in certificate:
        return {}
    confirm(certificate["verdict"] == "refuted", "a proof cannot fix the parameters")
    values = field(certificate, "values", dict)
    return {name: number(x, f"the value of {name:.40}") for name, x in values.items()}


def at_values(model: Model, certificate: Json) -> Model:
    """The model as the evidence speaks of it. A refutation must fix every parameter."""
    values = values_in(certificate)
    if certificate["verdict"] == "proved" or not model.parameters:
        return model
    confirm(set(model.parameters) <= set(values), "a refutation needs a value for each parameter")
    return model.subs({name: values[name] for name in model.parameters})


def scope(certificate: Json, names: Iterable[str], assumptions: Iterable[Condition]) -> str:
    """The clause that says which values of the parameters a claim speaks of."""
    names = sorted(set(names))
    if not names:
        return ""
    if certificate["verdict"] == "refuted":
        values = values_in(certificate)
        return " at " + ", ".join(shortened([f"{name} = {brief(values[name])}" for name in names]))
    conditions = " and ".join(dict.fromkeys(map(str, assumptions)))
    return f" for all real {', '.join(shortened(names))}" + f" with {conditions}" * bool(conditions)


def described(model: Representation | Pair | SmoothSystem) -> str:
    """Its equations if they are short, and its fingerprint unless they show all of it."""
    if isinstance(model, SmoothSystem):
        written = "; ".join(model.equations())
        is_short = len(written) <= _MOST_LETTERS
        return f"[{written if is_short else f'n = {model.n:,}, fingerprint {fingerprint(model)}'}]"
    size = model.n if isinstance(model, Representation) else model.n + model.r
    written = str(model).replace("\n", "; ") if size * (model.n + model.r) <= _MOST_WEIGHTS else ""
    if not written or len(written) > _MOST_LETTERS:
        written = f"n = {model.n:,}, r = {model.r:,}, {model.activation}"
    elif isinstance(model, Pair) or all(map(any, model.outgoing)):
        return f"[{written}]"
    return f"[{written}, fingerprint {fingerprint(model)}]"


def matched(
    first: Representation | SmoothSystem, second: System, certificate: Json
) -> tuple[System, str]:
    """The second model in the states of the first, and the clause of a claim that says how.

    Release 0.1 recorded no matching, and went by position unless the sets of names were equal.
    """
    if "matching" in certificate:
        states = matching(first, second)
        stated = states.details().get("matching") == certificate["matching"]
        confirm(stated, "the states are not matched as it says")
    elif set(first.states) == set(second.states):
        states = Matching("name", first.states, first.states)
    else:
        states = Matching("position", first.states, second.states)
    clause = "" if states.first == states.second else f", with the states {states.clause()}"
    return cast(System, second.reordered(states.second)), clause


def equal(xs: tuple[Scalar, ...], ys: tuple[Scalar, ...]) -> bool:
    """Whether two vectors are proved equal, for all values of their parameters."""
    return xs == ys or (len(xs) == len(ys) and all(vanishes(x - y) for x, y in differences(xs, ys)))
