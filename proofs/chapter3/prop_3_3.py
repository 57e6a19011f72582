"""Proposition 3.3: when the visible units of a network form a dynamical system."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce

STATEMENT = Statement(
    id="prop-3.3",
    title="When a pair produces a system",
    says="Start the hidden units at h(x). The visible trajectories form a dynamical system "
    "exactly when, along each of them, the visible units cannot tell the hidden state from h of "
    "the visible state. The system's field is then X_{W,h} of (3.5).",
    section="3.2",
    order=20,
    fixed="W, h",
    steps=(
        deduce(
            "trajectory",
            """forall(x, state(W, h, x)(0) == stack(x, h(x))
                and forall(t, velocity(state(W, h, x), t) == F(W)(state(W, h, x)(t))))""",
            "The whole state starts at (x, h(x)) and follows the network's field.",
            "state-trajectory; prop-3.1/flow[W=W]; solution",
        ),
        compute(
            "start",
            """forall(x, implies(
                state(W, h, x)(0) == stack(x, h(x)),
                velocity(state(W, h, x), 0) == F(W)(state(W, h, x)(0)),
                phi(W, h)(x)(0) == x and velocity(phi(W, h)(x), 0) == X(W, h)(x)))""",
            "At time 0 the hidden units are at h(x), so the visible ones feel X_{W,h}(x).",
            "visible-flow; network-field; visible-field",
        ),
        deduce(
            "initial-field",
            "forall(x, phi(W, h)(x)(0) == x) and field_of(X(W, h), phi(W, h))",
            "So if there is a dynamical system, its field can only be X_{W,h}.",
            "trajectory; start; field-of-a-system",
        ),
        compute(
            "defect",
            """forall(x, t, implies(
                velocity(state(W, h, x), t) == F(W)(state(W, h, x)(t)),
                iff(velocity(phi(W, h)(x), t) == X(W, h)(phi(W, h)(x)(t)),
                    Wvh(W) @ (g(h(vis(state(W, h, x)(t)))) - g(hid(state(W, h, x)(t)))) == 0)))""",
            "Later on, the true velocity and X_{W,h} differ only in what the hidden units send.",
            "visible-flow; network-field; visible-field",
        ),
        deduce(
            "along-one-curve",
            """forall(x, iff(
                solves(phi(W, h)(x), X(W, h)),
                forall(t,
                    Wvh(W) @ (g(h(vis(state(W, h, x)(t)))) - g(hid(state(W, h, x)(t)))) == 0)))""",
            "So a visible trajectory solves X_{W,h} exactly when that difference is always 0.",
            "trajectory[x=x]; defect[x=x]; visible-solution",
        ),
        deduce(
            "flow-of-the-field",
            "iff(dynamical(phi(W, h)), forall(x, solves(phi(W, h)(x), X(W, h))))",
            "This is (3.6): the curves form a system exactly when they all solve that field.",
            "initial-field; group-law[psi=phi(W, h), Y=X(W, h)]",
        ),
    ),
    conclusions=(
        deduce(
            "criterion",
            """iff(dynamical(phi(W, h)), forall(x, t,
                Wvh(W) @ (g(h(vis(state(W, h, x)(t)))) - g(hid(state(W, h, x)(t)))) == 0))""",
            "Put the last two steps together.",
            "along-one-curve; flow-of-the-field",
        ),
        deduce(
            "field",
            """implies(dynamical(phi(W, h)),
                field_of(X(W, h), phi(W, h))
                and forall(x, phi(W, h)(x)(0) == x and solves(phi(W, h)(x), X(W, h))))""",
            "In that case the trajectories are the solutions of X_{W,h}.",
            "initial-field; flow-of-the-field",
        ),
    ),
    notes=(
        "That φ_{W,h} is smooth in t and x is the usual smooth dependence of a solution on its "
        "start. Like the thesis, we take that for granted.",
    ),
)
