"""Certificates of kind ``change``: whether a change carries one model to another."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..exact.decide import by_value, is_zero, sign
from ..exact.linear import identity
from ..exact.points import number
from ..exact.real import ONE, Scalar
from ..model import change_display
from ..model.change import Change
from ..model.representation import Representation
from ..model.result import Json
from .changes.forms import ReducedField, agree, confirm_independence, induced, normal_form
from .changes.invariants import of_model
from .changes.reading import read_change
from .changes.systems import are_dissimilar, is_nilpotent
from .changes.trees import MatchingTree
from .claim import Claim, Rejected, confirm, field
from .models import at_values, described, matched, representation, scope


@dataclass(frozen=True)
class TwoModels:
    """What a certificate speaks of."""

    given: tuple[Representation, Representation]
    mu: Representation
    nu: Representation
    """The models at the values of a refutation, and with states paired if only time may change."""
    pairing: str
    moves_states: bool
    moves_time: bool

    @classmethod
    def read(cls, certificate: Json) -> TwoModels:
        models, up_to = field(certificate, "models", list), field(certificate, "up_to", list)
        confirm(len(models) == 2, "it must hold two models")
        is_known = bool(up_to) and all(word in ("coordinates", "time") for word in up_to)
        confirm(is_known, '"up_to" must list "coordinates", "time" or both')
        first, second = map(representation, models)
        mu, nu, pairing = first, second, ""
        if mu.n == nu.n:
            if "coordinates" not in up_to:
                nu, pairing = matched(first, second, certificate)
            mu, nu = at_values(mu, certificate), at_values(nu, certificate)
        return cls((first, second), mu, nu, pairing, "coordinates" in up_to, "time" in up_to)

    @property
    def notion(self) -> str:
        return " and ".join(["coordinates"] * self.moves_states + ["time"] * self.moves_time)

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(x for mu in self.given for x in mu.parameters if self.mu.n == self.nu.n)

    def change(self, certificate: Json) -> tuple[Change, tuple[str, ...]]:
        confirm(self.mu.n == self.nu.n, "the models have different numbers of states")
        assumptions = self.mu.assumptions + self.nu.assumptions
        entry = field(certificate, "change", dict)
        return read_change(entry, self.mu.n, self.parameters, assumptions)


def check(certificate: Json) -> Claim:
    models = TwoModels.read(certificate)
    (first, second), mu, nu = models.given, models.mu, models.nu
    where = scope(certificate, models.parameters, first.assumptions + second.assumptions)
    ending = f"carries {described(first)} to {described(second)}{where}{models.pairing}."
    if certificate["verdict"] == "refuted":
        rests_on = _confirm_obstacle(models, field(certificate, "obstacle", dict))
        return Claim(f"no change of {models.notion} {ending}", rests_on)
    change, rests_on = models.change(certificate)
    confirm(models.moves_time or agree([(change.speed,)], [(ONE,)]), "the change is one of time")
    is_still = agree(change.rows, Change.identity(mu.n).rows)
    confirm(models.moves_states or is_still, "the change is one of coordinates")
    carries = induced(normal_form(mu), normal_form(nu), change) is not None
    confirm(carries, "the change does not carry the first model to the second")
    shown = change_display.summary(change, mu.states, nu.states)
    shown = shown if models.moves_states else change_display.equations(change)[mu.n :] or ["s = 1"]
    return Claim(f"the change of {models.notion} [{'; '.join(shown)}] {ending}", rests_on)


def _confirm_obstacle(models: TwoModels, obstacle: Json) -> tuple[str, ...]:
    kind = field(obstacle, "kind", str)
    if kind == "states" or models.mu.n != models.nu.n:
        confirm(models.mu.n != models.nu.n, "the models have equally many states")
        return ()
    first, second = normal_form(models.mu), normal_form(models.nu)
    rests_on = confirm_independence(first, second)
    if kind == "units":
        confirm(first.r != second.r, "the normal forms have equally many units")
    elif kind == "time":
        confirm(not models.moves_states, "a change of time alone is not all that it must rule out")
        confirm(not _are_proportional(first, second), "a change of time carries one to the other")
    else:
        _confirm_at_speed(first, second, forced_speed(models, first, second, obstacle), obstacle)
    return rests_on


def forced_speed(
    models: TwoModels, first: ReducedField, second: ReducedField, obstacle: Json
) -> Scalar | None:
    """The only s that a change can have, or None if the certificate leaves it open."""
    if not models.moves_time:
        return ONE
    if obstacle.get("scale") is None:
        return None
    scale = field(obstacle, "scale", dict)
    s = number(field(scale, "s", str), "s")
    degree, ours, theirs = totals(field(scale, "total", dict), first, second)
    is_forced = degree > 0 and sign(s) > 0 and not is_zero(ours)
    confirm(is_forced and is_zero(s**degree * ours - theirs), "its total does not fix that s")
    return s


def totals(entry: Any, first: ReducedField, second: ReducedField) -> tuple[int, Scalar, Scalar]:
    """The degree of a total, and its value in each form."""
    return *of_model(entry, first), of_model(entry, second)[1]


def _confirm_at_speed(
    first: ReducedField, second: ReducedField, s: Scalar | None, obstacle: Json
) -> None:
    match obstacle["kind"]:
        case "total":
            degree, ours, theirs = totals(field(obstacle, "total", dict), first, second)
            agrees = sign(ours) == sign(theirs) if s is None else is_zero(s**degree * ours - theirs)
            confirm(not agrees, "the total that it names agrees")
        case "similarity":
            confirm(s is not None or is_nilpotent(first), "the linear parts depend on the open s")
            differ = are_dissimilar(first, second, ONE if s is None else s)
            confirm(differ, "the linear parts are similar")
        case "matchings":
            MatchingTree(first, second, s, obstacle).confirm_no_change()
        case _:
            raise Rejected("it names an obstacle that is not known")


def _are_proportional(first: ReducedField, second: ReducedField) -> bool:
    """Whether Y = s X for some s > 0. That s is the ratio of their largest coefficients."""

    def largest(form: ReducedField) -> Scalar:
        entries = set(chain(*form.affine, *form.columns))
        return max(max(entries, key=by_value), -min(entries, key=by_value), key=by_value)

    ours, theirs = largest(first), largest(second)
    if is_zero(ours) or is_zero(theirs):
        return is_zero(ours) and is_zero(theirs)
    return induced(first, second, Change.of(identity(first.n), None, theirs / ours)) is not None
