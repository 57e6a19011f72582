"""Example 3: two networks of one size, and one A-NDS."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_3, EXAMPLE_3_FIELD, EXAMPLE_3_TILDE, stated

STATEMENT = Statement(
    id="example-3",
    title="Two networks, one A-NDS",
    says="Two different representations μ and μ̃, each with one visible and two hidden units, "
    "give the same A-NDS. Each is written (W^v, A), bias first, with semicolons between rows.",
    section="4.1",
    order=10,
    steps=(
        stated(
            "matrix",
            """full_matrix(mu) ==
            [[1, 3, -1, 2], [2 + 1/tau, 6, -2, 4], [3 - 1/tau, 9, -3, 6]] and member(mu)""",
            "By (3.8), hidden row k is a_k1 times the visible row, with a_k0/τ added to its bias.",
            EXAMPLE_3,
        ),
        stated(
            "matrix-tilde",
            """full_matrix(mu_tilde) ==
            [[1, 3, -2, -1], [-3 + 1/tau, -9, 6, 3], [2 + 1/tau, 6, -4, -2]]
            and member(mu_tilde)""",
            "The same rule, for the second network.",
            EXAMPLE_3_TILDE,
        ),
        stated(
            "map",
            "hidden(mu, x) == (2x + 1, 3x - 1)",
            "Each row of A is a bias and then a slope.",
            EXAMPLE_3,
        ),
        stated(
            "map-tilde",
            "hidden(mu_tilde, x) == (-3x + 1, 2x + 1)",
            "These are the same two functions in the other order, one of them negated.",
            EXAMPLE_3_TILDE,
        ),
        stated(
            "field",
            f"field(mu, x) == {EXAMPLE_3_FIELD}",
            "Put W^v and h into (4.1).",
            EXAMPLE_3,
        ),
        stated(
            "field-tilde",
            f"field(mu_tilde, x) == {EXAMPLE_3_FIELD}",
            "tanh is odd, so -2 tanh(-3x + 1) is 2 tanh(3x - 1), and the same field comes out.",
            EXAMPLE_3_TILDE,
        ),
    ),
    conclusions=(
        stated(
            "conclusion",
            "mu != mu_tilde and equivalent(mu, mu_tilde)",
            "So the dynamics do not determine the weights.",
            EXAMPLE_3,
            EXAMPLE_3_TILDE,
        ),
    ),
)
