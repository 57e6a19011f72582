"""Example 8: the irreducible set for two hidden units."""

from ands_symbolic.proofs.printed import TWO_HIDDEN, checked

from ...claims.reals import Comparison
from ...claims.representations import IrreducibleSet
from ...logic.statements import Statement

STATEMENT = Statement(
    id="example-8",
    title="Irreducible set, two hidden units",
    says="For n = 1 and r = 2, a representation is irreducible exactly when each hidden unit "
    "meets the conditions of Example 7, and the two are neither equal nor opposite.",
    section="4.3",
    order=30,
    conclusions=(
        checked(
            "set",
            IrreducibleSet(
                TWO_HIDDEN,
                (
                    Comparison("w12", "!=", "0"),
                    Comparison("w13", "!=", "0"),
                    Comparison("a11", "!=", "0"),
                    Comparison("a21", "!=", "0"),
                    Comparison("a10, a11", "!=±", "0, 1"),
                    Comparison("a20, a21", "!=±", "0, 1"),
                    Comparison("a10, a11", "!=±", "a20, a21"),
                ),
            ),
            "The four lines are conditions A, B, C and D in turn.",
        ),
    ),
)
