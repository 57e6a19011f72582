"""Erratum 2: the index of the one weight of Example 2."""

from ands_symbolic.claims.subjects import Started, WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_2, SCANNED, stated

PRINTED = Started("0, 1, 0, 0; 0, 0, 0, 0; 0, 0, 0, 0", h="1")

STATEMENT = Statement(
    id="erratum-2",
    title="The weight is w_13, not w_11",
    says="Example 2 sets w_11 = 1, but its equations use w_13 = 1. With w_11 the pair does "
    "produce a dynamical system, against the example's point. With w_13 the example is "
    "right.",
    section="3.2",
    repairs="example-2",
    steps=(
        stated(
            "as-printed",
            "field(mu, (u1, u2, u3)) == (-u1 + tanh(u1), -u2, -u3)",
            "With w_11 = 1, unit 1 hears itself and not the hidden unit.",
            WrittenModel(PRINTED.W),
        ),
        stated(
            "as-meant",
            "field(mu, (u1, u2, u3)) == (-u1 + tanh(u3), -u2, -u3)",
            "With w_13 = 1, these are the equations that the example goes on to use.",
            WrittenModel(EXAMPLE_2.W),
        ),
    ),
    conclusions=(
        stated(
            "counterexample",
            "nds(P)",
            "No visible unit hears the hidden one, so its start cannot matter.",
            PRINTED,
        ),
        stated(
            "repair",
            "not nds(P)",
            "This is what Example 2 sets out to show.",
            EXAMPLE_2,
        ),
    ),
    notes=(SCANNED,),
)
