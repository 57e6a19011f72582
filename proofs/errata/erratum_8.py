"""Erratum 8: the remark after Proposition 3.3 needs a strictly monotone activation."""

from ands_symbolic.claims.subjects import Started
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.chapter3.hidden_follows import FULL_RANK, ON_THE_GRAPH, STRICTLY_MONOTONE
from ands_symbolic.proofs.printed import argued, stated
from ands_symbolic.proofs.writing import deduce

PAIR = Started("0, 0, 1; 0, 0, 0", h="-1")

STATEMENT = Statement(
    id="erratum-8",
    title="Monotone must be strictly monotone",
    says="The remark after Proposition 3.3 says that if W^vh has rank r and g is monotone, the "
    "criterion keeps the hidden state at h of the visible state. A monotone g that is flat "
    "below 0 breaks this. The remark needs g strictly monotone.",
    section="3.2",
    repairs="prop-3.3",
    steps=(
        argued(
            "activation",
            "g(s) = exp(-1/s) for s > 0, and 0 for s ≤ 0, is smooth, bounded, monotone and not "
            "constant",
            "It rises from 0 towards 1, and each of its derivatives tends to 0 as s falls to 0. "
            "So the thesis allows it.",
        ),
        stated(
            "flat",
            """let(W=full_matrix(P), rank(W[1][3]) == hidden_units(P)
            and forall(x, t, g1, let(u1=x*exp(-t), u2=-exp(-t), g2=0,
            value(u1, t, 0) == x and value(u2, t, 0) == hidden(P, x)
            and derivative(u1, t) == -u1 + W[1][1] + W[1][2]*g1 + W[1][3]*g2
            and derivative(u2, t) == -u2 + W[2][1] + W[2][2]*g1 + W[2][3]*g2
            and u2 <= 0 and hidden(P, u1) <= 0 and value(u2 - hidden(P, u1), t, 1) != 0)))""",
            "W^vh has rank r. The curve (u1, u2) from (x, h(x)) solves the network's equations if "
            "the hidden unit's output g2 is 0, whatever the visible unit's output g1. It leaves "
            "the graph of h, but u2 and h(u1) stay at or below 0.",
            PAIR,
        ),
        stated(
            "with-tanh",
            "not nds(P)",
            "With g = tanh the visible unit does notice, and the criterion fails.",
            PAIR,
        ),
    ),
    conclusions=(
        argued(
            "counterexample",
            "The remark fails for some monotone g",
            "Use that g in this network. It is 0 at u2 and at h(u1), so the curve is the "
            "trajectory, and the criterion of Proposition 3.3 always holds.",
            "activation",
            "flat",
        ),
        deduce(
            "repair",
            f"""forall(W, h, implies(
                {STRICTLY_MONOTONE}, {FULL_RANK}, dynamical(phi(W, h)), {ON_THE_GRAPH}))""",
            "At rank r, W^vh sends only 0 to 0. So the criterion says that g agrees on the two "
            "states, and a strictly monotone g takes no value twice.",
            "hidden-follows[W=W, h=h]",
        ),
    ),
)
