"""Certificates of kind ``reduce``."""

from __future__ import annotations

from itertools import pairwise

from ..exact.decide import sign
from ..exact.functions import domain_of
from ..exact.pacing import paced
from ..exact.real import ZERO
from ..exact.regions import meet
from ..exact.vectors import Vector, differences, zeros
from ..model.representation import Representation
from ..model.result import Json, shortened
from .cases import CaseSplit
from .claim import Claim, confirm, field
from .minimality import among, confirm_irreducible, confirm_irreducible_in
from .models import described, representation, scope
from .replay import confirm_same, replay


def check(certificate: Json) -> Claim:
    confirm(certificate["verdict"] == "proved", "a reduction cannot be refuted")
    if "cases" in certificate:
        return _check_cases(representation(certificate.get("model")), certificate)
    mu, nu = (representation(certificate.get(key), any_size=True) for key in ("model", "reduced"))
    confirm(mu.states == nu.states, "the two models name their states differently")
    steps, symmetry = field(certificate, "steps", list), field(certificate, "symmetry", dict)
    confirm_same(replay(mu, steps, symmetry), nu)
    rests_on = confirm_irreducible(nu)
    zero = zeros(nu.n)
    columns, neighbours = paced(nu.outgoing, 4 * nu.n), paced(pairwise(nu.a), 4 * nu.n)
    confirm(all(_before(zero, w) for w in columns), "an outgoing column is not positive")
    confirm(all(_before(*rows) for rows in neighbours), "the rows of A do not rise")
    where = scope(certificate, mu.parameters + nu.parameters, mu.assumptions + nu.assumptions)
    statement = f"{described(nu)} is the minimal model in B^n of {described(mu)}{among(nu)}{where}."
    return Claim(statement, rests_on)


def _check_cases(mu: Representation, certificate: Json) -> Claim:
    split, parts = CaseSplit(certificate, mu.assumptions), []
    theorems: set[str] = set()
    for case in split.cases:
        stated, symmetry = representation(case.entry.get("model")), case.entry.get("symmetry")
        confirm(mu.states == stated.states, "the two models name their states differently")
        entries = (x for row in (*stated.linear, *stated.w, *stated.a) for x in row)
        defined = meet(c for x in entries for c in domain_of(x))
        case.confirm_always(defined, "a reduced model is undefined somewhere in its case")
        nu = replay(case.model(mu), field(case.entry, "steps", list), symmetry, case.equal)
        confirm_same(nu, case.model(stated), case.equal)
        theorems.update(confirm_irreducible_in(case, nu))
        if symmetry is not None:
            for pair in (*(((ZERO,) * nu.n, w) for w in nu.outgoing), *pairwise(nu.a)):
                case.confirm_before(*pair, "a reduced model is not in B^n throughout its case")
        parts.append(f"if {case}, {described(stated)}{' in B^n' * (symmetry is not None)}")
    where = scope(certificate, mu.parameters, mu.assumptions)
    statement = f"a minimal model of {described(mu)}{among(mu)} is,{where}: "
    return Claim(statement + "; ".join(shortened(parts)) + ".", (*theorems, *split.rests_on))


def _before(xs: Vector, ys: Vector) -> bool:
    """The strict lexicographic order of section 5.1."""
    for x, y in differences(xs, ys):
        if side := sign(y - x):
            return side > 0
    return False
