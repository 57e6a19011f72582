"""A matrix that carries one linear part to another carries their powers too."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="carried-powers",
    title="A change carries powers of D",
    says="If D₁M = sMD, then D₁^d M = M (sD)^d. This is stated for a multiple ρ of a column x.",
    section="5.2",
    order=260,
    fixed="D, D1, M, s, rho, x, d",
    hypotheses=given(linear_parts="D1 @ M == s * (M @ D)"),
    induction="d",
    steps=(
        compute(
            "brackets",
            """forall(y, D1 @ (rho * (M @ y)) == rho * (D1 @ M @ y)
                and s * (M @ D) @ y == M @ (s * D @ y))""",
            "Regroup the factors.",
        ),
        deduce(
            "one-more",
            "forall(y, D1 @ (rho * (M @ y)) == rho * (M @ (s * D @ y)))",
            "So one factor D₁ passes M and becomes sD.",
            "brackets[y=y]; linear-parts",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "iterated(D1, d, rho * (M @ x)) == rho * (M @ iterated(s * D, d, x))",
            "By induction, all d factors do.",
            "linear-parts; one-more[y=iterated(s * D, d - 1, x)]; "
            "iterating[D=D1, d=d, x=rho * (M @ x)]; iterating[D=s * D, d=d, x=x]; "
            "induction[D=D, D1=D1, M=M, s=s, rho=rho, x=x, d=d - 1]",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
