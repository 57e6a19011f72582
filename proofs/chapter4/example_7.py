"""Example 7: the irreducible set for one hidden unit."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import ONE_HIDDEN, stated

STATEMENT = Statement(
    id="example-7",
    title="Irreducible set, one hidden unit",
    says="For n = r = 1, a representation is irreducible exactly when its hidden unit is heard, "
    "is not constant, and does not copy the visible unit up to sign.",
    section="4.3",
    order=20,
    conclusions=(
        stated(
            "set",
            """iff(irreducible(mu),
            w12 != 0 and a11 != 0 and (a10, a11) not in {(0, 1), (0, -1)})""",
            "These are conditions A, B and C in turn. Condition D needs two hidden units.",
            ONE_HIDDEN,
        ),
    ),
)
