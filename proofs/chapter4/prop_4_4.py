"""Proposition 4.4, with the repair of Erratum 1."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given


def _partners(one: str, other: str) -> str:
    return f"""forall(k in units({one}), exists(l in units({other}),
        (a({other}, l) == a({one}, k) and w({other}, l) == w({one}, k))
        or (a({other}, l) == -a({one}, k) and w({other}, l) == -w({one}, k))))"""


STATEMENT = Statement(
    id="prop-4.4",
    title="Unique up to symmetry",
    says="Two irreducible representations of one A-NDS have equally many hidden units, and an "
    "element of the group turns one into the other.",
    section="4.4",
    order=20,
    fixed="mu, nu",
    hypotheses=given(
        both_irreducible="irreducible(mu) and irreducible(nu)", same="ands(mu) == ands(nu)"
    ),
    steps=(
        deduce(
            "partners",
            _partners("mu", "nu"),
            "By Lemma 4.3 the tanh terms are independent, so equal fields have equal "
            "coefficients. By condition A, a hidden unit of μ cannot vanish, so ν has a unit that "
            "is the same up to one sign: its partner.",
            "partners-exist/hidden[mu=mu, nu=nu]; both-irreducible; same",
        ),
        deduce(
            "visible-part",
            "bias(mu) == bias(nu) and visible(mu) == visible(nu)",
            "By conditions B and C no hidden unit can stand in for the bias or a visible unit, "
            "so the biases w₀ agree, and so do the lists visible(·) of the terms w_j tanh x_j.",
            "partners-exist/visible[mu=mu, nu=nu]; both-irreducible; same",
        ),
        choose(
            "matching",
            "sigma",
            """forall(k, implies(k in units(mu), sigma(k) in units(nu) and (
                (a(nu, sigma(k)) == a(mu, k) and w(nu, sigma(k)) == w(mu, k))
                or (a(nu, sigma(k)) == -a(mu, k) and w(nu, sigma(k)) == -w(mu, k)))))""",
            "Let σ(k) be the partner of unit k.",
            "partners[k=k]",
        ),
        compute(
            "twice",
            "forall(f, -(-f) == f)",
            "Two sign changes cancel, so being opposite goes both ways.",
        ),
        deduce(
            "one-to-one",
            "forall(k in units(mu), l in units(mu), implies(sigma(k) == sigma(l), k == l))",
            "Two units with one partner would be equal or opposite, which condition D forbids.",
            "matching; twice; both-irreducible; irreducibility[mu=mu]; sign-equivalence",
        ),
        choose(
            "matching-back",
            "sigma1",
            """forall(l, implies(l in units(nu),
                sigma1(l) in units(mu) and alike(a(mu, sigma1(l)), a(nu, l))))""",
            "With the roles exchanged, each unit l of ν has a partner σ₁(l) in μ.",
            "partners-exist/hidden[mu=nu, nu=mu, k=l]; both-irreducible; same; sign-equivalence",
        ),
        deduce(
            "one-to-one-back",
            "forall(k in units(nu), l in units(nu), implies(sigma1(k) == sigma1(l), k == l))",
            "Those partners differ too, by condition D for ν.",
            "matching-back; twice; both-irreducible; irreducibility[mu=nu]; sign-equivalence",
        ),
        deduce(
            "count",
            "r(mu) == r(nu) and permutation(sigma, r(mu))",
            "σ and σ₁ are one to one, so neither representation has more hidden units than the "
            "other, and σ is a permutation.",
            "matching; one-to-one; matching-back; one-to-one-back; sizes; permutations; "
            "pigeonhole[sigma=sigma, d=r(mu), d1=r(nu)]; "
            "pigeonhole[sigma=sigma1, d=r(nu), d1=r(mu)]",
        ),
        choose(
            "signs",
            "lam",
            """forall(k, lam(k)
                == (0 if a(nu, sigma(k)) == a(mu, k) and w(nu, sigma(k)) == w(mu, k) else 1))""",
            "Put λ(k) = 1 if the partner of unit k of μ has the opposite sign, and 0 if not.",
        ),
        deduce(
            "flip-then-relabel",
            "relabel(sigma)(flips(lam)(mu)) == nu",
            "Flip the units with λ(k) = 1 first, while they have their labels in μ, and then "
            "relabel by σ. Each unit lands on its partner, so ν comes out. "
            "The thesis prints the other order; see Erratum 1.",
            "signs; matching; count; visible-part; sign-changes[lam=lam, mu=mu]; "
            "relabelling[sigma=sigma, mu=flips(lam)(mu)]; "
            "symmetries/read-back[mu=flips(lam)(mu), sigma=sigma]; "
            "equal-representations[mu=relabel(sigma)(flips(lam)(mu)), nu=nu]",
        ),
        choose(
            "flips-in-group",
            "gamma1",
            "symmetry(gamma1, r(mu)) and gamma1(mu) == flips(lam)(mu)",
            "It remains to see that the group can do this. θ^λ is a product γ₁ of single flips.",
            "flip-products[gamma=identity, d=r(mu), lam=lam, j=r(mu)]; identity-map; sizes; "
            "generators/identity[gamma=identity, d=r(mu)]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "r(mu) == r(nu) and exists(gamma, symmetry(gamma, r(mu)) and gamma(mu) == nu)",
            "Take γ = σ̃ ∘ γ₁: the sign changes, followed by the relabelling.",
            "count; flip-then-relabel; flips-in-group; "
            "composition[gamma=relabel(sigma), gamma1=gamma1, mu=mu]; "
            "generators/relabel[gamma=gamma1, d=r(mu), sigma=sigma]",
        ),
    ),
    notes=("The thesis' μ̃ is called ν here.",),
)
