"""An invertible change of coordinates keeps affine functions apart."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="composed-functions",
    title="A change keeps arguments apart",
    says="Compose affine functions with an invertible change of coordinates. No function becomes "
    "constant, and no two become equal or opposite, unless they were so before.",
    section="5.2",
    order=220,
    fixed="M, M1, v",
    hypotheses=given(regular="undoes(M1, M)"),
    steps=(
        compute(
            "there-and-back",
            """forall(f, x, value(composed(composed(f, M, v), M1, -(M1 @ v)), x)
                == value(f, M @ (M1 @ (x - v)) + v) and x - v + v == x)""",
            "The change back takes x to M₁(x - v).",
            "composing",
        ),
        deduce(
            "same-values",
            "forall(f, x, value(composed(composed(f, M, v), M1, -(M1 @ v)), x) == value(f, x))",
            "Composing with both changes gives the old values.",
            "there-and-back[f=f, x=x]; regular; invertibility[M=M, M1=M1]",
        ),
        deduce(
            "restored",
            "forall(f, composed(composed(f, M, v), M1, -(M1 @ v)) == f)",
            "So it gives the old function.",
            "same-values[f=f]; equal-functions[f=composed(composed(f, M, v), M1, -(M1 @ v)), f1=f]",
        ),
        compute(
            "constants",
            "forall(f, implies(slope(f) == 0, slope(composed(f, M1, -(M1 @ v))) == 0))",
            "The change back keeps a constant function constant.",
            "composing",
        ),
        compute(
            "opposites",
            "forall(f, composed(-f, M, v) == -composed(f, M, v))",
            "A change keeps opposite functions opposite.",
            "composing",
        ),
    ),
    conclusions=(
        deduce(
            "constant",
            "forall(f, implies(slope(composed(f, M, v)) == 0, slope(f) == 0))",
            "So a function that has become constant was constant.",
            "restored[f=f]; constants[f=composed(f, M, v)]",
        ),
        deduce(
            "alike",
            "forall(f, f1, implies(alike(composed(f, M, v), composed(f1, M, v)), alike(f, f1)))",
            "And two that have become equal or opposite were so.",
            "restored[f=f]; restored[f=f1]; restored[f=-f1]; opposites[f=f1]; sign-equivalence",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
