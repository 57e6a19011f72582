"""Erratum 5: the group is commutative for one hidden unit."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import ONE_HIDDEN, TWO_HIDDEN, stated

STATEMENT = Statement(
    id="erratum-5",
    title="Commutative for one hidden unit",
    says="Proposition 4.1 calls the group non-commutative for every r ≥ 1. For r = 1 it is "
    "commutative. The claim needs r ≥ 2.",
    section="4.2",
    repairs="prop-4.1",
    steps=(
        stated(
            "elements",
            """group(1) == {identity(), theta(1)}
            and forall(g in group(1), g != identity(), minimal(mu), apply(g, mu) != mu)""",
            "This is the thesis' own Example 5.",
            ONE_HIDDEN,
        ),
    ),
    conclusions=(
        stated(
            "counterexample",
            """forall(g in group(1), h in group(1),
            apply(g, apply(h, mu)) == apply(h, apply(g, mu)))""",
            "Every group of two elements is.",
            ONE_HIDDEN,
        ),
        stated(
            "repair",
            """let(g=theta(1), h=sigma(1, 2), compose(g, h) != compose(h, g)
            and implies(w12 != 0, apply(g, apply(h, mu)) != apply(h, apply(g, mu))))""",
            "With two units, it matters whether unit 1 is flipped before or after the exchange.",
            TWO_HIDDEN,
        ),
    ),
    notes=("The repair is proved for all r ≥ 2 as a part of Proposition 4.1.",),
)
