"""Example 4: two networks of different sizes, and one A-NDS."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_4, EXAMPLE_4_FIELD, EXAMPLE_4_TILDE, stated

STATEMENT = Statement(
    id="example-4",
    title="One A-NDS with fewer units",
    says="A representation μ with two hidden units, and a representation μ̃ with one, give the "
    "same A-NDS. Each is written (W^v, A), bias first, with semicolons between rows.",
    section="4.1",
    order=20,
    steps=(
        stated(
            "matrix",
            """full_matrix(mu) ==
            [[5, 1, 2, 3], [10 - 1/tau, 2, 4, 6], [-10 + 1/tau, -2, -4, -6]] and member(mu)""",
            "By (3.8), hidden row k is a_k1 times the visible row, with a_k0/τ added to its bias.",
            EXAMPLE_4,
        ),
        stated(
            "map",
            "hidden(mu, x) == (2x - 1, -2x + 1)",
            "Each hidden unit is the negative of the other.",
            EXAMPLE_4,
        ),
        stated(
            "matrix-tilde",
            "full_matrix(mu_tilde) == [[5, 1, -1], [10 - 1/tau, 2, -2]] and member(mu_tilde)",
            "The same rule, for the smaller network.",
            EXAMPLE_4_TILDE,
        ),
        stated(
            "map-tilde",
            "hidden(mu_tilde, x) == 2x - 1",
            "It keeps only the first hidden unit of μ.",
            EXAMPLE_4_TILDE,
        ),
        stated(
            "field",
            f"field(mu, x) == {EXAMPLE_4_FIELD}",
            "tanh is odd, so the two hidden units merge into one of weight 2 - 3 = -1.",
            EXAMPLE_4,
        ),
        stated(
            "field-tilde",
            f"field(mu_tilde, x) == {EXAMPLE_4_FIELD}",
            "Here (4.1) gives that field at once.",
            EXAMPLE_4_TILDE,
        ),
    ),
    conclusions=(
        stated(
            "conclusion",
            "mu != mu_tilde and equivalent(mu, mu_tilde)",
            "So the dynamics do not even determine the number of hidden units.",
            EXAMPLE_4,
            EXAMPLE_4_TILDE,
        ),
    ),
)
