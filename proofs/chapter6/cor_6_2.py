"""Corollary 6.2: when trajectories identify a network without hidden units."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, suppose

STATEMENT = Statement(
    id="cor-6.2",
    title="When trajectories identify W",
    says="W* is the only network with the observed trajectories exactly when V is the whole space.",
    section="6.1",
    order=20,
    fixed="Wstar, Lambda",
    steps=(
        choose(
            "subspace",
            "E",
            "E == span(features(Wstar, Lambda))",
            "The formulas write E for the span V.",
        ),
        compute(
            "same-row",
            "forall(W, i, iff(W[i] - Wstar[i] == 0, W[i] == Wstar[i]))",
            "Two rows are equal when their difference is 0.",
        ),
        deduce(
            "if",
            "forall(W, implies(forall(z, z in E), fits(W, Wstar, Lambda), W == Wstar))",
            "If E is everything, only 0 is orthogonal to it. So a network that fits has the rows "
            "of W*.",
            "subspace; spanning[E=features(Wstar, Lambda)]; same-row[W=W]; "
            "prop-6.1[W=W, Wstar=Wstar, Lambda=Lambda]; equal-rows[W=W, W1=Wstar]",
        ),
        suppose("thin", "not forall(z, z in E)", "Now suppose that E is not everything."),
        choose(
            "unseen",
            "omega, i",
            "omega != 0 and orthogonal(omega, E)",
            "Then some row other than 0 is orthogonal to it. Pick any unit i as well.",
            "thin; subspace; spanning[E=features(Wstar, Lambda)]",
        ),
        choose("twin", "W1", "W1 == Wstar + e(i) @ omega", "Add that row to row i of W*."),
        compute(
            "twin-rows",
            """forall(i1, W1[i1] - Wstar[i1] == e(i)[i1] * omega
                and 1 * omega == omega and 0 * omega == 0)""",
            "Row i has changed by ω, and the others have not.",
            "twin",
        ),
        compute(
            "zero-row",
            "forall(z, (0 * omega) @ z == 0)",
            "The other rows changed by 0 times ω, which is orthogonal to everything.",
        ),
        deduce(
            "twin-fits",
            "fits(W1, Wstar, Lambda) and W1 != Wstar",
            "By Proposition 6.1 this other network has the same observed trajectories.",
            "twin-rows; zero-row; same-row[W=W1, i=i]; unseen; subspace; basis; "
            "orthogonality[omega=0 * omega, E=E]; prop-6.1[W=W1, Wstar=Wstar, Lambda=Lambda]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """iff(forall(W, iff(fits(W, Wstar, Lambda), W == Wstar)),
                forall(z, z in span(features(Wstar, Lambda))))""",
            "W* itself always fits, so these are the two directions.",
            "if; twin-fits; subspace; fitting[W=Wstar, Wstar=Wstar, Lambda=Lambda]",
            closes="thin",
        ),
    ),
)
