"""For sorting: where a new item goes in a sorted list."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import deduce, given

STATEMENT = Statement(
    id="turning-point",
    title="Where a run of marks ends",
    says="Mark some of the numbers from 1 to N, those where λ is 1, and count 0 as marked. Then "
    "one marked number is N, or is followed by one that is not marked.",
    section="5.1",
    order=4,
    fixed="lam, N",
    hypotheses=given(count="N >= 0"),
    induction="N",
    conclusions=(
        deduce(
            "conclusion",
            "exists(j, 0 <= j <= N and (j == 0 or lam(j) == 1) and (j == N or lam(j + 1) != 1))",
            "Take N if it is marked. If not, the number that does for N - 1 does for N too.",
            "count; induction[lam=lam, N=N - 1]",
        ),
    ),
)
