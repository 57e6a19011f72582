"""What a network may have to be. Each test says why it fails, or gives None."""

from __future__ import annotations

from ...algebra.equivalence import equivalent
from ...algebra.irreducibility import violations
from ...algebra.ordering import ordering
from ...exact.decide import sign
from ...model.representation import Representation
from ...runtime.errors import Undecided
from .wording import argument, joined, tidy, unit, value, vector, visible_part

CONDITIONS = "A: no unit is dead. B: none is constant. C: none is ±x. D: no two are ± each other."


def failing(mu: Representation) -> set[str]:
    return {violation.condition for violation in violations(mu)}


def why_it_holds(mu: Representation, condition: str) -> str:
    if not mu.r:
        return f"{condition} holds: there are no hidden units."
    arguments = joined(argument(mu, k) for k in range(1, mu.r + 1))
    return (
        f"{condition} holds: "
        + {
            "A": f"every unit sends something ({joined(map(vector, mu.outgoing))}).",
            "B": f"no argument is constant ({arguments}).",
            "C": f"no argument is exactly ±{' or ±'.join(mu.states)} ({arguments}).",
            "D": f"no two arguments are equal or opposite ({arguments}).",
        }[condition]
    )


def exactly_failing(mu: Representation, conditions: set[str]) -> str | None:
    if held := sorted(conditions - failing(mu)):
        return why_it_holds(mu, held[0])
    for violation in violations(mu):
        if violation.condition not in conditions:
            terms = joined(f"[{k}] {unit(mu, k)}" for k in violation.units)
            return f"Condition {violation.condition} fails at {terms}."
    return None


def same_field(mu: Representation, other: Representation) -> str | None:
    verdict = equivalent(other, mu, timeout=10)
    if verdict.status == "unknown":
        raise Undecided(verdict.reason.rstrip("."))
    if not (witness := verdict.witness):
        return None
    mine, given = (m.field(witness._point)[witness.component - 1] for m in (other, mu))
    term = "the bias" if witness.term == "1" else f"the weight of {tidy(witness.term)}"
    leak = " Every field has the leak -x." * (witness.term == "x")
    return (
        f"At x = {vector(witness._point)}, your field is {value(mine)} and that of μ is "
        f"{value(given)}: {term} is off by {value(witness._excess)}.{leak}"
    )


def same_weights(got: Representation, wanted: Representation, whose: str) -> str | None:
    """``whose`` names the wanted network. Only the first difference is given away."""
    if got.r != wanted.r:
        return f"That has {got.r} hidden units, and {whose} has {wanted.r}."
    for k in range(1, got.r + 1):
        if _alone(got, k) != _alone(wanted, k):
            return f"Unit {k} comes out as {unit(got, k)}, but in {whose} it is {unit(wanted, k)}."
    return None if got == wanted else f"In {whose}, {', '.join(visible_part(wanted))}."


def _alone(mu: Representation, k: int) -> Representation:
    nothing = tuple(0 * x for x in mu.w[0])
    return mu.replace(w=(*[nothing] * (mu.n + 1), mu.outgoing[k - 1]), a=(mu.a[k - 1],))


def positive(mu: Representation) -> str | None:
    """Membership of the set C of section 5.1."""
    if fault := exactly_failing(mu, set()):
        return fault
    for k, w in enumerate(mu.outgoing, 1):
        if next(filter(None, map(sign, w))) < 0:
            return f"Unit {k} is then {unit(mu, k)}, whose first nonzero weight is negative."
    return None


def canonical(mu: Representation) -> str | None:
    """Membership of B."""
    if fault := positive(mu):
        return fault
    places = ordering(mu).permutation
    for k in range(1, mu.r):
        if places[k - 1] > places[k]:
            rows = f"{vector(mu.a[k - 1])} and {vector(mu.a[k])}"
            return f"Rows {k} and {k + 1} of A, bias first, are then {rows}, which do not increase."
    return None
