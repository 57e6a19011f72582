"""A sum of tanh terms is bounded."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import choose, compute, deduce, suppose

STATEMENT = Statement(
    id="bounded-sums",
    title="A sum of tanh terms is bounded",
    says="Each entry of a finite sum of terms c_k tanh f_k(x) is bounded as a function of x.",
    section="5.2",
    order=110,
    fixed="S, alpha",
    induction="size(S)",
    steps=(
        compute("zero", "forall(v, implies(v == 0, v[alpha] == 0))", "The entries of 0 are 0."),
        deduce(
            "no-terms",
            "implies(size(S) <= 0, forall(x, -1 <= total(S, x)[alpha] <= 1))",
            "An empty sum is 0.",
            "sizes; empty-sum; zero",
        ),
        suppose("some-terms", "size(S) >= 1", "Now let there be some terms."),
        choose(
            "others",
            "B1",
            "forall(x, -abs(B1) <= total(drop(S, 1), x)[alpha] <= abs(B1))",
            "By induction, the sum of all but the first has a bound.",
            "some-terms; dropping[S=S, l=1]; induction[S=drop(S, 1), alpha=alpha]",
        ),
        compute(
            "entry",
            """forall(x, (total(drop(S, 1), x) + term(S, 1, x))[alpha]
                == total(drop(S, 1), x)[alpha]
                    + tanh(value(argument(S, 1), x)) * weight(S, 1)[alpha])""",
            "The first term adds its weight, times a value of tanh.",
            "one-term",
        ),
        choose(
            "sum",
            "B2",
            "B2 == abs(B1) + abs(weight(S, 1)[alpha])",
            "So add the size of that weight to the bound.",
        ),
        deduce(
            "serves",
            "forall(x, -B2 <= total(S, x)[alpha] <= B2)",
            "This is enough, as tanh lies between -1 and 1.",
            "some-terms; taking-out[S=S, l=1, x=x]; entry[x=x]; others[x=x]; sum; "
            "tanh-range[t=value(argument(S, 1), x)]; absolute-value[t=weight(S, 1)[alpha]]",
        ),
        choose("bound", "B3", "B3 == (B2 if size(S) >= 1 else 1)", "With no terms, take 1."),
        deduce(
            "either-way",
            "forall(x, -abs(B3) <= total(S, x)[alpha] <= abs(B3))",
            "That serves in both cases.",
            "bound; no-terms; serves; absolute-value[t=B3]",
            closes="some-terms",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "exists(B, forall(x, -abs(B) <= total(S, x)[alpha] <= abs(B)))",
            "So there is a bound.",
            "either-way",
        ),
    ),
    notes=(OURS,),
)
