"""Example 3: two networks of one size, and one A-NDS."""

from ands_symbolic.proofs.printed import EXAMPLE_3, EXAMPLE_3_FIELD, EXAMPLE_3_TILDE, checked

from ...claims.representations import FullMatrix, HasField, HiddenMap, SameSystem
from ...logic.statements import Statement

STATEMENT = Statement(
    id="example-3",
    title="Two networks, one A-NDS",
    says="Two different representations μ and μ̃, each with one visible and two hidden units, "
    "give the same A-NDS. Each is written (Wv, A), bias first, with semicolons between rows.",
    section="4.1",
    order=10,
    steps=(
        checked(
            "matrix",
            FullMatrix(EXAMPLE_3, "1, 3, -1, 2; 2 + 1/tau, 6, -2, 4; 3 - 1/tau, 9, -3, 6"),
            "By (3.8), hidden row k is a_k1 times the visible row, with a_k0/τ added to its bias.",
        ),
        checked(
            "matrix-tilde",
            FullMatrix(EXAMPLE_3_TILDE, "1, 3, -2, -1; -3 + 1/tau, -9, 6, 3; 2 + 1/tau, 6, -4, -2"),
            "The same rule, for the second network.",
        ),
        checked(
            "map",
            HiddenMap(EXAMPLE_3, "2x + 1, 3x - 1"),
            "Each row of A is a bias and then a slope.",
        ),
        checked(
            "map-tilde",
            HiddenMap(EXAMPLE_3_TILDE, "-3x + 1, 2x + 1"),
            "These are the same two functions in the other order, one of them negated.",
        ),
        checked("field", HasField(EXAMPLE_3, EXAMPLE_3_FIELD), "Put Wv and h into (4.1)."),
        checked(
            "field-tilde",
            HasField(EXAMPLE_3_TILDE, EXAMPLE_3_FIELD),
            "tanh is odd, so -2 tanh(-3x + 1) is 2 tanh(3x - 1), and the same field comes out.",
        ),
    ),
    conclusions=(
        checked(
            "conclusion",
            SameSystem(EXAMPLE_3, EXAMPLE_3_TILDE),
            "So the dynamics do not determine the weights.",
        ),
    ),
)
