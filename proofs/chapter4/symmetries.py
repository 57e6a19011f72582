"""Section 4.2: sign changes and relabellings keep the A-NDS."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce

STATEMENT = Statement(
    id="symmetries",
    title="The symmetric transformations",
    says="Changing the signs of all weights at some hidden units, or relabelling the hidden "
    "units, does not change the A-NDS. Neither spoils irreducibility.",
    section="4.2",
    order=10,
    fixed="mu",
    steps=(
        compute(
            "odd",
            "forall(f, v, x, tanh(value(-f, x)) * (-v) == tanh(value(f, x)) * v)",
            "tanh is odd, so the sign going into a unit cancels the sign coming out.",
        ),
        deduce(
            "flipped-sum",
            "forall(lam, x, total(hidden(flips(lam)(mu)), x) == total(hidden(mu), x))",
            "So sign changes leave every hidden term as it was.",
            "odd; one-term; sign-changes[lam=lam, mu=mu]; "
            "termwise[S=hidden(mu), U=hidden(flips(lam)(mu)), x=x]",
        ),
        deduce(
            "one-flipped-sum",
            "forall(l, x, total(hidden(theta(l)(mu)), x) == total(hidden(mu), x))",
            "The same goes for a single sign change.",
            "odd; one-term; sign-change[l=l, mu=mu]; "
            "termwise[S=hidden(mu), U=hidden(theta(l)(mu)), x=x]",
        ),
        deduce(
            "relabelled-sum",
            """forall(sigma, x, implies(permutation(sigma, r(mu)),
                total(hidden(relabel(sigma)(mu)), x) == total(hidden(mu), x)))""",
            "Relabelling only puts the hidden terms in another order.",
            "one-term; relabelling[sigma=sigma, mu=mu]; "
            "reordering[S=hidden(mu), U=hidden(relabel(sigma)(mu)), sigma=sigma, x=x]",
        ),
        compute(
            "signs",
            "forall(f, -(-f) == f and iff(slope(-f) == 0, slope(f) == 0))",
            "A sign change does not make a function constant, and a second one undoes it.",
        ),
        compute("nonzero", "forall(v, iff(-v == 0, v == 0))", "Nor does it make weights vanish."),
    ),
    conclusions=(
        deduce(
            "theta",
            "forall(l, ands(theta(l)(mu)) == ands(mu))",
            "The rest of (4.1) is untouched, so θ_l is symmetric.",
            "one-flipped-sum; sign-change[l=l, mu=mu]; vector-field; "
            "same-ands[mu=theta(l)(mu), nu=mu]",
        ),
        deduce(
            "flips",
            "forall(lam, ands(flips(lam)(mu)) == ands(mu))",
            "So is any set of sign changes.",
            "flipped-sum; sign-changes[lam=lam, mu=mu]; vector-field; "
            "same-ands[mu=flips(lam)(mu), nu=mu]",
        ),
        deduce(
            "relabel",
            """forall(sigma, implies(permutation(sigma, r(mu)), ands(relabel(sigma)(mu))
                == ands(mu)))""",
            "And so is any relabelling.",
            "relabelled-sum[sigma=sigma]; relabelling[sigma=sigma, mu=mu]; vector-field; "
            "same-ands[mu=relabel(sigma)(mu), nu=mu]",
        ),
        deduce(
            "flips-irreducible",
            "forall(lam, implies(irreducible(mu), irreducible(flips(lam)(mu))))",
            "Conditions A to D do not see signs.",
            "signs; nonzero; sign-changes[lam=lam, mu=mu]; irreducibility; sign-equivalence",
        ),
        deduce(
            "read-back",
            """forall(sigma, k in units(mu), implies(permutation(sigma, r(mu)),
                inverse(sigma, r(mu))(k) in units(mu) and sigma(inverse(sigma, r(mu))(k)) == k
                and w(relabel(sigma)(mu), k) == w(mu, inverse(sigma, r(mu))(k))
                and a(relabel(sigma)(mu), k) == a(mu, inverse(sigma, r(mu))(k))))""",
            "After a relabelling, unit k is the one that had the label σ⁻¹(k).",
            "inverses[sigma=sigma, d=r(mu), l=k]; relabelling[sigma=sigma, mu=mu]",
        ),
        deduce(
            "relabel-irreducible",
            """forall(sigma, implies(
                permutation(sigma, r(mu)), irreducible(mu), irreducible(relabel(sigma)(mu))))""",
            "Nor do they see labels.",
            "read-back[sigma=sigma]; relabelling[sigma=sigma, mu=mu]; irreducibility",
        ),
        compute(
            "matrix-form",
            """forall(W, A, P, x,
                Wvh(W) @ transpose(matrix(P)) @ tanh(matrix(P) @ Abar(A) @ x + matrix(P) @ a0(A))
                == Wvh(W) @ tanh(Abar(A) @ x + a0(A)))""",
            "The same in matrices: both moves together are a signed permutation matrix P, which "
            "passes through tanh and then meets its transpose.",
        ),
    ),
)
