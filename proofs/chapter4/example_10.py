"""Example 10: every minimal representation of Example 3's A-NDS."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_3, EXAMPLE_3_FIELD, stated

MINIMAL = (
    WrittenModel("1, 3, -1, 2", "1, 2; -1, 3", "tau", "nu1"),
    WrittenModel("1, 3, 1, 2", "-1, -2; -1, 3", "tau", "nu2"),
    WrittenModel("1, 3, -1, -2", "1, 2; 1, -3", "tau", "nu3"),
    WrittenModel("1, 3, 2, -1", "-1, 3; 1, 2", "tau", "nu4"),
    WrittenModel("1, 3, 1, -2", "-1, -2; 1, -3", "tau", "nu5"),
    WrittenModel("1, 3, -2, -1", "1, -3; 1, 2", "tau", "nu6"),
    WrittenModel("1, 3, 2, 1", "-1, 3; -1, -2", "tau", "nu7"),
    WrittenModel("1, 3, -2, 1", "1, -3; -1, -2", "tau", "nu8"),
)

STATEMENT = Statement(
    id="example-10",
    title="The minimal models of Example 3",
    says="The A-NDS of Example 3 has exactly eight minimal representations.",
    section="4.4",
    order=50,
    steps=(
        stated(
            "field",
            f"field(mu, x) == {EXAMPLE_3_FIELD}",
            "This is the A-NDS of Example 3.",
            EXAMPLE_3,
        ),
        stated(
            "irreducible",
            "irreducible(mu)",
            "It lies in the set of Example 8.",
            EXAMPLE_3,
        ),
    ),
    conclusions=(
        stated(
            "set",
            """minimal_models(mu) == {nu1, nu2, nu3, nu4, nu5, nu6, nu7, nu8}
            and count(minimal_models(mu)) == 8
            and forall(m in minimal_models(mu), minimal(m) and equivalent(m, mu))""",
            "By (4.5) they are the images of μ under the eight symmetries of Example 6.",
            EXAMPLE_3,
            *MINIMAL,
        ),
    ),
)
