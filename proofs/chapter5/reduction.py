"""Section 5.2: repeating the four operations ends in an irreducible representation."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, suppose

STATEMENT = Statement(
    id="reduction",
    title="Reduction ends, irreducible",
    says="Every representation has an irreducible one of the same A-NDS with no more hidden units.",
    section="5.2",
    order=50,
    fixed="mu",
    induction="r(mu)",
    steps=(
        suppose("reducible", "not irreducible(mu)", "If μ is irreducible we are done. If not:"),
        choose(
            "one-operation",
            "nu",
            "ands(nu) == ands(mu) and r(nu) == r(mu) - 1",
            "One of the operations removes a hidden unit.",
            "reducible; prop-4.2/smaller[mu=mu]",
        ),
        choose(
            "the-rest",
            "kappa",
            "irreducible(kappa) and ands(kappa) == ands(nu) and r(kappa) <= r(nu)",
            "The result may be reducible again. But it is smaller, so induction takes over.",
            "one-operation; induction[mu=nu]; sizes",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "exists(mu1, irreducible(mu1) and ands(mu1) == ands(mu) and r(mu1) <= r(mu))",
            "Either μ itself will do, or κ.",
            "one-operation; the-rest",
            closes="reducible",
        ),
    ),
    notes=("The proof finds it by doing the four operations for as long as one applies.",),
)
