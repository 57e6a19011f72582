"""The numbers by which units are told apart, whatever the coordinates."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import compute, deduce, given

ROW, NEW_ROW = "slope(argument(S, j))", "slope(argument(U, sigma(j)))"
NEW_WEIGHT = "weight(U, sigma(k))"

STATEMENT = Statement(
    id="change-invariants",
    title="What a change keeps",
    says="Let the units match under a change, and let D₁M = sMD. Write a_j for the slope of unit j "
    "and c_k for the weight of unit k. For their partners, a_j c_k becomes λ(j) λ(k) s a_j c_k, "
    "and a_j D^d c_k becomes λ(j) λ(k) s a_j (sD)^d c_k. So a_k c_k is only multiplied by s.",
    section="5.2",
    order=270,
    fixed="D, S, D1, U, M, v, s, sigma, lam, j, k",
    hypotheses=given(
        matched="matches(sigma, lam, S, U, M, v, s)",
        linear_parts="D1 @ M == s * (M @ D)",
        two_units="j in upto(size(S)) and k in upto(size(S))",
    ),
    steps=(
        deduce(
            "partners",
            f"""composed(argument(U, sigma(j)), M, v) == lam(j) * argument(S, j)
            and {NEW_WEIGHT} == lam(k) * (s * (M @ weight(S, k)))
            and (lam(k) == 1 or lam(k) == -1)""",
            "Take the argument of the partner of j, and the weight of the partner of k.",
            "matched; two-units; matching-units[sigma=sigma, lam=lam, S=S, U=U, M=M, v=v, s=s]",
        ),
        compute(
            "regrouped",
            """forall(f, rho, x, slope(f) @ (rho * (M @ x)) == rho * (slope(composed(f, M, v)) @ x)
                and slope(rho * f) @ x == rho * (slope(f) @ x)
                and rho * (s * (M @ x)) == rho * s * (M @ x))""",
            "In a product of a slope and a weight, M may be counted to either.",
            "composing",
        ),
        deduce(
            "any-column",
            f"forall(rho, x, {NEW_ROW} @ (rho * (M @ x)) == rho * (lam(j) * ({ROW} @ x)))",
            "So the partner of j reads in Mx what unit j reads in x, but for its sign.",
            "partners; regrouped[f=argument(U, sigma(j)), rho=rho, x=x]; "
            "regrouped[f=argument(S, j), rho=lam(j), x=x]",
        ),
        deduce(
            "weight",
            f"{NEW_WEIGHT} == lam(k) * s * (M @ weight(S, k))",
            "The weight of the partner of k is a multiple of such a column.",
            "partners; regrouped[f=argument(S, j), rho=lam(k), x=weight(S, k)]",
        ),
    ),
    conclusions=(
        deduce(
            "directly",
            f"{NEW_ROW} @ {NEW_WEIGHT} == lam(k) * s * (lam(j) * ({ROW} @ weight(S, k)))",
            "So M cancels from the product of a slope and a weight.",
            "weight; any-column[rho=lam(k) * s, x=weight(S, k)]",
        ),
        deduce(
            "with-powers",
            f"""forall(d, {NEW_ROW} @ iterated(D1, d, {NEW_WEIGHT})
                == lam(k) * s * (lam(j) * ({ROW} @ iterated(s * D, d, weight(S, k)))))""",
            "It does so with any power of the linear part between them.",
            "weight; linear-parts; any-column[rho=lam(k) * s, x=iterated(s * D, d, weight(S, k))]; "
            "carried-powers[D=D, D1=D1, M=M, s=s, rho=lam(k) * s, x=weight(S, k), d=d]",
        ),
        deduce(
            "diagonal",
            f"implies(j == k, {NEW_ROW} @ {NEW_WEIGHT} == s * ({ROW} @ weight(S, k)))",
            "For a unit with itself, the signs cancel too.",
            "directly; partners",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
