"""Certificates of kind ``minimal``."""

from __future__ import annotations

from collections.abc import Sequence

from ..exact.codes import codes
from ..exact.decide import is_zero
from ..exact.pacing import paced
from ..exact.real import parameters_in
from ..exact.vectors import Vector, as_key, negated, stored, stored_in
from ..model.activations import Activation
from ..model.representation import Representation
from ..model.result import Json
from .cases import CaseSplit, CheckedCase
from .claim import Claim, confirm, field
from .models import at_values, described, representation, scope
from .replay import replay


def check(certificate: Json) -> Claim:
    model = representation(certificate.get("model"), any_size=True)
    mu = at_values(model, certificate)
    where = scope(certificate, model.parameters, model.assumptions)
    if certificate["verdict"] == "refuted":
        replay(mu, [field(certificate, "step", dict)])
        return Claim(f"{described(model)} is not minimal{where}.")
    statement = f"{described(model)} is minimal{among(mu)}{where}."
    if "cases" not in certificate:
        return Claim(statement, confirm_irreducible(mu))
    split = CaseSplit(certificate, mu.assumptions)
    theorems = {x for case in split.cases for x in confirm_irreducible_in(case, case.model(mu))}
    return Claim(statement, (*theorems, *split.rests_on))


def confirm_irreducible_in(case: CheckedCase, mu: Representation) -> tuple[str, ...]:
    """As ``confirm_irreducible``, throughout a case."""
    if not mu.r:
        return ()
    confirm_theorem(mu.g)
    for w in mu.outgoing:
        case.confirm_nonzero(w, "a hidden unit sends nothing in a case")
    case.confirm_distinct(mu.arguments)
    return (mu.g.minimality,)


def among(mu: Representation) -> str:
    """With another activation, a model may need fewer hidden units."""
    return f" among {mu.activation} models" if mu.r else ""


def confirm_irreducible(mu: Representation) -> tuple[str, ...]:
    """Conditions A-D, and the result by which they give minimality."""
    if mu.parameters:
        _confirm_numbers(mu.outgoing)
    columns = paced(mu.outgoing, cost=mu.n)
    confirm(
        not any(all(map(is_zero, filter(None, stored(w)))) for w in columns),
        "a hidden unit sends nothing",
    )
    if mu.r:
        confirm_lemma(mu.g, mu.arguments)
    return (mu.g.minimality,) if mu.r else ()


def confirm_theorem(g: Activation) -> None:
    """That Lemma 4.3 speaks of this activation."""
    lacking = g.lacks_independence("its claim")
    confirm(not lacking, lacking)


def confirm_lemma(g: Activation, rows: Sequence[Vector]) -> None:
    """That Lemma 4.3 applies: to g, and as no function is constant and no two agree up to sign."""
    confirm_theorem(g)
    labels = codes(rows)
    if labels is not rows:
        _confirm_numbers(rows)
    classes = set()
    for row in paced(labels, cost=4 * len(rows[0]) if rows else 1):
        confirm(any(stored(row[1:])), "one of the affine functions is constant")
        classes.add(as_key(row if next(filter(None, stored(row))) > 0 else negated(row)))
    confirm(len(classes) == len(rows), "two of the affine functions agree up to sign")


def _confirm_numbers(rows: Sequence[Vector]) -> None:
    found = parameters_in(stored_in(rows))
    confirm(not found, "with parameters in the units, this cannot be confirmed for all values")
