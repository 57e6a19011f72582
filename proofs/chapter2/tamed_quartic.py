"""The repair of Erratum 6: the quartic of section 2.3, divided by 1 + x⁴."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import deduce

COMPLETE = "forall(Z, implies(forall(p, i, Z(p)[i] == tamed(p[i])), complete(Z)))"
ZEROS = "forall(t, iff(tamed(t) == 0, t == -2 or t == -1 or t == 1 or t == 2))"

STATEMENT = Statement(
    id="tamed-quartic",
    title="A system with four equilibria",
    says="The field x' = (x² - 1)(x² - 4)/(1 + x⁴) is complete, and its equilibria are ±1 and ±2.",
    section="2.3",
    order=7,
    steps=(
        deduce(
            "bounded",
            "forall(t, -5 <= tamed(t) <= 5)",
            "The quartic is never more than five times 1 + t⁴ in size.",
            "quartic-quotient[t=t]",
        ),
    ),
    conclusions=(
        deduce(
            "complete",
            COMPLETE,
            "So the field is bounded, and therefore complete.",
            "bounded; bounded-fields[Z=Z, c=5]",
        ),
        deduce("zeros", ZEROS, "The division changes no zero.", "quartic-quotient[t=t]"),
    ),
    notes=(
        "The claim is for any number of coordinates that each obey this equation; section 2.3 "
        "has one. Z ranges over smooth fields. That this quotient of polynomials is one, as its "
        "denominator is never 0, is not part of the formal claim.",
    ),
)
