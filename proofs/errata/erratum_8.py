"""Erratum 8: the remark after Proposition 3.3 needs a strictly monotone activation."""

from ands_symbolic.proofs.chapter3.hidden_follows import FULL_RANK, ON_THE_GRAPH, STRICTLY_MONOTONE
from ands_symbolic.proofs.printed import argued, stated
from ands_symbolic.proofs.writing import deduce

from ...claims.subjects import Started
from ...logic.statements import Statement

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
            """full_matrix(P) == [[0, 0, 1], [0, 0, 0]]
            and forall(x, t, let(u1=x*exp(-t), u2=-exp(-t),
            value(u1, t, 0) == x and value(u2, t, 0) == hidden(P, x)
            and derivative(u1, t) == -u1 and derivative(u2, t) == -u2
            and u2 <= 0 and hidden(P, u1) <= 0 and value(u2 - hidden(P, u1), t, 1) != 0))""",
            "W^vh has rank r = 1, and only the hidden unit is heard. If g is 0 at and below 0, the "
            "state from (x, h(x)) is (u1, u2). The hidden unit leaves the graph of h, but never "
            "the flat part of g, so the criterion of Proposition 3.3 always holds.",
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
            "Use that g in this network.",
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
