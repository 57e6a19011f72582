"""Certificates of kind ``reduce``."""

from __future__ import annotations

from itertools import pairwise

from ..exact.decide import sign
from ..exact.pacing import paced
from ..exact.reading import Vector
from ..exact.real import ZERO
from ..model.result import Json
from .claim import Claim, confirm, field
from .minimality import among, confirm_irreducible
from .models import described, representation, scope
from .replay import confirm_same, replay


def check(certificate: Json) -> Claim:
    confirm(certificate["verdict"] == "proved", "a reduction cannot be refuted")
    mu, nu = representation(certificate.get("model")), representation(certificate.get("reduced"))
    confirm(mu.states == nu.states, "the two models name their states differently")
    steps, symmetry = field(certificate, "steps", list), field(certificate, "symmetry", dict)
    confirm_same(replay(mu, steps, symmetry), nu)
    rests_on = confirm_irreducible(nu)
    zero = (ZERO,) * nu.n
    columns, neighbours = paced(nu.outgoing, 4 * nu.n), paced(pairwise(nu.a), 4 * nu.n)
    confirm(all(_before(zero, w) for w in columns), "an outgoing column is not positive")
    confirm(all(_before(*rows) for rows in neighbours), "the rows of A do not rise")
    where = scope(certificate, mu.parameters + nu.parameters, mu.assumptions + nu.assumptions)
    statement = f"{described(nu)} is the minimal model in B^n of {described(mu)}{among(nu)}{where}."
    return Claim(statement, rests_on)


def _before(xs: Vector, ys: Vector) -> bool:
    """The strict lexicographic order of section 5.1."""
    for x, y in zip(xs, ys, strict=True):
        if x != y and (side := sign(y - x)):
            return side > 0
    return False
