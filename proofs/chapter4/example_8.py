"""Example 8: the irreducible set for two hidden units."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import TWO_HIDDEN, stated

STATEMENT = Statement(
    id="example-8",
    title="Irreducible set, two hidden units",
    says="For n = 1 and r = 2, a representation is irreducible exactly when each hidden unit "
    "meets the conditions of Example 7, and the two are neither equal nor opposite.",
    section="4.3",
    order=30,
    conclusions=(
        stated(
            "set",
            """iff(irreducible(mu),
            w12 != 0 and w13 != 0 and a11 != 0 and a21 != 0
            and (a10, a11) not in {(0, 1), (0, -1)} and (a20, a21) not in {(0, 1), (0, -1)}
            and (a10, a11) not in {(a20, a21), (-a20, -a21)})""",
            "These are conditions A, B, C and D in turn.",
            TWO_HIDDEN,
        ),
    ),
)
