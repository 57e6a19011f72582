"""Corollary 3.4: the pairs of M_r^n produce dynamical systems."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="cor-3.4",
    title="Affine pairs produce systems",
    says="If (W, A) meets the three equations (3.8), the network produces a dynamical system "
    "under the affine map h_A, and its field is (3.9).",
    section="3.2",
    order=30,
    fixed="W, A",
    hypotheses=given(in_m="member(W, A)"),
    steps=(
        compute(
            "derivative",
            """forall(u, t, implies(
                velocity(u, t) == F(W)(u(t)), velocity(gap(A, u), t) == 0))""",
            "By (3.8) the hidden units get Ā times the input of the visible ones. So their "
            "distance from h_A only leaks away, and the factor exp(t/τ) undoes that.",
            "in-m; membership; distance-from-graph; affine-map; network-field",
        ),
        deduce(
            "constant",
            "forall(u, t, implies(solves(u, F(W)), gap(A, u)(t) == gap(A, u)(0)))",
            "So along any solution the gap keeps its first value.",
            "derivative[u=u]; solution; constant-curve[zeta=gap(A, u), t=t]",
        ),
        compute(
            "starts-on-graph",
            "forall(u, x, implies(u(0) == stack(x, affine(A)(x)), gap(A, u)(0) == 0))",
            "That value is 0 if the hidden units start at h_A(x).",
            "distance-from-graph",
        ),
        compute(
            "distance",
            """forall(u, t,
                hid(u(t)) == affine(A)(vis(u(t))) + exp(-t / tau) * gap(A, u)(t))""",
            "Solve the definition of the gap for the hidden state.",
            "distance-from-graph",
        ),
        compute(
            "unnoticed",
            """forall(u, t, implies(
                gap(A, u)(t) == 0,
                Wvh(W) @ (g(affine(A)(vis(u(t)))) - g(hid(u(t)))) == 0))""",
            "With no gap the hidden state is h_A of the visible state, and both send the same.",
            "distance[u=u, t=t]",
        ),
        deduce(
            "stays-on-graph",
            "forall(x, t, gap(A, state(W, affine(A), x))(t) == 0)",
            "The trajectory from (x, h_A(x)) therefore never leaves the graph of h_A.",
            "constant[u=state(W, affine(A), x), t=t]; starts-on-graph; state-trajectory; "
            "prop-3.1/flow[W=W]",
        ),
    ),
    conclusions=(
        deduce(
            "system",
            "dynamical(phi(W, affine(A)))",
            "The criterion of Proposition 3.3 is met.",
            "stays-on-graph; unnoticed; prop-3.3/criterion[W=W, h=affine(A)]",
        ),
        deduce(
            "field",
            """field_of(X(W, affine(A)), phi(W, affine(A))) and forall(x,
                phi(W, affine(A))(x)(0) == x and solves(phi(W, affine(A))(x), X(W, affine(A))))""",
            "Proposition 3.3 also gives the field.",
            "system; prop-3.3/field[W=W, h=affine(A)]",
        ),
        compute(
            "formula",
            """forall(x, X(W, affine(A))(x)
                == -x / tau + Wvv(W) @ g(x) + Wvh(W) @ g(Abar(A) @ x + a0(A)) + w0v(W))""",
            "Written out, this is (3.9).",
            "visible-field; affine-map",
        ),
    ),
)
