"""Lemma 2.1: Gronwall's estimate, which the thesis quotes as well known."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import deduce, given

GRONWALL = "gronwall[Y=Y, Y1=Y1, xi=xi, xi1=xi1, L=L, delta=delta, t=t]"

STATEMENT = Statement(
    id="lemma-2.1",
    title="Close fields, close trajectories",
    says="If two fields differ by at most δ and one is Lipschitz with constant L, their "
    "trajectories from one point are at most (δ/L)(exp(L|t|) - 1) apart at time t.",
    section="2.2",
    order=10,
    fixed="Y, Y1, xi, xi1, L, delta, t",
    hypotheses=given(
        trajectories="solves(xi, Y) and solves(xi1, Y1) and xi1(0) == xi(0)",
        constants="L > 0 and delta > 0",
    ),
    conclusions=(
        deduce(
            "everywhere",
            """implies(
                forall(x, y, norm(Y(x) - Y(y)) <= L * norm(x - y)),
                forall(x, norm(Y1(x) - Y(x)) <= delta),
                norm(xi1(t) - xi(t)) <= delta / L * (exp(L * abs(t)) - 1))""",
            "The distance grows no faster than L times itself, plus δ.",
            f"trajectories; constants; {GRONWALL}",
        ),
        deduce(
            "on-a-set",
            """forall(K, implies(
                lipschitz(Y, K, L), forall(x in K, norm(Y1(x) - Y(x)) <= delta),
                forall(s, implies(0 <= s <= t or t <= s <= 0, xi(s) in K and xi1(s) in K)),
                norm(xi1(t) - xi(t)) <= delta / L * (exp(L * abs(t)) - 1)))""",
            "Only the points that the two trajectories visit matter.",
            f"trajectories; constants; lipschitz-condition[Y=Y, K=K, L=L]; {GRONWALL}",
        ),
    ),
    notes=("The thesis states the first form, and uses the second for Theorem 3.6.",),
)
