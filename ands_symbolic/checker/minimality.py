"""Certificates of kind ``minimal``."""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.codes import codes
from ..exact.decide import is_zero
from ..exact.reading import Vector
from ..exact.real import parameters
from ..model.representation import Representation
from ..model.verdict import Json
from .claim import Claim, confirm, field
from .models import at_values, described, representation, scope
from .replay import opposite, replay

SUSSMANN = "Lemma 4.3 (Sussmann)"


def check(certificate: Json) -> Claim:
    model = representation(certificate.get("model"))
    mu = at_values(model, certificate)
    where = scope(certificate, model.parameters, model.assumptions)
    if certificate["verdict"] == "refuted":
        replay(mu, [field(certificate, "step", dict)])
        return Claim(f"{described(model)} is not minimal{where}.")
    return Claim(f"{described(model)} is minimal{where}.", confirm_irreducible(mu))


def confirm_irreducible(mu: Representation) -> tuple[str, ...]:
    """Conditions A-D, and the result by which they give minimality."""
    if mu.parameters:
        _confirm_numbers(mu.outgoing)
    confirm(not any(all(map(is_zero, w)) for w in mu.outgoing), "a hidden unit sends nothing")
    confirm_distinct(mu.arguments)
    return (f"Corollary 4.5, by {SUSSMANN}",) if mu.r else ()


def confirm_distinct(rows: Sequence[Vector]) -> None:
    """The hypotheses of Lemma 4.3: no function is constant, and no two agree up to sign."""
    labels = codes(rows)
    if labels is not rows:
        _confirm_numbers(rows)
    confirm(all(any(row[1:]) for row in labels), "one of the affine functions is constant")
    classes = {max(row, opposite(row)) for row in labels}
    confirm(len(classes) == len(rows), "two of the affine functions agree up to sign")


def _confirm_numbers(rows: Sequence[Vector]) -> None:
    found = any(parameters(x) for row in rows for x in row)
    confirm(not found, "with parameters in the units, this cannot be confirmed for all values")
