"""Theorem 5.1: each A-NDS has exactly one representation in B."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, suppose

STATEMENT = Statement(
    id="theorem-5.1",
    title="One representation in B",
    says="Every A-NDS has exactly one representation that is irreducible, whose outgoing weights "
    "all come after 0, and whose rows of A increase.",
    section="5.1",
    order=40,
    fixed="mu, nu",
    steps=(
        choose(
            "reduced",
            "kappa",
            "irreducible(kappa) and ands(kappa) == ands(mu)",
            "To find one for the A-NDS of μ, first reduce μ.",
            "reduction[mu=mu]",
        ),
        choose(
            "negatives",
            "lam1",
            "forall(k, lam1(k) == (0 if before(0, w(kappa, k)) else 1))",
            "Mark the hidden units whose outgoing weights do not come after 0.",
        ),
        deduce(
            "flipped",
            "positive(flips(lam1)(kappa)) and ands(flips(lam1)(kappa)) == ands(mu)",
            "Those weights are not 0, by condition A. So flipping the marked units leads into C.",
            "reduced; negatives; positivity; irreducibility[mu=kappa]; column-order; "
            "sign-changes[lam=lam1, mu=kappa]; symmetries/flips[mu=kappa, lam=lam1]; "
            "symmetries/flips-irreducible[mu=kappa, lam=lam1]",
        ),
        suppose(
            "two",
            "canonical(mu) and canonical(nu) and ands(mu) == ands(nu)",
            "For uniqueness, take two members of B with the same A-NDS.",
        ),
        choose(
            "element",
            "gamma",
            "symmetry(gamma, r(mu)) and gamma(mu) == nu",
            "Both are irreducible, so by Proposition 4.4 the group takes one to the other.",
            "two; canonical-set; positivity; prop-4.4[mu=mu, nu=nu]",
        ),
        choose(
            "form",
            "sigma, lam",
            "permutation(sigma, r(mu)) and flips(lam)(relabel(sigma)(mu)) == nu",
            "Write that element as a relabelling followed by sign changes.",
            "element; prop-4.1/form[d=r(mu), gamma=gamma]; sizes",
        ),
        deduce(
            "no-flips",
            "forall(k in units(mu), lam(k) != 1)",
            "It flips no unit, or Lemma 5.3 would put ν outside B.",
            "form; two; lemma-5.3[mu=mu, sigma=sigma, lam=lam, k=k]",
        ),
        deduce(
            "only-relabels",
            "relabel(sigma)(mu) == nu",
            "So it is just the relabelling.",
            "no-flips; form; relabelling[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(mu)]; "
            "equal-representations[mu=relabel(sigma)(mu), nu=nu]",
        ),
        deduce(
            "no-moves",
            "forall(k in units(mu), sigma(k) == k)",
            "And that moves no unit, or Lemma 5.4 would put ν outside B.",
            "only-relabels; form; two; lemma-5.4[mu=mu, sigma=sigma]",
        ),
    ),
    conclusions=(
        deduce(
            "surjective",
            "exists(mu1, canonical(mu1) and ands(mu1) == ands(mu))",
            "From C, Lemma 5.2 leads into B. So every A-NDS has a representation there.",
            "flipped; lemma-5.2[mu=flips(lam1)(kappa)]; group-action/same-system",
        ),
        deduce(
            "injective",
            "implies(canonical(mu), canonical(nu), ands(mu) == ands(nu), mu == nu)",
            "What flips nothing and moves nothing is the identity. So there is only one.",
            "no-flips; no-moves; only-relabels; moves/trivial[mu=mu, sigma=sigma, lam=lam]",
            closes="two",
        ),
    ),
)
