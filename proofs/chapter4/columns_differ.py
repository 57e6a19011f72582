"""Different columns stay different under small changes."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given

STAY_DIFFERENT = "forall(x1, y1, implies(near(x, x1, {0}), near(y, y1, {0}), x1 != y1))"

STATEMENT = Statement(
    id="columns-differ",
    title="Different columns stay different",
    says="If two columns differ, there is an ε > 0 such that they still do after each entry has "
    "moved by less than ε.",
    section="4.4",
    order=51,
    fixed="x, y",
    hypotheses=given(different="x != y"),
    steps=(
        choose(
            "place",
            "alpha",
            "x[alpha] != y[alpha]",
            "They differ in some entry.",
            "different; equal-points[x=x, y=y]",
        ),
        choose(
            "half",
            "delta",
            "delta == abs(x[alpha] - y[alpha]) / 2 and delta > 0",
            "Take half of that difference.",
            "place; absolute-value[t=x[alpha] - y[alpha]]",
        ),
        deduce(
            "serves",
            "delta > 0 and " + STAY_DIFFERENT.format("delta"),
            "Two numbers cannot meet if each moves by less than half their distance.",
            "half; near-columns; absolute-value[t=x[alpha] - y[alpha]]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"exists(epsilon, epsilon > 0 and {STAY_DIFFERENT.format('epsilon')})",
            "So that is such a margin.",
            "serves",
        ),
    ),
)
