"""Proposition 4.6: the irreducible representations, up to symmetry, form a manifold."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import argue, compute, deduce, given

STATEMENT = Statement(
    id="prop-4.6",
    title="The quotient is a manifold",
    says="Only the identity of the group fixes an irreducible representation. So the quotient of "
    "the irreducible set by the group is a manifold, in just one way that makes the projection a "
    "covering.",
    section="4.4",
    order=60,
    fixed="d",
    hypotheses=given(count="d >= 0"),
    steps=(
        deduce(
            "unmoved",
            """forall(mu, sigma, lam, k in units(mu), implies(
                irreducible(mu), permutation(sigma, r(mu)), flips(lam)(relabel(sigma)(mu)) == mu,
                sigma(k) == k))""",
            "If μ is fixed, the rows a_k and a_σ(k) are equal or opposite. By condition D they "
            "are the same row, so no unit moves.",
            "irreducibility[mu=mu]; sign-equivalence; relabelling[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(mu)]; permutations",
        ),
        compute(
            "own-opposite",
            "forall(v, v == (v - -v) / 2 and (v - v) / 2 == 0)",
            "Only 0 is its own opposite.",
        ),
        deduce(
            "unflipped",
            """forall(mu, sigma, lam, k in units(mu), implies(
                irreducible(mu), permutation(sigma, r(mu)), flips(lam)(relabel(sigma)(mu)) == mu,
                lam(k) != 1))""",
            "So a flipped unit would have no outgoing weights, which condition A forbids.",
            "unmoved[mu=mu, sigma=sigma, lam=lam, k=k]; own-opposite[v=w(mu, k)]; "
            "irreducibility[mu=mu]; relabelling[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(mu)]",
        ),
        deduce(
            "acts-trivially",
            """forall(mu, sigma, lam, nu, implies(
                irreducible(mu), permutation(sigma, r(mu)), flips(lam)(relabel(sigma)(mu)) == mu,
                r(nu) == r(mu), flips(lam)(relabel(sigma)(nu)) == nu))""",
            "What moves no unit and flips none is the identity.",
            "unmoved[mu=mu, sigma=sigma, lam=lam]; unflipped[mu=mu, sigma=sigma, lam=lam]; "
            "moves/trivial[mu=nu, sigma=sigma, lam=lam]",
        ),
        deduce(
            "open",
            """forall(mu, implies(irreducible(mu), exists(epsilon,
                epsilon > 0 and forall(nu, implies(near(mu, nu, epsilon), irreducible(nu))))))""",
            "Conditions A to D survive small changes of the weights: the irreducible set is open.",
            "open-set[mu=mu]",
        ),
        argue(
            "smooth",
            "smooth_action(d)",
            "An open subset of a Euclidean space is a manifold. The group is finite, keeps that "
            "set, and only permutes and negates coordinates. So it acts by diffeomorphisms.",
            "open; prop-4.1/form; group-action/irreducible",
        ),
    ),
    conclusions=(
        deduce(
            "free",
            """forall(mu, gamma, implies(
                irreducible(mu), r(mu) == d, symmetry(gamma, d), gamma(mu) == mu,
                forall(nu, implies(r(nu) == d, gamma(nu) == nu))))""",
            "Every element has that form, so the group acts freely.",
            "acts-trivially[mu=mu, nu=nu]; prop-4.1/form[d=d, gamma=gamma]; count",
        ),
        deduce(
            "manifold",
            "covering(d)",
            "The theory of covering spaces does the rest.",
            "free; smooth; covering-spaces[d=d]",
        ),
    ),
    notes=(
        "The number of hidden units is called d here, since r(μ) is that of a representation.",
        "That the irreducible set is open and the action free is proved for all sizes. That this "
        "makes it a smooth action on a manifold is argued in prose.",
    ),
)
