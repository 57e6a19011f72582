"""Example 6: the group for two hidden units."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import TWO_HIDDEN, stated

STATEMENT = Statement(
    id="example-6",
    title="The group for two hidden units",
    says="For n = 1 and r = 2 there are eight symmetries, made of two sign changes and one "
    "exchange.",
    section="4.2",
    order=40,
    conclusions=(
        stated(
            "elements",
            """let(s=sigma(1, 2), group(2) == {identity(), theta(1), theta(2), s,
            compose(theta(1), theta(2)), compose(theta(1), s), compose(theta(2), s),
            compose(theta(1), theta(2), s)})
            and count(group(2)) == 8
            and forall(g in group(2), g != identity(), minimal(mu), apply(g, mu) != mu)""",
            "Two orders of the units, times four choices of their signs. σ(1 2) exchanges the "
            "units.",
            TWO_HIDDEN,
        ),
        stated(
            "theta-1",
            "apply(theta(1), mu) == nu and equivalent(mu, nu)",
            "Negate the first hidden unit's outgoing weight, and its row of A.",
            TWO_HIDDEN,
            WrittenModel("w10, w11, -w12, w13", "-a10, -a11; a20, a21", "tau", "nu"),
        ),
        stated(
            "theta-2",
            "apply(theta(2), mu) == nu and equivalent(mu, nu)",
            "Do the same to the second hidden unit.",
            TWO_HIDDEN,
            WrittenModel("w10, w11, w12, -w13", "a10, a11; -a20, -a21", "tau", "nu"),
        ),
        stated(
            "sigma",
            "apply(sigma(1, 2), mu) == nu and equivalent(mu, nu)",
            "Exchange the two outgoing weights, and the two rows of A.",
            TWO_HIDDEN,
            WrittenModel("w10, w11, w13, w12", "a20, a21; a10, a11", "tau", "nu"),
        ),
    ),
)
