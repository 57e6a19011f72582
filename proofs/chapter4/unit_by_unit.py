"""Section 4.1: the representations of chapters 4 and 5 are the pairs of chapter 3."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

STATEMENT = Statement(
    id="unit-by-unit",
    title="Pairs are representations",
    says="For g = tanh, the pairs of M_r^n correspond one to one to the representations with r "
    "hidden units. The field (3.9) of a pair is the sum (4.1) over its units, and its A-NDS is "
    "the flow of that field.",
    section="4.1",
    order=5,
    fixed="mu",
    hypotheses=given(activation="forall(x, g(x) == tanh(x)) and forall(eta, g(eta) == tanh(eta))"),
    steps=(
        deduce(
            "as-products",
            """forall(W, A, x, X(weights(W, A), x) == -x / tau
                + Wvv(W) @ g(x) + Wvh(W) @ g(Abar(A) @ x + a0(A)) + w0v(W))""",
            "Each sum over units in (4.1) is a matrix product.",
            "vector-field; weights-of-a-pair; square-by-columns; product-by-columns; activation",
        ),
        compute(
            "from-blocks",
            "forall(W, A, implies(member(W, A), W == lift(beside(w0v(W), Wvv(W), Wvh(W)), A)))",
            "By (3.8), the visible rows of W and the matrix A determine the hidden rows.",
            "membership; lifting",
        ),
        suppose("its-size", "r(mu) == r", "Take a representation with r hidden units."),
        choose(
            "matrices",
            "D, C, A2",
            "visible(mu) == columns(D) and hidden(mu) == columns(C, A2)",
            "Gather its weights in matrices.",
            "its-size; visible-units[mu=mu]; lists-as-matrices",
        ),
        choose(
            "network",
            "W2",
            "W2 == lift(beside(bias(mu), D, C), A2)",
            "Make them the visible rows of a network, and fill in the hidden rows by (3.8).",
        ),
        compute(
            "its-blocks",
            "member(W2, A2) and w0v(W2) == bias(mu) and Wvv(W2) == D and Wvh(W2) == C",
            "That is a pair of M_r^n, with those weights.",
            "network; membership; lifting",
        ),
    ),
    conclusions=(
        deduce(
            "field",
            "forall(W, A, x, X(weights(W, A), x) == X(W, affine(A))(x))",
            "So (4.1) is (3.9).",
            "as-products; visible-field; affine-map",
        ),
        deduce(
            "flow",
            """forall(W, A, x, t, implies(member(W, A), phi(W, affine(A))(x)(0) == x and
                velocity(phi(W, affine(A))(x), t) == X(weights(W, A), phi(W, affine(A))(x)(t))))""",
            "By Corollary 3.4, the A-NDS of the pair follows that field.",
            "field; cor-3.4/field[W=W, A=A]; visible-solution",
        ),
        deduce(
            "one-to-one",
            """forall(W, A, r(weights(W, A)) == r) and forall(W, A, W1, A1, implies(
                member(W, A), member(W1, A1), weights(W, A) == weights(W1, A1),
                W == W1 and A == A1))""",
            "A representation records the visible rows and A, and so the whole pair.",
            "weights-of-a-pair; product-by-columns; equal-matrices; from-blocks",
        ),
        deduce(
            "onto",
            "implies(r(mu) == r, exists(W, A, member(W, A) and weights(W, A) == mu))",
            "And every representation comes from a pair.",
            "matrices; its-blocks; weights-of-a-pair[W=W2, A=A2]; "
            "equal-representations[mu=weights(W2, A2), nu=mu]",
            closes="its-size",
        ),
    ),
    notes=(
        "The later statements speak of representations, so that one formula can hold two "
        "different numbers of hidden units. This is what makes them statements about M_r^n.",
    ),
)
