"""Example 6: the group for two hidden units."""

from ands_symbolic.proofs.printed import TWO_HIDDEN, checked

from ...claims.subjects import WrittenModel
from ...claims.symmetries import SWAP, GroupIs, Sends
from ...logic.statements import Statement

STATEMENT = Statement(
    id="example-6",
    title="The group for two hidden units",
    says="For n = 1 and r = 2 there are eight symmetries, made of two sign changes and one "
    "exchange.",
    section="4.2",
    order=40,
    conclusions=(
        checked(
            "elements",
            GroupIs(1, 2, ((), (1,), (2,), (SWAP,), (1, 2), (1, SWAP), (2, SWAP), (1, 2, SWAP))),
            "Two orders of the units, times four choices of their signs.",
        ),
        checked(
            "theta-1",
            Sends(
                (1,), TWO_HIDDEN, WrittenModel("w10, w11, -w12, w13", "-a10, -a11; a20, a21", "tau")
            ),
            "Negate the first hidden unit's outgoing weight, and its row of A.",
        ),
        checked(
            "theta-2",
            Sends(
                (2,), TWO_HIDDEN, WrittenModel("w10, w11, w12, -w13", "a10, a11; -a20, -a21", "tau")
            ),
            "Do the same to the second hidden unit.",
        ),
        checked(
            "sigma",
            Sends(
                (SWAP,), TWO_HIDDEN, WrittenModel("w10, w11, w13, w12", "a20, a21; a10, a11", "tau")
            ),
            "Exchange the two outgoing weights, and the two rows of A.",
        ),
    ),
)
