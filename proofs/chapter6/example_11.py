"""Example 11: which trajectories of the zero network identify it."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import argued, stated

ZERO = WrittenModel("0, 0, 0; 0, 0, 0", tau="5")

STATEMENT = Statement(
    id="example-11",
    title="Identifying the zero network",
    says="The network W = 0 of two units is identified by one trajectory, unless that starts on "
    "an axis or a diagonal. Of the twelve points in Figure 7, the last four identify it and "
    "the first eight do not.",
    section="6.1",
    order=30,
    steps=(
        stated(
            "dynamics",
            "field(mu, (u1, u2)) == (-u1/5, -u2/5)",
            "Only the leak is left, so the trajectory from p is the ray of the points s p with s "
            "> 0.",
            ZERO,
        ),
        stated(
            "independence",
            """forall(p1, p2,
            iff(independent(p1*x, p2*x), p1*p2 != 0 and p1 not in {p2, -p2})
            and iff(independent(p1*x) or independent(p2*x), (p1, p2) != (0, 0)))""",
            "Both functions are independent of 1 and each other off the axes and diagonals, and "
            "one of them is independent of 1 except at the origin.",
        ),
    ),
    conclusions=(
        argued(
            "formula",
            "dim V is 3 off the axes and diagonals, 1 at the origin, and 2 otherwise",
            "V is spanned by the vectors (1, tanh(x p1), tanh(x p2)) with x > 0. These functions "
            "are analytic, so a linear relation for x > 0 holds for all x.",
            "dynamics",
            "independence",
        ),
        stated(
            "points-1-to-8",
            """forall(p in {(3, 0), (3, 3), (0, 3), (-3, 3), (-3, 0), (-3, -3), (0, -3), (3, -3)},
            dim_V(mu, p) == 2
            and not identify_weights(mu, p) and not identify(mu, p))""",
            "These lie on an axis or a diagonal, so V is only a plane.",
            ZERO,
        ),
        stated(
            "points-9-to-12",
            """forall(p in {(2.5, 1.5), (-1, 2.5), (-2.5, -1.5), (1, -2.5)},
            dim_V(mu, p) == 3
            and identify_weights(mu, p) and identify(mu, p))""",
            "These do not, so V is all of R³ and Corollary 6.2 applies.",
            ZERO,
        ),
    ),
    notes=(
        "The copy that we read has a third equation, in u3. With two units it is a stray line.",
    ),
)
