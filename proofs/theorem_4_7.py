"""Theorem 4.7: the A-NDSs correspond one to one to the orbits of irreducible representations."""

from ands_symbolic.proofs.writing import deduce

from ..logic.statements import Statement

STATEMENT = Statement(
    id="theorem-4.7",
    title="A unique parametrisation",
    says="Sending the orbit of an irreducible representation to its A-NDS is a bijection. The "
    "orbits with r hidden units form a manifold, one for each r.",
    section="4.4",
    order=70,
    conclusions=(
        deduce(
            "well-defined",
            "forall(mu, nu, implies(related(mu, nu), ands(mu) == ands(nu)))",
            "All members of an orbit give one A-NDS, because the group is symmetric.",
            "relatedness; group-action/same-system",
        ),
        deduce(
            "injective",
            """forall(mu, nu, implies(
                irreducible(mu), irreducible(nu), ands(mu) == ands(nu), related(mu, nu)))""",
            "Different orbits give different A-NDSs; this is Proposition 4.4.",
            "relatedness; prop-4.4[mu=mu, nu=nu]",
        ),
        deduce(
            "surjective",
            "forall(mu, exists(nu, irreducible(nu) and minimal(nu) and ands(nu) == ands(mu)))",
            "Every A-NDS is reached, by its minimal representations.",
            "reduction[mu=mu]; cor-4.5",
        ),
        deduce(
            "manifolds",
            "forall(d, implies(d >= 0, covering(d)))",
            "Each part of the parameter space is a manifold, by Proposition 4.6.",
            "prop-4.6/manifold[d=d]",
        ),
        deduce(
            "dimensions",
            """forall(d, d1, implies(
                n >= 1, d < d1, n * n + 2 * n * d + n + d < n * n + 2 * n * d1 + n + d1))""",
            "With d hidden units there are n² + 2nd + n + d weights, so the dimensions all differ.",
        ),
    ),
    notes=(
        "The bijection is proved for all sizes. The manifolds inherit the one step in prose of "
        "Proposition 4.6, and that their dimension is the number of weights is not formalised.",
    ),
)
