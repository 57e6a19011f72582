"""Certificates of kind ``equiv``."""

from __future__ import annotations

from ..exact.balls import ball_sign
from ..exact.enclosure import Enclosure
from ..exact.points import point
from ..exact.sums import tanh_sum
from ..exact.vectors import Matrix, added, negated, zeros
from ..model.representation import Representation, in_one_activation
from ..model.result import Json
from .cases import CaseSplit
from .claim import Claim, confirm, field
from .models import at_values, described, matched, representation, scope
from .replay import confirm_same, replay


def check(certificate: Json) -> Claim:
    models = field(certificate, "models", list)
    confirm(len(models) == 2, "it must hold two models")
    first, second = (representation(model, any_size=True) for model in models)
    mu, nu, how = first, second, ""
    if mu.n == nu.n:
        nu, how = matched(first, second, certificate)
        mu, nu = at_values(mu, certificate), at_values(nu, certificate)
    rests_on: tuple[str, ...] = ()
    if "cases" in certificate:
        rests_on = _confirm_cases(mu, nu, certificate)
    elif certificate["verdict"] == "proved":
        _confirm_equal(mu, nu, certificate)
    elif mu.n == nu.n:
        _confirm_gap(mu, nu, field(certificate, "witness", dict))
    relation = "the same A-NDS" if certificate["verdict"] == "proved" else "different A-NDSs"
    names = first.parameters + second.parameters if mu.n == nu.n else ()
    where = scope(certificate, names, first.assumptions + second.assumptions)
    return Claim(
        f"{described(first)} and {described(second)} give {relation}{where}{how}.", rests_on
    )


def _confirm_equal(mu: Representation, nu: Representation, certificate: Json) -> None:
    mu, nu = in_one_activation(mu, nu)
    steps = field(certificate, "steps", list)
    confirm(list(map(type, steps)) == [list, list], "it must hold a list of steps for each model")
    confirm_same(replay(mu, steps[0], field(certificate, "symmetry", dict)), replay(nu, steps[1]))


def _confirm_cases(mu: Representation, nu: Representation, certificate: Json) -> tuple[str, ...]:
    """In each case, the steps take the first field minus the second to nothing."""
    split, start = CaseSplit(certificate, mu.assumptions + nu.assumptions), mu.n + 1
    mu, nu = in_one_activation(mu, nu)
    confirm((mu.n, mu.activation) == (nu.n, nu.activation), "the models cannot be subtracted")

    def minus(left: Matrix, right: Matrix) -> Matrix:
        return tuple(added(x, y, -1) for x, y in zip(left, right, strict=True))

    gap = mu.replace(
        linear=minus(mu.linear, nu.linear),
        w=(*minus(mu.w[:start], nu.w[:start]), *mu.outgoing, *map(negated, nu.outgoing)),
        a=mu.a + nu.a,
    )
    for case in split.cases:
        left = replay(case.model(gap), field(case.entry, "steps", list), equal=case.equal)
        is_gone = all(case.equal(row, zeros(mu.n)) for row in left.linear + left.w)
        confirm(is_gone, "the steps leave a difference")
    return split.rests_on


def _confirm_gap(mu: Representation, nu: Representation, witness: Json) -> None:
    x, i = point(field(witness, "point", list), mu.n), field(witness, "component", int)
    confirm(1 <= i <= mu.n, f"the component must be from 1 to {mu.n}")
    (ours, terms), (theirs, others) = mu.tanh_terms(i - 1, x), nu.tanh_terms(i - 1, x)
    gap = tanh_sum(ours - theirs, [*terms, *((-c, u) for c, u in others)])
    confirm(ball_sign(gap) is not None, "the fields agree at the witness's point")
    stated = Enclosure.from_json(witness.get("gap")).ball()
    confirm(gap.overlaps(stated), "the gap at the witness's point is not the one stated")
