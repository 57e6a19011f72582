"""Half of Proposition 4.1 (4): any product of generators can be put in one order."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given, suppose

STATEMENT = Statement(
    id="normal-order",
    title="Sign changes last",
    says="Every product of the generators acts as one relabelling followed by sign changes.",
    section="4.2",
    order=14,
    fixed="gamma, d, N",
    hypotheses=given(product="generated(gamma, d, N)"),
    induction="N",
    steps=(
        choose("unmoved", "sigma0", "forall(k, sigma0(k) == k)", "The identity permutation."),
        choose("unflipped", "lam0", "forall(k, lam0(k) == 0)", "No sign changes."),
        deduce(
            "empty-product",
            """permutation(sigma0, d)
            and forall(mu, implies(r(mu) == d, identity(mu)
                == flips(lam0)(relabel(sigma0)(mu))))""",
            "These two give the product of no generators.",
            "moves/trivial[sigma=sigma0, lam=lam0]; unmoved; unflipped; permutations; identity-map",
        ),
        suppose("longer", "gamma != identity", "Any other product has a last generator."),
        choose(
            "shorter",
            "gamma1",
            """generated(gamma1, d, N - 1) and (
                exists(l in upto(d), gamma == compose(theta(l), gamma1))
                or exists(sigma, permutation(sigma, d) and gamma
                    == compose(relabel(sigma), gamma1)))""",
            "Call the product before it γ₁.",
            "product; longer; products[gamma=gamma, d=d, N=N]",
        ),
        choose(
            "shorter-form",
            "sigma1, lam1",
            """permutation(sigma1, d)
            and forall(mu, implies(r(mu) == d, gamma1(mu) == flips(lam1)(relabel(sigma1)(mu))))""",
            "It is shorter, so by induction it has the form that we want.",
            "shorter; induction[gamma=gamma1, d=d, N=N - 1]; products[gamma=gamma1, d=d, N=N - 1]",
        ),
        deduce(
            "longer-form",
            """exists(sigma, lam, permutation(sigma, d)
                and forall(mu, implies(r(mu) == d, gamma(mu)
                    == flips(lam)(relabel(sigma)(mu)))))""",
            "The last generator can be absorbed into that form.",
            "shorter; shorter-form; composition; absorption/theta[sigma=sigma1, lam=lam1, d=d]; "
            "absorption/relabel[sigma=sigma1, lam=lam1, d=d]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """exists(sigma, lam, permutation(sigma, d)
                and forall(mu, implies(r(mu) == d, gamma(mu)
                    == flips(lam)(relabel(sigma)(mu)))))""",
            "That covers every product.",
            "empty-product; longer-form",
            closes="longer",
        ),
    ),
)
