"""For Lemma 5.4: a permutation that keeps the order moves nothing."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given

STATEMENT = Statement(
    id="inversions",
    title="Only the identity keeps the order",
    says="A permutation of {1..d} that keeps every pair in order fixes each k.",
    section="5.1",
    order=25,
    fixed="sigma, d, k",
    hypotheses=given(
        permutes="permutation(sigma, d)",
        in_order="forall(l in upto(d), l1 in upto(d), implies(l < l1, sigma(l) < sigma(l1)))",
        place="k in upto(d)",
    ),
    induction="k",
    steps=(
        deduce(
            "earlier",
            "forall(l in upto(k - 1), sigma(l) == l)",
            "By induction, the numbers before k are fixed.",
            "induction[sigma=sigma, d=d, k=l]; permutes; in-order; place",
        ),
        choose(
            "source",
            "j",
            "j in upto(d) and sigma(j) == k",
            "Some number j is sent to k.",
            "inverses[sigma=sigma, d=d, l=k]; permutes; place",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "sigma(k) == k",
            "j is not before k. Were it after k, then σ(k) would be before k, where every place "
            "is taken.",
            "earlier[l=j]; earlier[l=sigma(k)]; source; in-order; permutes; permutations",
        ),
    ),
)
