"""Why the repair of Erratum 6 works: at a bounded speed, nothing escapes in finite time."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

STATEMENT = Statement(
    id="bounded-fields",
    title="A bounded field is complete",
    says="If all entries of a smooth field lie between -c and c, its solutions exist for all time.",
    section="2.3",
    order=6,
    fixed="Z, c",
    hypotheses=given(bounded="forall(q, i, -c <= Z(q)[i] <= c)"),
    steps=(
        compute(
            "derivative",
            "forall(u, i, t, velocity(coordinate(u, i), t) == velocity(u, t)[i])",
            "A curve is differentiated entry by entry.",
            "one-coordinate",
        ),
        deduce(
            "speed",
            """forall(u, i, s, t, implies(solves_until(u, Z, s), 0 <= t <= s or s <= t <= 0,
                -c <= velocity(coordinate(u, i), t) <= c))""",
            "So no coordinate of a solution moves faster than c.",
            "derivative[u=u, i=i, t=t]; partial-solution[u=u, Z=Z, s=s]; bounded",
        ),
        deduce(
            "distance",
            """forall(u, i, s, T1, implies(solves_until(u, Z, s), -T1 <= s <= T1,
                -c * T1 <= u(s)[i] - u(0)[i] <= c * T1))""",
            "By the mean value theorem, it moves at most cT₁ in the time T₁.",
            "speed[u=u, i=i, s=s]; mean-value[chi=coordinate(u, i), s=0, t=s]; "
            "mean-value[chi=coordinate(u, i), s=s, t=0]; one-coordinate[u=u, i=i]",
        ),
        suppose("incomplete", "not complete(Z)", "Suppose that some solution ends."),
        choose(
            "escape",
            "p, T",
            """forall(B, exists(u, s, i,
                u(0) == p and -T <= s <= T and solves_until(u, Z, s) and abs(u(s)[i]) > B))""",
            "Then the solution from some p outgrows every bound B within a finite time T.",
            "incomplete; continuation[Z=Z]",
        ),
        choose(
            "start",
            "B1",
            "forall(i, abs(p[i]) <= B1)",
            "The starting point has a largest coordinate.",
            "largest-entry[p=p]",
        ),
        deduce(
            "absurd",
            "False",
            "But up to the time T, no coordinate gets beyond B₁ + cT.",
            "escape[B=B1 + c * T]; distance[T1=T]; start; absolute-value",
        ),
    ),
    conclusions=(
        deduce("conclusion", "complete(Z)", "So no solution ends.", "absurd", closes="incomplete"),
    ),
)
