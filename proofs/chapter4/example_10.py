"""Example 10: every minimal representation of Example 3's A-NDS."""

from ands_symbolic.proofs.printed import EXAMPLE_3, EXAMPLE_3_FIELD, checked

from ...claims.representations import HasField, Irreducible, MinimalSet
from ...claims.subjects import WrittenModel
from ...logic.statements import Statement

MINIMAL = (
    WrittenModel("1, 3, -1, 2", "1, 2; -1, 3", "tau"),
    WrittenModel("1, 3, 1, 2", "-1, -2; -1, 3", "tau"),
    WrittenModel("1, 3, -1, -2", "1, 2; 1, -3", "tau"),
    WrittenModel("1, 3, 2, -1", "-1, 3; 1, 2", "tau"),
    WrittenModel("1, 3, 1, -2", "-1, -2; 1, -3", "tau"),
    WrittenModel("1, 3, -2, -1", "1, -3; 1, 2", "tau"),
    WrittenModel("1, 3, 2, 1", "-1, 3; -1, -2", "tau"),
    WrittenModel("1, 3, -2, 1", "1, -3; -1, -2", "tau"),
)

STATEMENT = Statement(
    id="example-10",
    title="The minimal models of Example 3",
    says="The A-NDS of Example 3 has exactly eight minimal representations.",
    section="4.4",
    order=50,
    steps=(
        checked("field", HasField(EXAMPLE_3, EXAMPLE_3_FIELD), "This is the A-NDS of Example 3."),
        checked("irreducible", Irreducible(EXAMPLE_3), "It lies in the set of Example 8."),
    ),
    conclusions=(
        checked(
            "set",
            MinimalSet(EXAMPLE_3, MINIMAL),
            "By (4.5) they are the images of μ under the eight symmetries of Example 6.",
        ),
    ),
)
