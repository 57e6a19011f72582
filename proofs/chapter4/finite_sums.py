"""Two rules for changing a sum of tanh terms, which the thesis uses without comment."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce

STATEMENT = Statement(
    id="finite-sums",
    title="Changing one term of a sum",
    says="Adding v to one weight of a sum adds v times that term's tanh to its value. Appending "
    "a term adds the value of that term.",
    section="4.1",
    order=90,
    fixed="S, v, x",
    steps=(
        deduce(
            "others-unchanged",
            "forall(j in upto(size(S)), drop(add(S, j, v), j) == drop(S, j))",
            "Changing weight j leaves the other terms as they were.",
            "equal-lists[S=drop(add(S, j, v), j), U=drop(S, j)]; dropping[S=S, l=j]; "
            "dropping[S=add(S, j, v), l=j]; adding[S=S, j=j, v=v]",
        ),
        compute(
            "distribute",
            "forall(y, b, t, y + t * (b + v) == y + t * b + t * v)",
            "Multiply out the changed term.",
        ),
        deduce(
            "last-dropped",
            "forall(f, drop(extend(S, f, v), size(S) + 1) == S)",
            "Dropping the appended term gives the list back.",
            "equal-lists[S=drop(extend(S, f, v), size(S) + 1), U=S]; sizes; "
            "dropping[S=extend(S, f, v), l=size(S) + 1]; extending[S=S, f=f, v=v]",
        ),
    ),
    conclusions=(
        deduce(
            "added",
            """forall(j in upto(size(S)),
                total(add(S, j, v), x) == total(S, x) + tanh(value(argument(S, j), x)) * v)""",
            "Take term j out of both sums, and compare.",
            "others-unchanged[j=j]; distribute; taking-out[S=S, l=j, x=x]; one-term; "
            "taking-out[S=add(S, j, v), l=j, x=x]; adding[S=S, j=j, v=v]",
        ),
        deduce(
            "extended",
            "forall(f, total(extend(S, f, v), x) == total(S, x) + tanh(value(f, x)) * v)",
            "Take the last term out.",
            "last-dropped[f=f]; taking-out[S=extend(S, f, v), l=size(S) + 1, x=x]; one-term; "
            "extending[S=S, f=f, v=v]; sizes",
        ),
    ),
)
