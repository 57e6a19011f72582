"""The irreducible set is open, as Proposition 4.6 needs."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="open-set",
    title="The irreducible set is open",
    says="If μ is irreducible, there is an ε > 0 such that changing each weight by less than ε "
    "leaves it irreducible.",
    section="4.4",
    order=55,
    fixed="mu",
    hypotheses=given(reduced="irreducible(mu)"),
    steps=(
        compute("twice", "forall(f, -(-f) == f)", "Two sign changes cancel."),
        deduce(
            "both-ways",
            "forall(f, f1, implies(alike(f, f1), alike(f1, f)))",
            "So for condition D it is enough to compare each unit with those before it.",
            "twice; sign-equivalence",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """exists(epsilon,
                epsilon > 0 and forall(nu, implies(near(mu, nu, epsilon), irreducible(nu))))""",
            "Take the margin that serves for all r(μ) hidden units.",
            "reduced; units-survive[mu=mu, d=r(mu)]; near-representations[mu=mu]; both-ways; "
            "irreducibility",
        ),
    ),
)
