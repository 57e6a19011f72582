"""The analysis in Lemma 2.1: the distance of two trajectories never reaches a fence."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

FENCE = "fence(B, epsilon, c)"
EXCESS = f"excess(xi, xi1, {FENCE})"

STATEMENT = Statement(
    id="gronwall",
    title="Gronwall's estimate",
    says="Two trajectories start together. Between the times 0 and t, let their fields differ by "
    "at most δ, and let the first field change at most L times as much as the point. Then at "
    "time t they are at most (δ/L)(exp(L|t|) - 1) apart.",
    section="2.2",
    order=5,
    fixed="Y, Y1, xi, xi1, L, delta, t",
    hypotheses=given(
        trajectories="solves(xi, Y) and solves(xi1, Y1) and xi1(0) == xi(0)",
        constants="L > 0 and delta > 0",
        on_the_way="""forall(t1, implies(0 <= t1 <= t or t <= t1 <= 0,
            norm(Y(xi1(t1)) - Y(xi(t1))) <= L * norm(xi1(t1) - xi(t1))
            and norm(Y1(xi1(t1)) - Y(xi1(t1))) <= delta))""",
    ),
    steps=(
        choose(
            "rate",
            "c",
            "c == (L if t >= 0 else -L) and c * t == L * abs(t)",
            "The sign of c is the direction of time, so one argument serves for both directions.",
            "absolute-value[t=t]",
        ),
        choose("scale", "B", "B == delta / L", "The claimed bound is then B(exp(ct) - 1)."),
        deduce("positive-scale", "B > 0 and L * B == delta", "B is positive.", "scale; constants"),
        suppose(
            "too-far",
            "norm(xi1(t) - xi(t)) > B * (exp(c * t) - 1)",
            "Suppose that the distance at time t exceeds the bound.",
        ),
        deduce("positive", "forall(t1, exp(t1) > 0)", "Exponentials are positive.", "exponential"),
        deduce(
            "spare",
            """forall(rho, s1, implies(
                rho > 0, s1 > 0, rho / s1 > 0 and rho / s1 * s1 == rho))""",
            "A positive surplus is a positive multiple of any positive number.",
        ),
        choose(
            "margin",
            "epsilon",
            """epsilon > 0
            and norm(xi1(t) - xi(t)) == B * (exp(c * t) - 1) + epsilon * exp(2 * c * t)""",
            "So write the surplus as ε exp(2ct). The bound with this margin is our fence.",
            "too-far; positive[t1=2 * c * t]; "
            "spare[rho=norm(xi1(t) - xi(t)) - B * (exp(c * t) - 1), s1=exp(2 * c * t)]",
        ),
        compute(
            "at-the-start",
            f"implies(xi1(0) == xi(0), {EXCESS}(0) == -epsilon * epsilon)",
            "At time 0 the distance is 0, and the fence stands at ε.",
            "squared-excess; gronwall-fence",
        ),
        deduce(
            "at-the-end",
            f"{EXCESS}(0) < 0 and {EXCESS}(t) == 0",
            "So the distance starts below the fence, and is on it at time t.",
            "at-the-start; trajectories; margin; squared-norm[x=xi1(t) - xi(t)]; "
            f"squared-excess[xi=xi, xi1=xi1, chi={FENCE}, t=t]; "
            "gronwall-fence[B=B, epsilon=epsilon, c=c, t=t]",
        ),
        choose(
            "contact",
            "s",
            f"""(0 <= s <= t or t <= s <= 0)
            and {EXCESS}(s) == 0 and t * velocity({EXCESS}, s) >= 0""",
            "At the first contact, the distance grows at least as fast as the fence.",
            f"at-the-end; first-zero[chi={EXCESS}, t=t]",
        ),
        deduce(
            "onwards",
            f"c * s >= 0 and c * velocity({EXCESS}, s) >= 0",
            "The time t is not 0, and c has its sign.",
            "contact; rate; constants; at-the-end",
        ),
        choose(
            "height",
            "rho",
            f"rho == {FENCE}(s) and rho > 0",
            "Let ρ be the height of the fence there.",
            "onwards; margin; positive-scale; gronwall-fence[B=B, epsilon=epsilon, c=c, t=s]; "
            "exponential; exponential-increases[s=0, t=c * s]",
        ),
        choose("apart", "v", "v == xi1(s) - xi(s)", "Let v lead from one trajectory to the other."),
        deduce(
            "on-the-fence",
            "norm(v) == rho",
            "Contact means that its length is ρ.",
            "apart; height; contact; squared-norm[x=v]; "
            f"squared-excess[xi=xi, xi1=xi1, chi={FENCE}, t=s]",
        ),
        choose(
            "errors",
            "x, y",
            """x == Y(xi1(s)) - Y(xi(s)) and y == Y1(xi1(s)) - Y(xi1(s))
            and norm(x) <= L * rho and norm(y) <= delta""",
            "The velocities differ by x, as the points differ, and by y, as the fields do.",
            "on-the-way[t1=s]; contact; apart; on-the-fence",
        ),
        compute(
            "derivative",
            f"""implies(
                velocity(xi, s) == Y(xi(s)), velocity(xi1, s) == Y1(xi1(s)), v == xi1(s) - xi(s),
                x == Y(xi1(s)) - Y(xi(s)), y == Y1(xi1(s)) - Y(xi1(s)), rho == {FENCE}(s),
                velocity({EXCESS}, s)
                == (transpose(v) @ x + transpose(x) @ v) + (transpose(v) @ y + transpose(y) @ v)
                    - 2 * c * rho * (rho + B + epsilon * exp(2 * c * s)))""",
            "Differentiate the squared distance, and the square of the fence.",
            "squared-excess; gronwall-fence",
        ),
        deduce(
            "with-v",
            """forall(b, B2, implies(norm(b) <= B2,
                -2 * rho * B2 <= transpose(v) @ b + transpose(b) @ v <= 2 * rho * B2))""",
            "Cauchy and Schwarz bound each product with v.",
            "cauchy-schwarz[x=v, y=b]; cauchy-schwarz[x=b, y=v]; on-the-fence; height; "
            "absolute-value[t=transpose(v) @ b]; absolute-value[t=transpose(b) @ v]",
        ),
        choose(
            "push",
            "B1",
            """B1 == (transpose(v) @ x + transpose(x) @ v) + (transpose(v) @ y + transpose(y) @ v)
            and -2 * rho * (L * rho + delta) <= B1 <= 2 * rho * (L * rho + delta)""",
            "So the squared distance changes at a rate B₁ of size at most 2ρ(Lρ + δ).",
            "with-v[b=x, B2=L * rho]; with-v[b=y, B2=delta]; errors",
        ),
        choose(
            "lead",
            "epsilon1",
            "epsilon1 == epsilon * exp(2 * c * s) and epsilon1 > 0",
            "Let ε₁ be the margin at the time s.",
            "margin; positive[t1=2 * c * s]",
        ),
        deduce(
            "rates",
            f"velocity({EXCESS}, s) == B1 - 2 * c * rho * (rho + B + epsilon1)",
            "Both curves solve their fields, so this is the rate of the excess.",
            "derivative; trajectories; visible-solution; apart; errors; height; push; lead",
        ),
        deduce(
            "slower",
            f"""implies(c > 0, velocity({EXCESS}, s) < 0)
            and implies(c < 0, velocity({EXCESS}, s) > 0)""",
            "The squared fence changes at the rate 2ρ(Lρ + δ + Lε₁), which is more.",
            "rates; push; lead; height; rate; positive-scale",
        ),
        deduce(
            "absurd",
            "False",
            "So the distance cannot have caught up.",
            "slower; onwards; rate; constants",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "norm(xi1(t) - xi(t)) <= delta / L * (exp(L * abs(t)) - 1)",
            "So the bound holds.",
            "absurd; rate; scale",
            closes="too-far",
        ),
    ),
    notes=("The thesis gives no proof of Lemma 2.1. This one is ours.",),
)
