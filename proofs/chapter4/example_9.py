"""Example 9: every minimal representation of Example 4's A-NDS."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_4, EXAMPLE_4_FIELD, EXAMPLE_4_TILDE, stated

STATEMENT = Statement(
    id="example-9",
    title="The minimal models of Example 4",
    says="The A-NDS of Example 4 has exactly two minimal representations.",
    section="4.4",
    order=40,
    steps=(
        stated(
            "field",
            f"field(mu, x) == {EXAMPLE_4_FIELD}",
            "This is the A-NDS of Example 4.",
            EXAMPLE_4,
        ),
        stated(
            "reducible",
            "not irreducible(mu)",
            "Its two hidden units are opposite, so μ itself is not minimal.",
            EXAMPLE_4,
        ),
        stated(
            "irreducible",
            "irreducible(mu_tilde)",
            "The smaller network of Example 4 lies in the set of Example 7.",
            EXAMPLE_4_TILDE,
        ),
    ),
    conclusions=(
        stated(
            "set",
            """minimal_models(mu) == {nu1, nu2} and count(minimal_models(mu)) == 2
            and forall(m in minimal_models(mu), minimal(m) and equivalent(m, mu))""",
            "By (4.5) they are the images of μ̃ under the two symmetries of Example 5.",
            EXAMPLE_4,
            WrittenModel("5, 1, -1", "-1, 2", "tau", "nu1"),
            WrittenModel("5, 1, 1", "1, -2", "tau", "nu2"),
        ),
    ),
)
