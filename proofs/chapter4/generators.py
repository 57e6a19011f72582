"""The group holds its generators."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, suppose

STATEMENT = Statement(
    id="generators",
    title="The group holds its generators",
    says="The identity is in the group, and so is any element followed by a generator.",
    section="4.2",
    order=11,
    fixed="gamma, d",
    steps=(
        suppose("element", "symmetry(gamma, d)", "Take an element of the group."),
        choose(
            "length",
            "N",
            "generated(gamma, d, N)",
            "It is a product of some number of generators.",
            "element; group",
        ),
        deduce(
            "longer",
            """forall(l in upto(d), generated(compose(theta(l), gamma), d, N + 1))
            and forall(sigma, implies(
                permutation(sigma, d), generated(compose(relabel(sigma), gamma), d, N + 1)))""",
            "One more generator makes a product that is one longer.",
            "length; products",
        ),
    ),
    conclusions=(
        deduce(
            "identity",
            "symmetry(identity, d)",
            "The identity is the product of no generators.",
            "group; products[gamma=identity, d=d, N=0]",
        ),
        deduce(
            "theta",
            """forall(l in upto(d), implies(symmetry(gamma, d), symmetry(compose(theta(l),
                gamma), d)))""",
            "So a sign change leads to another element.",
            "longer; group",
            closes="element",
        ),
        deduce(
            "relabel",
            """forall(sigma, implies(
                symmetry(gamma, d), permutation(sigma, d),
                symmetry(compose(relabel(sigma), gamma), d)))""",
            "And so does a relabelling.",
            "longer; group",
            closes="element",
        ),
    ),
)
