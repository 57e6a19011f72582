"""One generator after a relabelling and sign changes gives the same form again."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given, suppose

STATEMENT = Statement(
    id="absorption",
    title="Absorbing one more generator",
    says="A relabelling followed by sign changes keeps that form when one more sign change, or "
    "one more relabelling, is done after it.",
    section="4.2",
    order=13,
    fixed="d, sigma, lam, l, sigma1",
    hypotheses=given(permutes="permutation(sigma, d)"),
    steps=(
        choose(
            "switched",
            "lam2",
            "forall(k, lam2(k) == ((0 if lam(k) == 1 else 1) if k == l else lam(k)))",
            "For θ_l, switch the sign change at unit l.",
        ),
        deduce(
            "after-theta",
            "forall(nu, theta(l)(flips(lam)(nu)) == flips(lam2)(nu))",
            "That absorbs θ_l.",
            "switched; moves/one-more-flip[mu=nu, sigma=sigma, lam=lam, l=l, lam1=lam2]",
        ),
        suppose("relabels", "permutation(sigma1, d)", "Now let the generator be a relabelling."),
        choose(
            "composed",
            "sigma2",
            "forall(k, sigma2(k) == sigma1(sigma(k)))",
            "Compose the two permutations.",
        ),
        choose(
            "carried",
            "lam3",
            "forall(k, lam3(k) == lam(inverse(sigma1, d)(k)))",
            "Let the sign changes follow their units.",
        ),
        deduce(
            "fit",
            "permutation(sigma2, d) and forall(k in upto(d), lam3(sigma1(k)) == lam(k))",
            "These are what the rules for combining ask for.",
            "composed; carried; relabels; permutes; permutations; inverses[sigma=sigma1, d=d]",
        ),
        deduce(
            "after-relabel",
            """forall(mu, implies(r(mu) == d,
                relabel(sigma1)(flips(lam)(relabel(sigma)(mu)))
                    == flips(lam3)(relabel(sigma2)(mu))))""",
            "Move the new relabelling past the sign changes, and merge it with the old one.",
            "fit; composed; relabels; permutes; relabelling[sigma=sigma, mu=mu]; "
            "moves/past-flips[mu=relabel(sigma)(mu), sigma=sigma1, lam=lam, lam1=lam3]; "
            "moves/two-relabellings[mu=mu, lam=lam, sigma=sigma2, sigma1=sigma, sigma2=sigma1]",
        ),
    ),
    conclusions=(
        deduce(
            "theta",
            "exists(lam4, forall(nu, theta(l)(flips(lam)(nu)) == flips(lam4)(nu)))",
            "So a sign change is absorbed.",
            "after-theta",
        ),
        deduce(
            "relabel",
            """implies(permutation(sigma1, d), exists(sigma4, lam4,
                permutation(sigma4, d) and forall(mu, implies(r(mu) == d,
                    relabel(sigma1)(flips(lam)(relabel(sigma)(mu)))
                    == flips(lam4)(relabel(sigma4)(mu))))))""",
            "And so is a relabelling.",
            "fit; after-relabel",
            closes="relabels",
        ),
    ),
)
