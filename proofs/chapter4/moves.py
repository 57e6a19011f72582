"""How sign changes and relabellings combine, unit by unit."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce

STATEMENT = Statement(
    id="moves",
    title="Combining the generators",
    says="Two relabellings make one, and so do two sets of sign changes. A relabelling can be "
    "moved past sign changes, if these follow their units to the new labels.",
    section="4.2",
    order=12,
    fixed="mu, sigma, lam",
    steps=(
        compute("twice", "forall(f, v, -(-f) == f and -(-v) == v)", "Two sign changes cancel."),
        deduce(
            "onto",
            """forall(nu, kappa, l in units(nu), implies(
                permutation(sigma, r(nu)),
                forall(k in units(nu),
                    w(nu, sigma(k)) == w(kappa, sigma(k)) and a(nu, sigma(k))
                        == a(kappa, sigma(k))),
                w(nu, l) == w(kappa, l) and a(nu, l) == a(kappa, l)))""",
            "Every label is σ(k) for some k.",
            "inverses[sigma=sigma, d=r(nu), l=l]",
        ),
        deduce(
            "by-new-labels",
            """forall(nu, kappa, implies(
                permutation(sigma, r(nu)), r(kappa) == r(nu),
                bias(nu) == bias(kappa), visible(nu) == visible(kappa),
                forall(k in units(nu),
                    w(nu, sigma(k)) == w(kappa, sigma(k)) and a(nu, sigma(k))
                        == a(kappa, sigma(k))),
                nu == kappa))""",
            "To compare two representations we may go through the units in the order of σ.",
            "equal-representations[mu=nu, nu=kappa]; onto[nu=nu, kappa=kappa]",
        ),
    ),
    conclusions=(
        deduce(
            "trivial",
            """implies(
                forall(k in units(mu), sigma(k) == k and lam(k) != 1),
                relabel(sigma)(mu) == mu and flips(lam)(mu) == mu)""",
            "Moving no unit, or flipping none, changes nothing.",
            "permutations[sigma=sigma, d=r(mu)]; relabelling[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=mu]; equal-representations[mu=relabel(sigma)(mu), nu=mu]; "
            "equal-representations[mu=flips(lam)(mu), nu=mu]",
        ),
        deduce(
            "one-more-flip",
            """forall(l, lam1, implies(
                forall(k in units(mu), iff(lam1(k) == 1, lam(k) != 1 if k == l else lam(k) == 1)),
                theta(l)(flips(lam)(mu)) == flips(lam1)(mu)))""",
            "θ_l switches unit l between flipped and not flipped.",
            "twice; sign-changes[mu=mu]; sign-change[l=l, mu=flips(lam)(mu)]; "
            "equal-representations[mu=theta(l)(flips(lam)(mu)), nu=flips(lam1)(mu)]",
        ),
        deduce(
            "past-flips",
            """forall(lam1, implies(
                permutation(sigma, r(mu)), forall(k in units(mu), lam1(sigma(k)) == lam(k)),
                relabel(sigma)(flips(lam)(mu)) == flips(lam1)(relabel(sigma)(mu))))""",
            "Flipping unit k and then calling it σ(k) is calling it σ(k) and then flipping σ(k).",
            "by-new-labels[nu=relabel(sigma)(flips(lam)(mu)), "
            "kappa=flips(lam1)(relabel(sigma)(mu))]; "
            "relabelling[sigma=sigma]; sign-changes; permutations",
        ),
        deduce(
            "two-relabellings",
            """forall(sigma1, sigma2, implies(
                permutation(sigma1, r(mu)), permutation(sigma2, r(mu)),
                forall(k in units(mu), sigma(k) == sigma2(sigma1(k))),
                permutation(sigma, r(mu)),
                relabel(sigma2)(relabel(sigma1)(mu)) == relabel(sigma)(mu)))""",
            "Follow each unit through both relabellings.",
            "by-new-labels[nu=relabel(sigma2)(relabel(sigma1)(mu)), kappa=relabel(sigma)(mu)]; "
            "relabelling[sigma=sigma1, mu=mu]; relabelling[sigma=sigma, mu=mu]; "
            "relabelling[sigma=sigma2, mu=relabel(sigma1)(mu)]; "
            "permutations[sigma=sigma1, d=r(mu)]",
        ),
    ),
)
