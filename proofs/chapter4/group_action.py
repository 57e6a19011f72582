"""What every element of the group keeps."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given

STATEMENT = Statement(
    id="group-action",
    title="What the group keeps",
    says="Every element of the group keeps the A-NDS, the number of hidden units and "
    "irreducibility.",
    section="4.2",
    order=30,
    fixed="mu, gamma",
    hypotheses=given(element="symmetry(gamma, r(mu))"),
    steps=(
        choose(
            "form",
            "sigma, lam",
            "permutation(sigma, r(mu)) and gamma(mu) == flips(lam)(relabel(sigma)(mu))",
            "By Proposition 4.1 it is a relabelling followed by sign changes.",
            "element; prop-4.1/form[d=r(mu), gamma=gamma]; sizes",
        ),
    ),
    conclusions=(
        deduce(
            "same-system",
            "ands(gamma(mu)) == ands(mu) and r(gamma(mu)) == r(mu)",
            "Both are symmetric, and neither adds or removes a unit.",
            "form; symmetries/flips; symmetries/relabel; sign-changes; relabelling",
        ),
        deduce(
            "irreducible",
            "implies(irreducible(mu), irreducible(gamma(mu)))",
            "Both keep the conditions A to D.",
            "form; symmetries/flips-irreducible; symmetries/relabel-irreducible",
        ),
    ),
)
