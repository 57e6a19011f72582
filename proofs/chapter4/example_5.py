"""Example 5: the group for one hidden unit."""

from ands_symbolic.proofs.printed import ONE_HIDDEN, checked

from ...claims.subjects import WrittenModel
from ...claims.symmetries import GroupIs, Sends
from ...logic.statements import Statement

STATEMENT = Statement(
    id="example-5",
    title="The group for one hidden unit",
    says="For n = r = 1 the only symmetry besides the identity is the sign change θ_1.",
    section="4.2",
    order=30,
    conclusions=(
        checked(
            "elements",
            GroupIs(1, 1, ((), (1,))),
            "A single unit cannot be relabelled, and two sign changes cancel.",
        ),
        checked(
            "theta-1",
            Sends((1,), ONE_HIDDEN, WrittenModel("w10, w11, -w12", "-a10, -a11", "tau")),
            "Negate what goes into the hidden unit and what comes out. tanh is odd, so the two "
            "signs cancel.",
        ),
    ),
)
