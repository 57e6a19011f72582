"""Small changes of the weights cannot make different things equal."""

from ands_symbolic.proofs.writing import compute, deduce

from ...logic.statements import Statement

STATEMENT = Statement(
    id="small-changes",
    title="What differs stays different",
    says="A column that is not 0 stays so under small enough changes, and so does the slope of an "
    "affine function. Two affine functions that are neither equal nor opposite stay so too. A "
    "margin ε that serves for this may always be made smaller.",
    section="4.4",
    order=52,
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
            """forall(f, f1, implies(
                not alike(f, f1), exists(epsilon, epsilon > 0 and clear(f, f1, epsilon))))""",
            "Take the smaller of the margins from f₁ and from -f₁. This will keep C and D.",
            "rows-differ[f=f, f1=f1]; rows-differ[f=f, f1=-f1]; opposites[f=f1]; wider; "
            "sign-equivalence; clearance[f=f, f1=f1]",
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
