"""Half of Proposition 4.1 (4): any sign changes can be done one at a time."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given, suppose

STATEMENT = Statement(
    id="flip-products",
    title="Sign changes one at a time",
    says="Following an element of the group by sign changes among the first j hidden units gives "
    "an element of the group.",
    section="4.2",
    order=16,
    fixed="gamma, d, lam, j",
    hypotheses=given(
        element="symmetry(gamma, d)",
        among="0 <= j <= d and forall(k in upto(d), implies(k > j, lam(k) != 1))",
    ),
    induction="j",
    steps=(
        deduce(
            "none",
            "forall(nu, implies(j == 0, r(nu) == d, flips(lam)(nu) == nu))",
            "For j = 0 there is nothing to do.",
            "among; sign-changes[lam=lam, mu=nu]; equal-representations[mu=flips(lam)(nu), nu=nu]",
        ),
        suppose("some", "j > 0", "Otherwise leave unit j for last."),
        choose(
            "fewer",
            "lam1",
            "forall(k, lam1(k) == (0 if k == j else lam(k)))",
            "These are the sign changes before unit j.",
        ),
        choose(
            "so-far",
            "gamma1",
            """symmetry(gamma1, d)
            and forall(mu, implies(r(gamma(mu)) == d, gamma1(mu) == flips(lam1)(gamma(mu))))""",
            "By induction an element of the group does them.",
            "induction[gamma=gamma, d=d, lam=lam1, j=j - 1]; fewer; some; element; among",
        ),
        deduce(
            "last",
            """forall(nu, flips(lam)(nu)
                == (theta(j)(flips(lam1)(nu)) if lam(j) == 1 else flips(lam1)(nu)))""",
            "What is left is θ_j, or nothing.",
            "fewer; moves/one-more-flip[mu=nu, sigma=lam, lam=lam1, l=j, lam1=lam]; "
            "sign-changes[mu=nu]; equal-representations[mu=flips(lam)(nu), nu=flips(lam1)(nu)]",
        ),
        deduce(
            "still-in-group",
            "symmetry(compose(theta(j), gamma1), d)",
            "One more generator keeps us in the group.",
            "so-far; some; among; generators/theta[gamma=gamma1, d=d, l=j]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """exists(gamma2, symmetry(gamma2, d)
                and forall(mu, implies(r(gamma(mu)) == d, gamma2(mu) == flips(lam)(gamma(mu)))))""",
            "In each case we have the element.",
            "none; so-far; last; still-in-group; composition; element; among",
            closes="some",
        ),
    ),
)
