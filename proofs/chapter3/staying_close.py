"""The analysis in Theorem 3.6: a close enough field has close trajectories."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

STATEMENT = Statement(
    id="staying-close",
    title="Trajectories never leave the tube",
    says="Let K₁ hold everything within ε of a trajectory for |t| ≤ T. If on K₁ its field is "
    "L-Lipschitz and another field is within δ < Lε/(exp(LT) - 1) of it, the other field's "
    "trajectory from the same point stays closer than ε.",
    section="3.3",
    order=15,
    fixed="Y, Y1, xi, xi1, K1, L, T, delta, epsilon, t",
    hypotheses=given(
        trajectories="solves(xi, Y) and solves(xi1, Y1) and xi1(0) == xi(0)",
        constants="L > 0 and delta > 0 and epsilon > 0 and -T <= t <= T",
        tube="forall(t1, y, implies(-T <= t1 <= T, norm(y - xi(t1)) <= epsilon, y in K1))",
        fields="lipschitz(Y, K1, L) and forall(x in K1, norm(Y1(x) - Y(x)) <= delta)",
        small="delta * (exp(L * T) - 1) < L * epsilon",
    ),
    steps=(
        compute("no-distance", "forall(x, x - x == 0)", "The two curves start together."),
        suppose(
            "too-far", "norm(xi1(t) - xi(t)) >= epsilon", "Suppose that they get as far as ε apart."
        ),
        choose(
            "first",
            "s",
            """(0 <= s <= t or t <= s <= 0) and norm(xi1(s) - xi(s)) == epsilon and forall(
                t1, implies(0 <= t1 <= s or s <= t1 <= 0, norm(xi1(t1) - xi(t1)) <= epsilon))""",
            "Then there is a first time s when they are.",
            "too-far; trajectories; no-distance; zero-length; constants; "
            "first-time[xi=xi1, xi1=xi, t=t, epsilon=epsilon]",
        ),
        deduce(
            "inside",
            "forall(t1, implies(0 <= t1 <= s or s <= t1 <= 0, xi(t1) in K1 and xi1(t1) in K1))",
            "Until then both are in K₁, where we know the fields.",
            "first; constants; tube[t1=t1, y=xi(t1)]; tube[t1=t1, y=xi1(t1)]; no-distance; "
            "zero-length",
        ),
        deduce(
            "gronwall",
            "epsilon <= delta / L * (exp(L * abs(s)) - 1)",
            "So Lemma 2.1 bounds their distance at the time s.",
            "first; inside; trajectories; constants; fields; "
            "lemma-2.1/on-a-set[Y=Y, Y1=Y1, xi=xi, xi1=xi1, L=L, delta=delta, t=s, K=K1]",
        ),
        deduce(
            "worst-time",
            "exp(L * abs(s)) <= exp(L * T)",
            "That bound is largest at the time T.",
            "first; constants; absolute-value[t=s]; exponential-increases[s=L * abs(s), t=L * T]",
        ),
        deduce(
            "absurd",
            "False",
            "And even there it is below ε, by the choice of δ. See Erratum 3 for the brackets.",
            "gronwall; worst-time; small; constants",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "norm(xi1(t) - xi(t)) < epsilon",
            "So the distance never reaches ε.",
            "absurd",
            closes="too-far",
        ),
    ),
    notes=("The thesis only remarks that the trajectory stays in the ball. This is why it does.",),
)
