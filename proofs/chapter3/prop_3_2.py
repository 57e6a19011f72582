"""Proposition 3.2: without hidden units, the system determines the weights."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given

STATEMENT = Statement(
    id="prop-3.2",
    title="The flow determines the weights",
    says="Two networks without hidden units that have the same trajectories have the same "
    "weights and biases.",
    section="3.1",
    order=20,
    fixed="W, W1",
    hypotheses=given(same_flow="forall(p, t, Phi(W, p)(t) == Phi(W1, p)(t))"),
    steps=(
        deduce(
            "same-field",
            "forall(p, F(W)(p) == F(W1)(p))",
            "The field at p is the velocity with which the trajectory from p starts.",
            "same-flow; equal-curves[u=Phi(W, p), u1=Phi(W1, p)]; prop-3.1/flow[W=W, q=p]; "
            "prop-3.1/flow[W=W1, q=p]; solution",
        ),
        choose(
            "two-values",
            "s, t",
            "g(s) != g(t)",
            "The activation is not constant.",
            "varying-activation",
        ),
        compute(
            "entries",
            """forall(i, i1,
                (s * e(i))[i1] == s * e(i)[i1] and (t * e(i))[i1] == t * e(i)[i1]
                and (g(s * e(i)) + (g(t) - g(s)) * e(i))[i1]
                == g(s * e(i))[i1] + (g(t) - g(s)) * e(i)[i1])""",
            "Take two states that differ only in unit i, and look at their entries.",
        ),
        deduce(
            "one-unit",
            "forall(i, g(t * e(i)) == g(s * e(i)) + (g(t) - g(s)) * e(i))",
            "Moving unit i from s to t changes the output of that unit alone.",
            "entries[i=i]; basis; entrywise; "
            "equal-states[p=g(t * e(i)), q=g(s * e(i)) + (g(t) - g(s)) * e(i)]",
        ),
        compute(
            "difference",
            """forall(W2, i, i1,
                F(W2)(t * e(i))[i1] - F(W2)(s * e(i))[i1]
                == (s - t) / tau * e(i)[i1] + (g(t) - g(s)) * (Wbar(W2) @ e(i))[i1])""",
            "So it changes any network's field by a multiple of column i, and by the leak.",
            "network-field; one-unit[i=i]",
        ),
        deduce(
            "same-weights",
            "Wbar(W) == Wbar(W1)",
            "Both fields change alike, and the multiple is not 0. So each weight is the same.",
            "difference[W2=W]; difference[W2=W1]; same-field; two-values; "
            "equal-squares[Q=Wbar(W), Q1=Wbar(W1)]",
        ),
        compute(
            "biases",
            """forall(W2, W2 == beside(
                F(W2)(origin) - Wbar(W2) @ g(origin), Wbar(W2)))""",
            "The biases can be read off the field at 0, once the weights are known.",
            "network-field",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "W == W1",
            "The weights agree, and therefore the biases do.",
            "biases[W2=W]; biases[W2=W1]; same-weights; same-field",
        ),
    ),
    notes=("Where the thesis differentiates g, we compare two of its values.",),
)
