"""For Lemma 5.2: different rows can be put in order, by inserting one at a time."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given, suppose


def _sorts(ranks: str, count: str) -> str:
    return f"""permutation({ranks}, {count}) and forall(k in upto({count}), l in upto({count}),
        implies({ranks}(k) < {ranks}(l), before(argument(S, k), argument(S, l))))"""


STATEMENT = Statement(
    id="sorting",
    title="Different rows can be sorted",
    says="If the first d rows of a list are all different, they can be given the places 1 to d so "
    "that they increase.",
    section="5.1",
    order=5,
    fixed="S, d",
    hypotheses=given(
        different="""forall(k in upto(d), l in upto(d),
            implies(argument(S, k) == argument(S, l), k == l))""",
    ),
    induction="d",
    steps=(
        suppose("some", "d >= 1", "With no rows there is nothing to do. Otherwise:"),
        choose(
            "others",
            "sigma1",
            _sorts("sigma1", "d - 1"),
            "By induction, sort all but the last row. Row k has the place σ₁(k).",
            "some; different; induction[S=S, d=d - 1]",
        ),
        choose(
            "marks",
            "lam",
            """forall(k, lam(k)
                == (1 if before(argument(S, inverse(sigma1, d - 1)(k)), argument(S, d)) else 0))""",
            "Mark each place whose row comes before the last row.",
        ),
        choose(
            "place",
            "j",
            "0 <= j <= d - 1 and (j == 0 or lam(j) == 1) and (j == d - 1 or lam(j + 1) != 1)",
            "The marks end at some place j, which may be 0.",
            "some; turning-point[lam=lam, N=d - 1]",
        ),
        deduce(
            "below",
            """forall(k in upto(d - 1),
                implies(sigma1(k) <= j, before(argument(S, k), argument(S, d))))""",
            "The rows up to that place come before the last row, because ≺ is transitive.",
            "others; marks[k=j]; place; inverses[sigma=sigma1, d=d - 1, l=j]; permutations; "
            "total-order",
        ),
        deduce(
            "above",
            """forall(k in upto(d - 1),
                implies(sigma1(k) > j, before(argument(S, d), argument(S, k))))""",
            "The row in the next place differs from the last row, so comes after it. So do the "
            "rest.",
            "others; marks[k=j + 1]; place; inverses[sigma=sigma1, d=d - 1, l=j + 1]; "
            "permutations; total-order; different",
        ),
        choose(
            "inserted",
            "sigma2",
            """forall(k, sigma2(k)
                == (j + 1 if k == d else sigma1(k) if sigma1(k) <= j else sigma1(k) + 1))""",
            "Give the last row the place j + 1, and move those after it on by one.",
        ),
        deduce(
            "in-order",
            _sorts("sigma2", "d"),
            "Now all d rows are in order.",
            "inserted; others; below; above; place; permutations",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"exists(sigma, {_sorts('sigma', 'd')})",
            "So the rows can be sorted, whether there are any or not.",
            "in-order; permutations[sigma=sigma2, d=d]",
            closes="some",
        ),
    ),
)
