"""Erratum 8: the remark after Proposition 3.3 needs a strictly monotone activation."""

from ands_symbolic.proofs.chapter3.hidden_follows import FULL_RANK, ON_THE_GRAPH, STRICTLY_MONOTONE
from ands_symbolic.proofs.printed import argued, checked
from ands_symbolic.proofs.writing import deduce

from ...claims.pairs import FlatActivation, IsSystem
from ...claims.subjects import Started
from ...logic.statements import Statement

PAIR = Started("0, 0, 1; 0, 0, 0", h="-1")

STATEMENT = Statement(
    id="erratum-8",
    title="Monotone must be strictly monotone",
    says="The remark after Proposition 3.3 says that if Wvh has rank r and g is monotone, the "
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
        checked(
            "flat",
            FlatActivation(PAIR, curve="x1*exp(-t), -exp(-t)"),
            "The hidden unit decays from -1 towards 0, and never leaves the flat part of g. The "
            "visible unit cannot notice that it moves.",
        ),
        checked(
            "with-tanh",
            IsSystem(PAIR, holds=False),
            "With g = tanh the visible unit does notice, and the criterion fails.",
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
            "At rank r, Wvh sends only 0 to 0. So the criterion says that g agrees on the two "
            "states, and a strictly monotone g takes no value twice.",
            "hidden-follows[W=W, h=h]",
        ),
    ),
)
