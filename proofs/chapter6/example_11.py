"""Example 11: which trajectories of the zero network identify it."""

from ands_symbolic.proofs.printed import checked

from ...claims.identification import DecayDimension, DimensionCase, Identifies
from ...claims.reals import Comparison
from ...claims.representations import HasField
from ...claims.subjects import WrittenModel
from ...logic.statements import Statement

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
        checked(
            "dynamics",
            HasField(ZERO, ("-u1/5", "-u2/5")),
            "Only the leak is left, so the trajectory from p is the ray of the points s p with s "
            "> 0.",
        ),
    ),
    conclusions=(
        checked(
            "formula",
            DecayDimension(
                m=2,
                cases=(
                    DimensionCase(1, (Comparison("p1, p2", "=", "0, 0"),)),
                    DimensionCase(
                        3, (Comparison("p1*p2", "!=", "0"), Comparison("p1", "!=±", "p2"))
                    ),
                ),
                otherwise=2,
            ),
            "V is spanned by the vectors (1, tanh(s p1), tanh(s p2)). By Lemma 4.3, the only "
            "relations among these three functions come from a zero coordinate, or from p1 = "
            "±p2.",
        ),
        checked(
            "points-1-to-8",
            Identifies(
                network=ZERO,
                starts=("3, 0", "3, 3", "0, 3", "-3, 3", "-3, 0", "-3, -3", "0, -3", "3, -3"),
                dimension=2,
                weights=False,
                system=False,
            ),
            "These lie on an axis or a diagonal, so V is only a plane.",
        ),
        checked(
            "points-9-to-12",
            Identifies(
                network=ZERO,
                starts=("2.5, 1.5", "-1, 2.5", "-2.5, -1.5", "1, -2.5"),
                dimension=3,
                weights=True,
                system=True,
            ),
            "These do not, so V is all of R³ and Corollary 6.2 applies.",
        ),
    ),
    notes=(
        "The copy that we read has a third equation, in u3. With two units it is a stray line.",
    ),
)
