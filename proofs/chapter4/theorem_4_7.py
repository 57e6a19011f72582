"""Theorem 4.7: the A-NDSs correspond one to one to the orbits of irreducible representations."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import argue, deduce

STATEMENT = Statement(
    id="theorem-4.7",
    title="A unique parametrisation",
    says="Sending the orbit of an irreducible representation to its A-NDS is a bijection. The "
    "orbits with d hidden units form a manifold, whose dimension is different for each d.",
    section="4.4",
    order=70,
    steps=(
        argue(
            "weights",
            """n >= 1 and forall(d, implies(d >= 0, dimension(d) == n * n + 2 * n * d + n + d))""",
            "The irreducible set is open, and not empty, among the n² + 2nd + n + d weights. A "
            "covering keeps the dimension.",
            "prop-4.6/manifold",
        ),
    ),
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
            "forall(d, d1, implies(0 <= d < d1, dimension(d) < dimension(d1)))",
            "That number grows with d, so the dimensions all differ.",
            "weights",
        ),
    ),
    notes=(
        "The bijection is proved for all sizes. That the parts are manifolds, and what their "
        "dimensions are, is argued in prose.",
    ),
)
