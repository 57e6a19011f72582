"""Example 4: two networks of different sizes, and one A-NDS."""

from ands_symbolic.proofs.printed import EXAMPLE_4, EXAMPLE_4_FIELD, EXAMPLE_4_TILDE, checked

from ...claims.representations import FullMatrix, HasField, HiddenMap, SameSystem
from ...logic.statements import Statement

STATEMENT = Statement(
    id="example-4",
    title="One A-NDS with fewer units",
    says="A representation μ with two hidden units, and a representation μ̃ with one, give the "
    "same A-NDS. Each is written (Wv, A), bias first, with semicolons between rows.",
    section="4.1",
    order=20,
    steps=(
        checked(
            "matrix",
            FullMatrix(EXAMPLE_4, "5, 1, 2, 3; 10 - 1/tau, 2, 4, 6; -10 + 1/tau, -2, -4, -6"),
            "By (3.8), hidden row k is a_k1 times the visible row, with a_k0/τ added to its bias.",
        ),
        checked(
            "map",
            HiddenMap(EXAMPLE_4, "2x - 1, -2x + 1"),
            "Each hidden unit is the negative of the other.",
        ),
        checked(
            "matrix-tilde",
            FullMatrix(EXAMPLE_4_TILDE, "5, 1, -1; 10 - 1/tau, 2, -2"),
            "The same rule, for the smaller network.",
        ),
        checked(
            "map-tilde",
            HiddenMap(EXAMPLE_4_TILDE, "2x - 1"),
            "It keeps only the first hidden unit of μ.",
        ),
        checked(
            "field",
            HasField(EXAMPLE_4, EXAMPLE_4_FIELD),
            "tanh is odd, so the two hidden units merge into one of weight 2 - 3 = -1.",
        ),
        checked(
            "field-tilde",
            HasField(EXAMPLE_4_TILDE, EXAMPLE_4_FIELD),
            "Here (4.1) gives that field at once.",
        ),
    ),
    conclusions=(
        checked(
            "conclusion",
            SameSystem(EXAMPLE_4, EXAMPLE_4_TILDE),
            "So the dynamics do not even determine the number of hidden units.",
        ),
    ),
)
