"""A sum of logistic terms is a sum of tanh terms, plus a constant."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import compute, deduce, given, suppose

REWRITTEN = """forall(y,
    logistic_total(S, d, 2 * c * y) == total(U, y) + weight_total(S, d) / 2)"""

STATEMENT = Statement(
    id="logistic-sums",
    title="Logistic sums as tanh sums",
    says="Halve the weights and biases of d logistic terms, and multiply their slopes by c. With "
    "tanh, these new terms give at y what the old ones give at 2cy, less half the old weights.",
    section="5.2",
    order=140,
    fixed="S, U, c, d",
    hypotheses=given(halves="size(U) == d and rescaled(S, U, 1 / 2, c)"),
    induction="d",
    steps=(
        compute("zero", "forall(v, implies(v == 0, v + v / 2 == 0))", "Zeros add up to 0."),
        deduce(
            "no-terms",
            f"implies(d <= 0, {REWRITTEN})",
            "With no terms, all three sums are 0.",
            "halves; sizes; empty-sum; zero[v=0]; logistic-sum[S=S, d=d]; weight-sum[S=S, d=d]",
        ),
        suppose("some-terms", "d >= 1", "Now let there be some terms."),
        deduce(
            "earlier",
            """forall(y, logistic_total(S, d - 1, 2 * c * y)
                == total(drop(U, d), y) + weight_total(S, d - 1) / 2)""",
            "By induction it holds without the last.",
            "some-terms; halves; dropping[S=U, l=d]; rescaling[S=S, rho=1 / 2, c=c]; "
            "induction[S=S, U=drop(U, d), c=c, d=d - 1]",
        ),
        compute(
            "one-more",
            """forall(f, v, x, b, y,
                (x + b / 2) + logistic(value(f, 2 * c * y)) * v
                == (x + tanh(value(stretched(f, 1 / 2, c), y)) * (1 / 2 * v)) + (b + v) / 2)""",
            "A logistic term is half its weight, plus a tanh term with half the argument.",
            "sigmoids/as-tanh; stretching",
        ),
        deduce(
            "with-the-last",
            REWRITTEN,
            "Add the last term to both sides.",
            "some-terms; halves; earlier[y=y]; rescaling[S=S, U=U, rho=1 / 2, c=c]; "
            "one-more[f=argument(S, d), v=weight(S, d), x=total(drop(U, d), y), "
            "b=weight_total(S, d - 1), y=y]; taking-out[S=U, l=d, x=y]; one-term[S=U, k=d, x=y]; "
            "logistic-sum[S=S, d=d, x=2 * c * y]; weight-sum[S=S, d=d]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            REWRITTEN,
            "So it holds in both cases.",
            "no-terms; with-the-last",
            closes="some-terms",
        ),
    ),
    notes=(OURS,),
)
