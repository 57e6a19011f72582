"""Corollary 6.4: when trajectories identify a network with hidden units."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

STATEMENT = Statement(
    id="cor-6.4",
    title="Identifying W, with hidden units",
    says="Among the pairs of M_r^n with a given A, W* is the only network with the observed "
    "trajectories exactly when V_A is the whole space.",
    section="6.2",
    order=20,
    fixed="Wstar, A, K",
    hypotheses=given(in_m="member(Wstar, A)"),
    steps=(
        choose(
            "subspace",
            "E",
            "E == span(features(Wstar, A, K))",
            "The formulas write E for the span V_A.",
        ),
        compute(
            "same-row",
            "forall(V, alpha, iff(V[alpha] - Wv(Wstar)[alpha] == 0, V[alpha] == Wv(Wstar)[alpha]))",
            "Two rows are equal when their difference is 0.",
        ),
        compute(
            "determined",
            "forall(W, implies(member(W, A), W == lift(Wv(W), A)))",
            "By (3.8), the visible rows of W and the matrix A determine the hidden rows.",
            "membership; lifting",
        ),
        deduce(
            "if",
            "forall(W, implies(forall(z, z in E), fits(W, Wstar, A, K), W == Wstar))",
            "If E is everything, only 0 is orthogonal to it. So a network that fits has the "
            "visible rows of W*, and then the hidden ones.",
            "subspace; spanning[E=features(Wstar, A, K)]; same-row[V=Wv(W)]; in-m; determined; "
            "visible-fitting[W=W, Wstar=Wstar, A=A, K=K]; prop-6.3[W=W, Wstar=Wstar, A=A, K=K]; "
            "equal-visible-rows[V=Wv(W), V1=Wv(Wstar)]",
        ),
        suppose("thin", "not forall(z, z in E)", "Now suppose that E is not everything."),
        choose(
            "unseen",
            "omega, alpha",
            "omega != 0 and orthogonal(omega, E)",
            "Then some row other than 0 is orthogonal to it. Pick any visible unit α as well.",
            "thin; subspace; spanning[E=features(Wstar, A, K)]",
        ),
        choose(
            "twin",
            "W1",
            "W1 == lift(Wv(Wstar) + e(alpha) @ omega, A)",
            "Add that row to row α of W*, and fill in the hidden rows by (3.8).",
        ),
        compute(
            "twin-rows",
            """forall(alpha1, member(W1, A)
                and Wv(W1)[alpha1] - Wv(Wstar)[alpha1] == e(alpha)[alpha1] * omega
                and 1 * omega == omega and 0 * omega == 0)""",
            "Row α has changed by ω, and the other visible rows have not.",
            "twin; membership; lifting",
        ),
        compute(
            "zero-row",
            "forall(z, (0 * omega) @ z == 0)",
            "The other rows changed by 0 times ω, which is orthogonal to everything.",
        ),
        deduce(
            "twin-fits",
            "fits(W1, Wstar, A, K) and W1 != Wstar",
            "By Proposition 6.3 this other network has the same observed trajectories.",
            "twin-rows; zero-row; same-row[V=Wv(W1), alpha=alpha]; "
            "unseen; "
            "subspace; visible-basis; orthogonality[omega=0 * omega, E=E]; in-m; "
            "prop-6.3[W=W1, Wstar=Wstar, A=A, K=K]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """iff(forall(W, iff(fits(W, Wstar, A, K), W == Wstar)),
                forall(z, z in span(features(Wstar, A, K))))""",
            "W* itself always fits, so these are the two directions.",
            "if; twin-fits; subspace; in-m; visible-fitting[W=Wstar, Wstar=Wstar, A=A, K=K]",
            closes="thin",
        ),
    ),
    notes=("The criterion identifies W. The A-NDS may be determined without it; see Erratum 9.",),
)
