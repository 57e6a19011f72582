"""Corollary 4.5: minimal and irreducible are the same thing."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, suppose

STATEMENT = Statement(
    id="cor-4.5",
    title="Minimal means irreducible",
    says="A representation has the fewest hidden units that its A-NDS allows exactly when it "
    "meets the conditions A to D.",
    section="4.4",
    order=30,
    fixed="mu",
    steps=(
        deduce(
            "only-if",
            "implies(minimal(mu), irreducible(mu))",
            "One direction is Proposition 4.2.",
            "prop-4.2/not-minimal[mu=mu]",
        ),
        suppose(
            "counterexample",
            "irreducible(mu) and not minimal(mu)",
            "For the other, suppose that μ is irreducible and still not minimal.",
        ),
        choose(
            "smaller",
            "nu",
            "ands(nu) == ands(mu) and r(nu) < r(mu)",
            "Then the A-NDS has a representation with fewer hidden units.",
            "counterexample; minimality",
        ),
        choose(
            "reduced",
            "kappa",
            "irreducible(kappa) and ands(kappa) == ands(nu) and r(kappa) <= r(nu)",
            "Reduce that one as far as it goes.",
            "reduction[mu=nu]",
        ),
        deduce(
            "same-count",
            "r(kappa) == r(mu)",
            "Now μ and κ are irreducible representations of one A-NDS, so Proposition 4.4 applies.",
            "prop-4.4[mu=kappa, nu=mu]; reduced; smaller; counterexample",
        ),
        deduce(
            "absurd",
            "False",
            "But κ has fewer hidden units than μ; this is (4.4).",
            "same-count; reduced; smaller",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "iff(minimal(mu), irreducible(mu))",
            "So both directions hold.",
            "only-if; absurd",
            closes="counterexample",
        ),
    ),
)
