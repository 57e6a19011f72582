"""Small changes of the weights cannot make different things equal."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, suppose

STATEMENT = Statement(
    id="small-changes",
    title="What differs stays different",
    says="A column that is not 0 stays so under small enough changes, and so does the slope of an "
    "affine function. Two affine functions that are neither equal nor opposite stay so too. A "
    "margin ε that serves for this may always be made smaller.",
    section="4.4",
    order=52,
    fixed="f4, f5",
    steps=(
        compute(
            "signs",
            """forall(f, alpha, offset(-f) == -offset(f)
                and transpose(slope(-f))[alpha] == -transpose(slope(f))[alpha])""",
            "The opposite function has the opposite coefficients.",
        ),
        deduce(
            "opposites",
            "forall(f, f1, epsilon, implies(near(f, f1, epsilon), near(-f, -f1, epsilon)))",
            "So the opposites of near functions are near.",
            "signs[f=f]; signs[f=f1]; near-rows; near-columns",
        ),
        deduce(
            "wider",
            """forall(epsilon, delta, implies(delta <= epsilon,
                forall(x, y, implies(near(x, y, delta), near(x, y, epsilon)))
                and forall(f, f1, implies(near(f, f1, delta), near(f, f1, epsilon)))))""",
            "What is within δ is within any larger ε.",
            "near-columns; near-rows",
        ),
        deduce(
            "in-place",
            "forall(x, epsilon, implies(epsilon > 0, near(x, x, epsilon)))",
            "A column that does not move is within every ε of itself.",
            "near-columns[x=x, y=x, epsilon=epsilon]",
        ),
        compute(
            "no-slope",
            "forall(f, implies(slope(f) == 0, transpose(slope(f)) == 0))",
            "A row of zeros is a column of zeros.",
        ),
        compute(
            "no-column",
            """forall(f, x, implies(
                x == 0, transpose(x) == 0 and transpose(transpose(slope(f))) == slope(f)))""",
            "And conversely.",
        ),
        suppose("apart", "not alike(f4, f5)", "Let two functions be neither equal nor opposite."),
        choose(
            "margins",
            "epsilon1, epsilon2",
            """epsilon1 > 0 and epsilon2 > 0 and forall(f2, f3,
                implies(near(f4, f2, epsilon1), near(f5, f3, epsilon1), f2 != f3)
                and implies(near(f4, f2, epsilon2), near(-f5, f3, epsilon2), f2 != f3))""",
            "One margin keeps them from being equal, and another from being opposite.",
            "apart; sign-equivalence[f=f4, f1=f5]; rows-differ[f=f4, f1=f5]; "
            "rows-differ[f=f4, f1=-f5]",
        ),
        choose(
            "least",
            "delta1",
            "delta1 > 0 and delta1 <= epsilon1 and delta1 <= epsilon2",
            "Take the smaller of the two.",
            "margins",
        ),
        deduce(
            "both-margins",
            "delta1 > 0 and clear(f4, f5, delta1)",
            "It keeps them from both.",
            "margins; least; opposites[f=f5]; wider[epsilon=epsilon1, delta=delta1]; "
            "wider[epsilon=epsilon2, delta=delta1]; sign-equivalence; "
            "clearance[f=f4, f1=f5, epsilon=delta1]",
        ),
    ),
    conclusions=(
        deduce(
            "weights",
            """forall(x, implies(x != 0, exists(epsilon,
                epsilon > 0 and forall(y, implies(near(x, y, epsilon), y != 0)))))""",
            "Compare a column with 0, which stays in place. This will keep condition A.",
            "columns-differ[x=x, y=0]; in-place[x=0]",
        ),
        deduce(
            "slopes",
            """forall(f, implies(slope(f) != 0, exists(epsilon,
                epsilon > 0 and forall(f1, implies(near(f, f1, epsilon), slope(f1) != 0)))))""",
            "The same holds for a slope. This will keep condition B.",
            "weights[x=transpose(slope(f))]; near-rows[f=f]; no-slope; "
            "no-column[f=f, x=transpose(slope(f))]",
        ),
        deduce(
            "unalike",
            "implies(not alike(f4, f5), exists(epsilon, epsilon > 0 and clear(f4, f5, epsilon)))",
            "So two functions that are not sign-equivalent are clear of each other. This will "
            "keep conditions C and D.",
            "both-margins",
            closes="apart",
        ),
        deduce(
            "smaller-margin",
            """forall(epsilon, delta, f, f1, implies(
                delta <= epsilon, clear(f, f1, epsilon), clear(f, f1, delta)))""",
            "A smaller margin allows fewer changes.",
            "wider[epsilon=epsilon, delta=delta]; clearance[f=f, f1=f1]",
        ),
        deduce(
            "nearer",
            """forall(epsilon, delta, mu, nu, implies(
                delta <= epsilon, near(mu, nu, delta), near(mu, nu, epsilon)))""",
            "That goes for whole representations too.",
            "wider[epsilon=epsilon, delta=delta]; near-representations[mu=mu, nu=nu]",
        ),
    ),
)
