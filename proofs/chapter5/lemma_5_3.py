"""Lemma 5.3: a sign change leaves B."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import deduce, given

STATEMENT = Statement(
    id="lemma-5.3",
    title="A sign change leaves B",
    says="An element of the group that flips at least one hidden unit takes every member of B "
    "out of B.",
    section="5.1",
    order=20,
    fixed="mu, sigma, lam, k",
    hypotheses=given(
        in_b="canonical(mu)",
        permutes="permutation(sigma, r(mu))",
        flipped="k in units(mu) and lam(k) == 1",
    ),
    steps=(
        deduce(
            "relabelled",
            "before(0, w(relabel(sigma)(mu), k))",
            "After the relabelling, unit k is one of the old units, whose weights come after 0.",
            "in-b; canonical-set; positivity; permutes; flipped; "
            "symmetries/read-back[mu=mu, sigma=sigma, k=k]",
        ),
        deduce(
            "negative",
            "not before(0, w(flips(lam)(relabel(sigma)(mu)), k))",
            "The flip negates them, so their first nonzero entry is negative.",
            "relabelled; flipped; column-order; relabelling[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(mu)]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "not canonical(flips(lam)(relabel(sigma)(mu)))",
            "B allows no such unit.",
            "negative; flipped; canonical-set; positivity; relabelling[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(mu)]",
        ),
    ),
)
