"""Different affine functions stay different under small changes."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

STAY_DIFFERENT = "forall(f2, f3, implies(near(f, f2, {0}), near(f1, f3, {0}), f2 != f3))"

STATEMENT = Statement(
    id="rows-differ",
    title="Different rows stay different",
    says="If two affine functions differ, there is an ε > 0 such that they still do after each "
    "coefficient has moved by less than ε.",
    section="4.4",
    order=51,
    fixed="f, f1",
    hypotheses=given(different="f != f1"),
    steps=(
        compute(
            "coefficients",
            "forall(f2, f2 == beside(offset(f2), transpose(transpose(slope(f2)))))",
            "An affine function is no more than its bias and the column of its slope.",
        ),
        choose(
            "half",
            "delta",
            "delta == abs(offset(f) - offset(f1)) / 2",
            "Take half the difference of the biases.",
        ),
        deduce(
            "by-the-biases",
            f"implies(offset(f) != offset(f1), delta > 0 and {STAY_DIFFERENT.format('delta')})",
            "If they differ, that margin serves.",
            "half; near-rows; absolute-value[t=offset(f) - offset(f1)]",
        ),
        suppose("same-bias", "offset(f) == offset(f1)", "Now let the biases agree."),
        choose(
            "slopes",
            "delta1",
            """delta1 > 0 and forall(x1, y1, implies(near(transpose(slope(f)), x1, delta1),
                near(transpose(slope(f1)), y1, delta1), x1 != y1))""",
            "Then the slopes differ, and as columns they have a margin.",
            "same-bias; different; coefficients[f2=f]; coefficients[f2=f1]; "
            "columns-differ[x=transpose(slope(f)), y=transpose(slope(f1))]",
        ),
        deduce(
            "by-the-slopes",
            "delta1 > 0 and " + STAY_DIFFERENT.format("delta1"),
            "It serves for the functions.",
            "slopes; near-rows",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"exists(epsilon, epsilon > 0 and {STAY_DIFFERENT.format('epsilon')})",
            "So there is a margin in both cases.",
            "by-the-biases; by-the-slopes",
            closes="same-bias",
        ),
    ),
)
