"""Erratum 5: the group is commutative for one hidden unit."""

from ands_symbolic.proofs.printed import checked

from ...claims.symmetries import Commutative, GroupIs
from ...logic.statements import Statement

STATEMENT = Statement(
    id="erratum-5",
    title="Commutative for one hidden unit",
    says="Proposition 4.1 calls the group non-commutative for every r ≥ 1. For r = 1 it is "
    "commutative. The claim needs r ≥ 2.",
    section="4.2",
    repairs="prop-4.1",
    steps=(checked("elements", GroupIs(1, 1, ((), (1,))), "This is the thesis' own Example 5."),),
    conclusions=(
        checked("counterexample", Commutative(1, 1, holds=True), "Every group of two elements is."),
        checked(
            "repair",
            Commutative(1, 2, holds=False),
            "With two units, it matters whether unit 1 is flipped before or after the exchange.",
        ),
    ),
    notes=("The repair is proved for all r ≥ 2 in prop-4.1, at the step not-commutative.",),
)
