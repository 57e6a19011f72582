"""Example 9: every minimal representation of Example 4's A-NDS."""

from ands_symbolic.proofs.printed import EXAMPLE_4, EXAMPLE_4_FIELD, EXAMPLE_4_TILDE, checked

from ...claims.representations import HasField, Irreducible, MinimalSet
from ...claims.subjects import WrittenModel
from ...logic.statements import Statement

STATEMENT = Statement(
    id="example-9",
    title="The minimal models of Example 4",
    says="The A-NDS of Example 4 has exactly two minimal representations.",
    section="4.4",
    order=40,
    steps=(
        checked("field", HasField(EXAMPLE_4, EXAMPLE_4_FIELD), "This is the A-NDS of Example 4."),
        checked(
            "reducible",
            Irreducible(EXAMPLE_4, holds=False),
            "Its two hidden units are opposite, so μ itself is not minimal.",
        ),
        checked(
            "irreducible",
            Irreducible(EXAMPLE_4_TILDE),
            "The smaller network of Example 4 lies in the set of Example 7.",
        ),
    ),
    conclusions=(
        checked(
            "set",
            MinimalSet(
                EXAMPLE_4,
                (WrittenModel("5, 1, -1", "-1, 2", "tau"), WrittenModel("5, 1, 1", "1, -2", "tau")),
            ),
            "By (4.5) they are the images of μ̃ under the two symmetries of Example 5.",
        ),
    ),
)
