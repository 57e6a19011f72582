"""Proposition 6.1: the networks that fit some observed trajectories."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce

STATEMENT = Statement(
    id="prop-6.1",
    title="Networks that fit trajectories",
    says="A network W repeats the observed trajectories of W* exactly when each row of W - W* is "
    "orthogonal to V, the span of the vectors (1, g(ξ(t))) along them.",
    section="6.1",
    order=10,
    fixed="W, Wstar, Lambda",
    steps=(
        deduce(
            "same-curve",
            """forall(p, iff(
                forall(t, Phi(W, p)(t) == Phi(Wstar, p)(t)), solves(Phi(Wstar, p), F(W))))""",
            "Solutions are unique. So W repeats a trajectory exactly when that curve solves F_W.",
            "prop-3.1/flow[W=W, q=p]; prop-3.1/flow[W=Wstar, q=p]; "
            "equal-curves[u=Phi(W, p), u1=Phi(Wstar, p)]; "
            "uniqueness[Z=F(W), u=Phi(W, p), u1=Phi(Wstar, p)]",
        ),
        deduce(
            "same-velocity",
            """forall(p, iff(
                forall(t, Phi(W, p)(t) == Phi(Wstar, p)(t)),
                forall(t, F(W)(Phi(Wstar, p)(t)) == F(Wstar)(Phi(Wstar, p)(t)))))""",
            "It already solves F_W*. So the two fields must agree along it; this is (6.1).",
            "same-curve[p=p]; prop-3.1/flow[W=Wstar, q=p]; solution",
        ),
        compute(
            "row-by-row",
            """forall(q, i, iff(F(W)(q)[i] == F(Wstar)(q)[i], (W[i] - Wstar[i]) @ stack(1,
                g(q)) == 0))""",
            "The leak cancels, and entry i of the difference is an inner product; this is (6.2).",
            "network-field",
        ),
        deduce(
            "at-one-state",
            """forall(q, iff(
                F(W)(q) == F(Wstar)(q), forall(i, (W[i] - Wstar[i]) @ stack(1, g(q)) == 0)))""",
            "So the fields agree at q exactly when each row of W - W* is orthogonal to (1, g(q)).",
            "row-by-row[q=q]; equal-states[p=F(W)(q), q=F(Wstar)(q)]",
        ),
        deduce(
            "along-all",
            """iff(fits(W, Wstar, Lambda), forall(p in Lambda, t, i,
                (W[i] - Wstar[i]) @ stack(1, g(Phi(Wstar, p)(t))) == 0))""",
            "That has to hold at every state that was observed.",
            "fitting[W=W, Wstar=Wstar, Lambda=Lambda]; same-velocity; at-one-state",
        ),
        deduce(
            "orthogonal-to-features",
            """forall(omega, iff(
                orthogonal(omega, features(Wstar, Lambda)),
                forall(p in Lambda, t, omega @ stack(1, g(Phi(Wstar, p)(t))) == 0)))""",
            "Those vectors are the features of the observed trajectories.",
            "orthogonality[omega=omega, E=features(Wstar, Lambda)]; "
            "feature-vectors[Wstar=Wstar, Lambda=Lambda]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """iff(fits(W, Wstar, Lambda),
                forall(i, orthogonal(W[i] - Wstar[i], span(features(Wstar, Lambda)))))""",
            "To be orthogonal to them is to be orthogonal to their span.",
            "along-all; orthogonal-to-features; orthogonal-to-span",
        ),
    ),
)
