"""Example 5: the group for one hidden unit."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import ONE_HIDDEN, stated

STATEMENT = Statement(
    id="example-5",
    title="The group for one hidden unit",
    says="For n = r = 1 the only symmetry besides the identity is the sign change θ_1.",
    section="4.2",
    order=30,
    conclusions=(
        stated(
            "elements",
            """group(1) == {identity(), theta(1)}
            and forall(g in group(1), g != identity(), minimal(mu), apply(g, mu) != mu)""",
            "A single unit cannot be relabelled, and two sign changes cancel.",
            ONE_HIDDEN,
        ),
        stated(
            "theta-1",
            "apply(theta(1), mu) == nu and equivalent(mu, nu)",
            "Negate what goes into the hidden unit and what comes out. tanh is odd, so the two "
            "signs cancel.",
            ONE_HIDDEN,
            WrittenModel("w10, w11, -w12", "-a10, -a11", "tau", "nu"),
        ),
    ),
)
