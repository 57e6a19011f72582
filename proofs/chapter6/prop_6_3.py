"""Proposition 6.3: the same as Proposition 6.1, with hidden units under a fixed affine map."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

XI = "phi(Wstar, affine(A))(x)"
REPEATED = f"forall(t, phi(W, affine(A))(x)(t) == {XI}(t))"


def _features(point: str) -> str:
    return f"stack(1, g({point}), g(affine(A)({point})))"


STATEMENT = Statement(
    id="prop-6.3",
    title="Fitting, with hidden units",
    says="Among the pairs of M_r^n with a given A, W repeats the observed trajectories of W* "
    "exactly when each visible row of W - W* is orthogonal to V_A, the span of the vectors "
    "(1, g(ξ(t)), g(h_A(ξ(t)))) along them.",
    section="6.2",
    order=10,
    fixed="W, Wstar, A, K",
    hypotheses=given(in_m="member(W, A) and member(Wstar, A)"),
    steps=(
        deduce(
            "same-curve",
            f"forall(x, iff({REPEATED}, solves({XI}, X(W, affine(A)))))",
            "By Corollary 3.4 both systems are flows of fields, and solutions are unique.",
            "in-m; cor-3.4/field[W=W, A=A]; cor-3.4/field[W=Wstar, A=A]; "
            f"equal-visible-curves[xi=phi(W, affine(A))(x), xi1={XI}]; "
            f"visible-uniqueness[Y=X(W, affine(A)), xi=phi(W, affine(A))(x), xi1={XI}]",
        ),
        deduce(
            "same-velocity",
            f"""forall(x, iff({REPEATED},
                forall(t, X(W, affine(A))({XI}(t)) == X(Wstar, affine(A))({XI}(t)))))""",
            "So W repeats a trajectory exactly when the two fields agree along it.",
            "same-curve[x=x]; in-m; cor-3.4/field[W=Wstar, A=A]; visible-solution",
        ),
        compute(
            "row-by-row",
            f"""forall(y, alpha, iff(
                X(W, affine(A))(y)[alpha] == X(Wstar, affine(A))(y)[alpha],
                (Wv(W)[alpha] - Wv(Wstar)[alpha]) @ {_features("y")} == 0))""",
            "The leak cancels, and each entry of the difference is an inner product.",
            "visible-field",
        ),
        deduce(
            "at-one-point",
            f"""forall(y, iff(
                X(W, affine(A))(y) == X(Wstar, affine(A))(y),
                forall(alpha, (Wv(W)[alpha] - Wv(Wstar)[alpha]) @ {_features("y")} == 0)))""",
            "So the fields agree at y exactly when all of those are 0.",
            "row-by-row[y=y]; equal-points[x=X(W, affine(A))(y), y=X(Wstar, affine(A))(y)]",
        ),
        deduce(
            "along-all",
            f"""iff(fits(W, Wstar, A, K), forall(x in K, t, alpha,
                (Wv(W)[alpha] - Wv(Wstar)[alpha]) @ {_features(f"{XI}(t)")} == 0))""",
            "That has to hold at every point that was observed.",
            "in-m; visible-fitting[W=W, Wstar=Wstar, A=A, K=K]; same-velocity; at-one-point",
        ),
        deduce(
            "orthogonal-to-features",
            f"""forall(omega, iff(
                orthogonal(omega, features(Wstar, A, K)),
                forall(x in K, t, omega @ {_features(f"{XI}(t)")} == 0)))""",
            "Those vectors are the features of the observed trajectories.",
            "orthogonality[omega=omega, E=features(Wstar, A, K)]; "
            "visible-feature-vectors[Wstar=Wstar, A=A, K=K]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """iff(fits(W, Wstar, A, K), forall(alpha,
                orthogonal(Wv(W)[alpha] - Wv(Wstar)[alpha], span(features(Wstar, A, K)))))""",
            "To be orthogonal to them is to be orthogonal to their span.",
            "along-all; orthogonal-to-features; orthogonal-to-span",
        ),
    ),
)
