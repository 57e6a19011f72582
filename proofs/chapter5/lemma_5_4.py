"""Lemma 5.4: a relabelling leaves B."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given

STATEMENT = Statement(
    id="lemma-5.4",
    title="A relabelling leaves B",
    says="A relabelling that moves at least one hidden unit takes every member of B out of B.",
    section="5.1",
    order=30,
    fixed="mu, sigma",
    hypotheses=given(
        in_b="canonical(mu)",
        permutes="permutation(sigma, r(mu))",
        moves_one="exists(j in units(mu), sigma(j) != j)",
    ),
    steps=(
        choose(
            "inversion",
            "k, l",
            "k in units(mu) and l in units(mu) and k < l and sigma(l) < sigma(k)",
            "A permutation other than the identity puts some pair out of order.",
            "permutes; moves-one; inversions[sigma=sigma, d=r(mu)]; permutations",
        ),
        deduce(
            "rows",
            "before(a(relabel(sigma)(mu), sigma(k)), a(relabel(sigma)(mu), sigma(l)))",
            "Row k came before row l, and both only change their labels.",
            "inversion; in-b; canonical-set; permutes; relabelling[sigma=sigma, mu=mu]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "not canonical(relabel(sigma)(mu))",
            "So the smaller row now has the larger label.",
            "rows; inversion; row-order; canonical-set; permutes; permutations; "
            "relabelling[sigma=sigma, mu=mu]",
        ),
    ),
)
