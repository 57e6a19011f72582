"""If the slopes of the units span, a matching leaves only one change to try."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import compute, deduce, given

GAP = "M @ x + v - (M1 @ x + v1)"

STATEMENT = Statement(
    id="change-is-fixed",
    title="The matching fixes the change",
    says="Let the slopes of the units in U span the rows: only the column 0 is orthogonal to all "
    "of them. Then two changes under which the units match, in the same order and with the same "
    "signs, have the same M and the same v.",
    section="5.2",
    order=280,
    fixed="S, U, sigma, lam, M, v, s, M1, v1, s1",
    hypotheses=given(
        first="matches(sigma, lam, S, U, M, v, s)",
        second="matches(sigma, lam, S, U, M1, v1, s1)",
        slopes_span="""forall(y,
            implies(forall(l in upto(size(U)), slope(argument(U, l)) @ y == 0), y == 0))""",
    ),
    steps=(
        deduce(
            "partners",
            """size(U) == size(S) and permutation(sigma, size(S)) and forall(k in upto(size(S)),
                composed(argument(U, sigma(k)), M, v)
                == composed(argument(U, sigma(k)), M1, v1))""",
            "Both changes make the same of a partner's argument: the old one, with its sign.",
            "first; second; matching-units[sigma=sigma, lam=lam, S=S, U=U, M=M, v=v, s=s]; "
            "matching-units[sigma=sigma, lam=lam, S=S, U=U, M=M1, v=v1, s=s1]",
        ),
        deduce(
            "same-arguments",
            """forall(l in upto(size(U)),
                composed(argument(U, l), M, v) == composed(argument(U, l), M1, v1))""",
            "And each unit of U is a partner.",
            "partners; inverses[sigma=sigma, d=size(S), l=l]",
        ),
        compute(
            "difference",
            f"""forall(f, x, slope(f) @ ({GAP})
                == value(composed(f, M, v), x) - value(composed(f, M1, v1), x))""",
            "The difference of two values of an argument is its slope times that of the points.",
            "composing",
        ),
        deduce(
            "no-gap",
            f"forall(x, {GAP} == 0)",
            "So the difference of the two images of x is orthogonal to all slopes, and is 0.",
            f"same-arguments; difference[x=x]; slopes-span[y={GAP}]",
        ),
        compute(
            "at-zero",
            f"forall(x, implies(x == 0, iff({GAP} == 0, v == v1)))",
            "At x = 0 that compares the shifts.",
        ),
        compute(
            "elsewhere",
            f"forall(x, implies(v == v1, iff({GAP} == 0, M @ x == M1 @ x)))",
            "With equal shifts, it compares the matrices.",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "M == M1 and v == v1",
            "So the two changes of coordinates are one.",
            "no-gap; at-zero[x=0]; elsewhere; equal-maps[D=M, D1=M1]",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
