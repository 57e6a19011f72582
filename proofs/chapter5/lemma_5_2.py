"""Lemma 5.2: sorting the hidden units."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given

STATEMENT = Statement(
    id="lemma-5.2",
    title="Sorting the hidden units",
    says="If the outgoing weights of an irreducible representation all come after 0, an element of "
    "the group takes it into B.",
    section="5.1",
    order=10,
    fixed="mu",
    hypotheses=given(in_c="positive(mu)"),
    steps=(
        deduce(
            "different-rows",
            "forall(k in units(mu), l in units(mu), implies(a(mu, k) == a(mu, l), k == l))",
            "By condition D, no two rows of A are equal.",
            "in-c; positivity; irreducibility; sign-equivalence",
        ),
        choose(
            "ranks",
            "sigma",
            """permutation(sigma, r(mu)) and forall(k in units(mu), l in units(mu),
                implies(sigma(k) < sigma(l), before(a(mu, k), a(mu, l))))""",
            "So the rows can be sorted. Let σ(k) be the place of row k.",
            "different-rows; sorting[S=hidden(mu), d=r(mu)]",
        ),
        deduce(
            "still-positive",
            "positive(relabel(sigma)(mu))",
            "Relabelling changes no sign, and keeps irreducibility.",
            "in-c; ranks; positivity; symmetries/relabel-irreducible[mu=mu, sigma=sigma]; "
            "symmetries/read-back[mu=mu, sigma=sigma]; relabelling[sigma=sigma, mu=mu]",
        ),
        deduce(
            "sorted",
            "canonical(relabel(sigma)(mu))",
            "Under their new labels the rows increase.",
            "still-positive; ranks; canonical-set; symmetries/read-back[mu=mu, sigma=sigma]; "
            "relabelling[sigma=sigma, mu=mu]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "exists(gamma, symmetry(gamma, r(mu)) and canonical(gamma(mu)))",
            "That relabelling is an element of the group.",
            "sorted; ranks; generators/identity[gamma=identity, d=r(mu)]; identity-map; "
            "generators/relabel[gamma=identity, d=r(mu), sigma=sigma]; "
            "composition[gamma=relabel(sigma), gamma1=identity, mu=mu]",
        ),
    ),
)
